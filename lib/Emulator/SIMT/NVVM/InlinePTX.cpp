//===- InlinePTX.cpp - An interpreter of simple PTX -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Emulator/SIMT/NVVM/NVVM.h"
#include "Emulator/SIMT/NVVM/PTXParser.h"
#include "Emulator/SIMT/NVVM/PTXRegisters.h"
#include "llvm/IR/InlineAsm.h"

using namespace llvm;
using namespace mlir::tile::simt;
using namespace mlir::tile::simt::nvvm;

namespace {
/// Turns forward branches into guards. A backward one must never be taken.
class Branches {
public:
  explicit Branches(Emitter &emitter)
      : emitter(emitter), isReached(emitter.getTrue()) {}

  /// The condition under which the next statement runs if `guard` holds.
  Value *restrict(Value *guard) { return conjoin(isReached, guard); }

  void reachLabel(StringRef label) {
    if (Value *taken = jumps.lookup(label))
      isReached = emitter.choose(taken, emitter.getTrue(), isReached);
    jumps.erase(label);
    labels.push_back(label);
  }

  bool jump(StringRef label, Value *taken) {
    if (is_contained(labels, label))
      return taken == emitter.getFalse();
    Value *&any = jumps[label];
    any = any ? emitter.CreateOr(any, taken) : taken;
    isReached = taken == isReached
                    ? emitter.getFalse()
                    : conjoin(isReached, emitter.CreateNot(taken));
    return true;
  }

  bool isComplete() const { return jumps.empty(); }

private:
  Value *conjoin(Value *a, Value *b) {
    if (isa<Constant>(b))
      std::swap(a, b);
    return emitter.choose(a, b, emitter.getFalse());
  }

  Emitter &emitter;
  Value *isReached;
  StringMap<Value *> jumps;
  SmallVector<StringRef> labels;
};
} // namespace

static bool lowerStatement(Emitter &emitter, PTXRegisters &registers,
                           Branches &branches, const PTXStatement &statement) {
  if (StringRef label = statement.name; label.consume_back(":")) {
    branches.reachLabel(label);
    return true;
  }
  Value *guard = branches.restrict(statement.guard.empty()
                                       ? emitter.getTrue()
                                       : registers.read(statement.guard, 1));
  if (statement.name == "bra")
    return statement.operands.size() == 1 && registers.isValid() &&
           branches.jump(statement.operands[0].terms[0], guard);
  if (guard == emitter.getTrue())
    guard = nullptr;
  if (std::optional<bool> understood =
          lowerUnitStatement(emitter, registers, statement, guard))
    return *understood;
  return lowerScalarStatement(emitter, registers, statement, guard);
}

Scalars nvvm::lowerInlinePTX(Emitter &emitter, const Operation &operation) {
  const auto *assembly =
      cast<InlineAsm>(cast<CallInst>(operation.source).getCalledOperand());
  PTXRegisters registers(emitter, operation);
  Branches branches(emitter);
  for (const PTXStatement &statement : parsePTX(assembly->getAsmString()))
    if (!lowerStatement(emitter, registers, branches, statement))
      return emitter.reject("unknown inline PTX '" + statement.text + "'");
  if (!branches.isComplete())
    return emitter.reject("a branch leaves its inline PTX");
  return registers.getResults();
}
