//===- Rounding.h - Conversions that need help to round -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef TILE_LIB_CONVERSION_EXPANDMATH_ROUNDING_H
#define TILE_LIB_CONVERSION_EXPANDMATH_ROUNDING_H

#include "Conversion/ExpandMath/ElementwiseBuilder.h"

namespace mlir::tile {

/// Makes a conversion from an integer to bf16 round once, where LLVM would
/// round to f32 first. Returns null for other types, and if f32 is exact.
Value expandIntegerToBF16(ElementwiseBuilder &b, Operation *op);

} // namespace mlir::tile

#endif // TILE_LIB_CONVERSION_EXPANDMATH_ROUNDING_H
