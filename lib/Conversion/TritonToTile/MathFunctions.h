//===- MathFunctions.h - Triton's math in upstream ops --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef TILE_LIB_CONVERSION_TRITONTOTILE_MATHFUNCTIONS_H
#define TILE_LIB_CONVERSION_TRITONTOTILE_MATHFUNCTIONS_H

#include "Conversion/TritonToTile/TileBuilder.h"

namespace mlir::tile {

/// The function `symbol` of NVIDIA's or AMD's device library, or null if it is
/// unknown or does not have these types.
Value buildLibraryCall(TileBuilder &b, StringRef symbol, ValueRange inputs,
                       Type type);

/// The correctly rounded square root.
Value buildPreciseSqrt(TileBuilder &b, Value x);

/// Converts between float types, to the nearest or toward zero.
Value buildFloatConversion(TileBuilder &b, Value x, Type type, bool towardZero);

} // namespace mlir::tile

#endif // TILE_LIB_CONVERSION_TRITONTOTILE_MATHFUNCTIONS_H
