//===- PortableFunctions.h - Math from basic ops alone --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef TILE_LIB_CONVERSION_EXPANDMATH_PORTABLEFUNCTIONS_H
#define TILE_LIB_CONVERSION_EXPANDMATH_PORTABLEFUNCTIONS_H

#include "Conversion/ExpandMath/ElementwiseBuilder.h"

// These rely on no approximating instruction and on no fused multiply-add, for
// a target that promises neither. They take scalar f32 and f64, and return null
// for an op that is not theirs.

namespace mlir::tile {

/// Exponentials, logarithms, powers, and the hyperbolic and error functions.
Value expandExponential(ElementwiseBuilder &b, Operation *op);

/// The circular functions, their inverses, and `arith.remf`.
Value expandPeriodic(ElementwiseBuilder &b, Operation *op);

/// A scalar `math.fma` of any type, by way of f64. For f64 itself, the product
/// is rounded where it overflows, and may be where it is nearly subnormal.
Value expandFusedMultiplyAdd(ElementwiseBuilder &b, math::FmaOp op);

} // namespace mlir::tile

#endif // TILE_LIB_CONVERSION_EXPANDMATH_PORTABLEFUNCTIONS_H
