//===- ExpandMath.td - The math expansion pass ----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef TILE_LIB_CONVERSION_EXPANDMATH_EXPANDMATH_TD
#define TILE_LIB_CONVERSION_EXPANDMATH_EXPANDMATH_TD

include "mlir/Pass/PassBase.td"

def ExpandMathPass : Pass<"tile-expand-math", "::mlir::gpu::GPUModuleOp"> {
  let summary = "Expand math functions over the native approximations";
  let description = [{
    Rewrites `exp`, `exp2`, `log`, `log2`, `log10`, `erf`, `tanh`, `sqrt` and
    `rsqrt` on f32 scalars and vectors into code without branches that is within
    4 ulp. Functions of f16 and bf16 are computed in f32.

    That code uses the instructions that every target has, spelled as f32 ops
    with `afn`: `math.exp2`, `math.log2`, `math.sqrt`, `math.rsqrt`, and
    `arith.divf` of one. They may flush subnormal operands and results to zero.
    A source op with `afn` becomes the shortest sequence of them, and a division
    with `arcp` or `afn` a multiplication.

    Ops that are neither instructions nor in vendors' libraries, such as
    `math.ipowi` and conversions of wide integers to bf16, are expanded too. The
    rest is left to the target.
  }];
  let options = [
    Option<"nativeTanh", "native-tanh", "bool", "true",
           "Leave a `math.tanh` with `afn` to an instruction of the target">,
    Option<"keepFunctions", "keep-functions", "bool", "false",
           "Leave functions without `afn` to a target whose instructions are "
           "too coarse for these expansions">
  ];
  let dependentDialects = [
    "::mlir::arith::ArithDialect", "::mlir::math::MathDialect",
    "::mlir::scf::SCFDialect"
  ];
}

#endif // TILE_LIB_CONVERSION_EXPANDMATH_EXPANDMATH_TD
