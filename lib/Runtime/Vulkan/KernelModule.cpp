//===- KernelModule.cpp - One kernel of a SPIR-V module -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Runtime/Vulkan/KernelModule.h"

#include <cstring>
#include <span>
#include <unordered_set>

using namespace mlir::tile::runtime;

namespace {
enum Opcode : uint16_t {
  OpName = 5,
  OpExtInst = 12,
  OpEntryPoint = 15,
  OpExecutionMode = 16,
  OpFunction = 54,
  OpFunctionEnd = 56,
  OpVariable = 59,
  OpDecorate = 71,
  OpIAdd = 128,
  OpFDiv = 136,
  OpShiftLeftLogical = 196,
};

using Instruction = std::span<const uint32_t>;
} // namespace

static constexpr size_t kHeaderWords = 5;

static uint32_t getOpcode(Instruction op) { return op[0] & 0xffff; }

/// Whether the compiler may name or decorate the result, which is word 2.
static bool mayBeAnnotated(uint32_t opcode) {
  bool isArithmetic = opcode >= OpIAdd && opcode <= OpFDiv;
  return isArithmetic || opcode == OpExtInst || opcode == OpFunction ||
         opcode == OpShiftLeftLogical || opcode == OpVariable;
}

/// The function and the global variables of the entry point `name`.
static std::unordered_set<uint32_t>
getInterface(const std::vector<Instruction> &ops, std::string_view name) {
  for (Instruction op : ops) {
    if (getOpcode(op) != OpEntryPoint ||
        name != reinterpret_cast<const char *>(&op[3]))
      continue;
    Instruction variables = op.subspan(3 + name.size() / sizeof(uint32_t) + 1);
    std::unordered_set<uint32_t> ids(variables.begin(), variables.end());
    ids.insert(op[2]);
    return ids;
  }
  return {};
}

std::vector<uint32_t> vulkan::extractKernel(std::string_view spirv,
                                            std::string_view name) {
  std::vector<uint32_t> words(spirv.size() / sizeof(uint32_t));
  std::memcpy(words.data(), spirv.data(), spirv.size());
  std::vector<Instruction> ops;
  for (size_t at = kHeaderWords; at < words.size(); at += ops.back().size())
    ops.emplace_back(&words[at], words[at] >> 16);

  std::unordered_set<uint32_t> own = getInterface(ops, name), dropped;
  if (own.empty())
    return words;
  std::vector<Instruction> kept;
  uint32_t function = 0;
  for (Instruction op : ops) {
    uint32_t opcode = getOpcode(op);
    if (opcode == OpFunction)
      function = op[2];
    bool isForeign = function
                         ? !own.contains(function)
                         : (opcode == OpVariable || opcode == OpEntryPoint) &&
                               !own.contains(op[2]);
    if (!isForeign)
      kept.push_back(op);
    else if (mayBeAnnotated(opcode))
      dropped.insert(op[2]);
    if (opcode == OpFunctionEnd)
      function = 0;
  }

  std::vector<uint32_t> result(words.begin(), words.begin() + kHeaderWords);
  for (Instruction op : kept) {
    uint32_t opcode = getOpcode(op);
    bool annotates =
        opcode == OpDecorate || opcode == OpExecutionMode || opcode == OpName;
    if (!annotates || !dropped.contains(op[1]))
      result.insert(result.end(), op.begin(), op.end());
  }
  return result;
}
