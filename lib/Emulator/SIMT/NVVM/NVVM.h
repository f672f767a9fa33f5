//===- NVVM.h - What NVVM's intrinsics and PTX share ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef TILE_LIB_EMULATOR_SIMT_NVVM_NVVM_H
#define TILE_LIB_EMULATOR_SIMT_NVVM_NVVM_H

#include "Emulator/SIMT/Translation/Emitter.h"

namespace mlir::tile::simt::nvvm {

constexpr unsigned kWarpSize = 32;

class PTXRegisters;
struct PTXStatement;

void addMathIntrinsics(IntrinsicTable &table);
void addThreadIntrinsics(IntrinsicTable &table);
void addUnitIntrinsics(IntrinsicTable &table);

/// Interprets PTX that has no loops, instruction by instruction.
Scalars lowerInlinePTX(Emitter &emitter, const Operation &operation);

/// Returns whether it understood the statement. `guard` may be null.
bool lowerScalarStatement(Emitter &emitter, PTXRegisters &registers,
                          const PTXStatement &statement, Value *guard);
/// The same for the units and for barriers; nothing for any other statement.
std::optional<bool> lowerUnitStatement(Emitter &emitter,
                                       PTXRegisters &registers,
                                       const PTXStatement &statement,
                                       Value *guard);

/// Rejects `what` before sm_90, and with `exactly` after it too.
void requireHopper(Emitter &emitter, llvm::StringRef what,
                   bool exactly = false);

/// Has a whole warp meet and run `action`. Returns its `results` i32 values.
Scalars runInWarp(Emitter &emitter, llvm::StringRef what, Action action,
                  llvm::ArrayRef<Value *> operands = {}, unsigned results = 0);
/// A null `count` stands for the block. Returns the sum of the votes.
Value *meetAtBarrier(Emitter &emitter, BarrierKind kind, Value *number,
                     Value *count, Value *vote);
/// Returns the number of the chosen lane, and whether it is this one.
Scalars electLane(Emitter &emitter, Value *lanes);

/// Reads a register such as `tid.x` as an i32. Returns null if it is unknown.
Value *readSpecialRegister(Emitter &emitter, llvm::StringRef name);

/// Takes the modifiers for rounding, precision, subnormals, saturation and NaN.
/// The formats are left for the caller to set.
FloatOp takeFloatModifiers(FloatOpcode opcode, Modifiers &modifiers);

/// Takes the modifiers of `cvt` to tf32. Returns null if they make no form.
Value *roundToTF32(Emitter &emitter, Value *value, Modifiers &modifiers);

/// `prmt` in its default mode: each nibble of `selector` picks a byte of `b:a`.
Value *permuteBytes(Emitter &emitter, Value *a, Value *b, Value *selector);

/// The product of two integers at twice their width.
Value *multiplyWide(Emitter &emitter, Value *a, Value *b, bool isSigned);
Value *getHighHalf(Emitter &emitter, Value *value);

} // namespace mlir::tile::simt::nvvm

#endif // TILE_LIB_EMULATOR_SIMT_NVVM_NVVM_H
