//===- Instructions.h - The instructions of a worker ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef TILE_LIB_TARGET_IPU_ISA_INSTRUCTIONS_H
#define TILE_LIB_TARGET_IPU_ISA_INSTRUCTIONS_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringRef.h"

#include <cstdint>

namespace mlir::tile::ipu {

/// A worker issues once in this many clocks.
constexpr uint64_t kClocksPerTurn = 6;

enum class Slot : uint8_t { Main, Aux };

/// What an instruction computes. Its form gives the size and the lanes.
enum class Opcode : uint8_t {
  // clang-format off
  // On words.
  Nop, Add, Sub, Mul, Min, Max, Abs, CountLeadingZeros, CountOnes,
  And, AndNot, Or, Xor, Xnor, Not, ShiftLeft, ShiftRight, ShiftRightSigned,
  Equal, NotEqual, LessSigned, LessUnsigned, Move, MoveIfNonZero,
  // On the halves of a word or of a pair.
  LowHalves, HighHalves, RollHalves, SwapHalves,
  // Memory. A broadcast load fills both halves of a word.
  Load, LoadSigned, LoadBroadcast, Store,
  // Control.
  Jump, Call, BranchIfZero, BranchIfNonZero, BranchIfNegative,
  BranchIfNonNegative, BranchAndDecrement, Repeat, ExitIfZero, ExitIfNonZero,
  Get, Put,
  // On each float lane.
  FAdd, FSub, FMul, FDiv, FMin, FMax, FAbsAdd, FAbsMax, FClamp,
  FEqual, FNotEqual, FLess, FLessEqual, FGreater, FGreaterEqual,
  Sqrt, Reciprocal, Rsqrt, Exp, Exp2, Log, Log2, Tanh, Sigmoid,
  Widen, Narrow, FromSigned, FromUnsigned, ToSigned, ToUnsigned, RoundToInteger,
  // On neighbouring lanes.
  SumOfPairs, MaxOfPairs,
  // On the accumulators.
  AddProducts, AddDotProducts, AddLanes, AddMagnitudes, AddSquares,
  ShiftAccumulators,
  // clang-format on
};

enum class RegisterFile : uint8_t { None, M, A };

/// What may stand in one place of an instruction.
struct OperandForm {
  /// `None` if only an immediate may.
  RegisterFile file = RegisterFile::None;
  /// Registers in the group, which is aligned to this count.
  uint8_t words = 1;
  bool isRead = true;
  bool isWritten = false;
  /// Whether `+=` follows it.
  bool isStepped = false;
  /// Whether one lane of one register may stand for the whole group.
  bool mayBroadcast = false;
  /// The immediates that it takes, if `min <= max`.
  int64_t min = 0, max = -1;
  /// Whether it also takes any word whose low 20 bits are zero.
  bool takesHighBits = false;

  bool takesImmediates() const { return min <= max; }
  bool accepts(int64_t immediate) const;
};

struct InstructionForm {
  Opcode opcode;
  Slot slot;
  llvm::SmallVector<OperandForm, 4> operands;
  uint8_t turns = 1;
  /// The size of a memory access, or of a source's float lane.
  uint8_t bytes = 4;
  uint8_t lanes = 1;

  /// Whether it can change the flow of control or touches a control register
  /// from the main slot, which keeps it out of the body of an `rpt`.
  bool isControl() const;
};

/// The forms of a mnemonic that is no alias; none if it is unknown.
llvm::ArrayRef<InstructionForm> getInstructionForms(llvm::StringRef mnemonic);

/// Every mnemonic that has a form.
llvm::SmallVector<llvm::StringRef> getMnemonics();

} // namespace mlir::tile::ipu

#endif // TILE_LIB_TARGET_IPU_ISA_INSTRUCTIONS_H
