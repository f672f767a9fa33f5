//===- PTXDialect.cpp - The PTX that some code needs ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Target/NVVM/PTXDialect.h"

#include "llvm/ADT/StringSwitch.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace mlir::tile;

namespace {
/// What an intrinsic's name, or inline PTX, needs if it holds both words.
struct Requirement {
  StringLiteral instruction, modifier;
  unsigned version;
  bool isSpecific = false;
};
} // namespace

static constexpr Requirement kRequirements[] = {
    {"shared::cta", "", 78},
    {"cp.async.bulk", "", 80},
    {"elect.sync", "", 80},
    {"fence.proxy.async", "", 80},
    {"mbarrier", "", 80},
    {"prefetch", "tensormap", 80},
    {"setmaxnreg", "", 80, /*isSpecific=*/true},
    {"wgmma", "", 80, /*isSpecific=*/true},
    {"wgmma", ".s8.u8", 84},
    {"wgmma", ".u8.s8", 84},
    {"cp.async.bulk", ".g2s.cta", 86},
    {"cp.async.bulk", ".shared::cta.global", 86},
};

static StringRef getText(const Instruction &instruction) {
  const auto *call = dyn_cast<CallInst>(&instruction);
  if (call && call->isInlineAsm())
    return cast<InlineAsm>(call->getCalledOperand())->getAsmString();
  return call && call->getIntrinsicID() ? call->getCalledOperand()->getName()
                                        : "";
}

PTXDialect mlir::tile::choosePTXDialect(StringRef chip, const Module *code) {
  PTXDialect dialect = {chip.str(), StringSwitch<unsigned>(chip)
                                        .Case("sm_80", 70)
                                        .Cases({"sm_89", "sm_90"}, 78)
                                        .Case("sm_100", 86)
                                        .Case("sm_120", 87)};
  if (!code)
    return dialect;
  DenseSet<StringRef> texts;
  for (const Function &function : *code)
    for (const Instruction &instruction : instructions(function))
      texts.insert(getText(instruction));
  for (const Requirement &requirement : kRequirements) {
    if (none_of(texts, [&](StringRef text) {
          return text.contains(requirement.instruction) &&
                 text.contains(requirement.modifier);
        }))
      continue;
    dialect.version = std::max(dialect.version, requirement.version);
    if (requirement.isSpecific)
      dialect.chip = (chip + "a").str();
  }
  return dialect;
}
