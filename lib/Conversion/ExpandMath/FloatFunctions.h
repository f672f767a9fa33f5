//===- FloatFunctions.h - f32 functions without branches ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef TILE_LIB_CONVERSION_EXPANDMATH_FLOATFUNCTIONS_H
#define TILE_LIB_CONVERSION_EXPANDMATH_FLOATFUNCTIONS_H

#include "Conversion/ExpandMath/ElementwiseBuilder.h"

// Each result is within 4 ulp for every f32, provided that the native
// instructions keep the bounds in docs/targets.md.

namespace mlir::tile {

/// Stands in for the native instruction.
using Exp2Builder = function_ref<Value(Value)>;

Value buildErf(ElementwiseBuilder &b, Value x, Exp2Builder exp2 = nullptr);
Value buildExp(ElementwiseBuilder &b, Value x);
Value buildExp2(ElementwiseBuilder &b, Value x);
Value buildLog(ElementwiseBuilder &b, Value x);
Value buildLog2(ElementwiseBuilder &b, Value x);
Value buildLog10(ElementwiseBuilder &b, Value x);
Value buildReciprocal(ElementwiseBuilder &b, Value x);
Value buildRsqrt(ElementwiseBuilder &b, Value x);
Value buildSqrt(ElementwiseBuilder &b, Value x);
Value buildTanh(ElementwiseBuilder &b, Value x, Exp2Builder exp2 = nullptr);

} // namespace mlir::tile

#endif // TILE_LIB_CONVERSION_EXPANDMATH_FLOATFUNCTIONS_H
