//===- Poly.td - A dialect of polynomials ---------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef TILE_EXAMPLES_DOWNSTREAM_POLY_TD
#define TILE_EXAMPLES_DOWNSTREAM_POLY_TD

include "mlir/IR/OpBase.td"
include "mlir/Interfaces/SideEffectInterfaces.td"

def Poly_Dialect : Dialect {
  let name = "poly";
  let cppNamespace = "::poly";
  let summary = "Polynomials over arrays";
}

def Poly_EvalOp : Op<Poly_Dialect, "eval", [AllTypesMatch<["x", "y"]>]> {
  let summary = "Evaluates a polynomial at each element";
  let description = [{
    Sets each element of `y` to the polynomial's value at that element of `x`,
    or at zero where `x` is shorter. The highest coefficient comes first.

    ```mlir
    poly.eval [1.0, 0.0, -2.0] at %x into %y : memref<?xf32>
    ```
  }];
  let arguments = (ins
    ConfinedAttr<DenseF32ArrayAttr, [DenseArrayMinCt<1>]>:$coefficients,
    Arg<MemRefRankOf<[F32], [1]>, "the points", [MemRead]>:$x,
    Arg<MemRefRankOf<[F32], [1]>, "the values", [MemWrite]>:$y);
  let assemblyFormat = "$coefficients `at` $x `into` $y attr-dict `:` type($x)";
}

#endif // TILE_EXAMPLES_DOWNSTREAM_POLY_TD
