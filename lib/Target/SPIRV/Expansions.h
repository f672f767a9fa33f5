//===- Expansions.h - Scalar ops in terms of those of SPIR-V --------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef TILE_LIB_TARGET_SPIRV_EXPANSIONS_H
#define TILE_LIB_TARGET_SPIRV_EXPANSIONS_H

#include "Conversion/ExpandMath/ElementwiseBuilder.h"

// Each expansion returns null to keep its op, and may use ops that need one.

namespace mlir::tile {

/// The same op on other operands.
Value rebuild(ElementwiseBuilder &b, Operation *op, ValueRange operands,
              Type result);

/// Computes in f32: everything on bf16, and on f16 what Vulkan may round badly.
Value promoteFloats(ElementwiseBuilder &b, Operation *op);
Value expandFloatOp(ElementwiseBuilder &b, Operation *op);

/// SPIR-V's booleans are no numbers, so this computes in i32.
Value promoteBooleans(ElementwiseBuilder &b, Operation *op);
Value expandIntegerOp(ElementwiseBuilder &b, Operation *op);
Value multiplyHigh(ElementwiseBuilder &b, Value x, Value y, bool isSigned);

} // namespace mlir::tile

#endif // TILE_LIB_TARGET_SPIRV_EXPANSIONS_H
