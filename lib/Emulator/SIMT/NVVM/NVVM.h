//===- NVVM.h - What NVVM's intrinsics and PTX share ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef TILE_LIB_EMULATOR_SIMT_NVVM_NVVM_H
#define TILE_LIB_EMULATOR_SIMT_NVVM_NVVM_H

#include "Emulator/SIMT/Translation/Emitter.h"

namespace mlir::tile::simt::nvvm {

void addMathIntrinsics(IntrinsicTable &table);
void addThreadIntrinsics(IntrinsicTable &table);

/// Interprets straight-line PTX, instruction by instruction.
Scalars lowerInlinePTX(Emitter &emitter, const Operation &operation);

/// Reads a register such as `tid.x` as an i32. Returns null if it is unknown.
Value *readSpecialRegister(Emitter &emitter, llvm::StringRef name);

/// Takes the modifiers for rounding, precision, subnormals, saturation and NaN.
/// The formats are left for the caller to set.
FloatOp takeFloatModifiers(FloatOpcode opcode, Modifiers &modifiers);

/// `prmt` in its default mode: each nibble of `selector` picks a byte of `b:a`.
Value *permuteBytes(Emitter &emitter, Value *a, Value *b, Value *selector);

/// The product of two integers at twice their width.
Value *multiplyWide(Emitter &emitter, Value *a, Value *b, bool isSigned);
Value *getHighHalf(Emitter &emitter, Value *value);

} // namespace mlir::tile::simt::nvvm

#endif // TILE_LIB_EMULATOR_SIMT_NVVM_NVVM_H
