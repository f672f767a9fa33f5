//===- DotOps.td - Matrix products ----------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef TILE_DIALECT_TILE_IR_DOTOPS_TD
#define TILE_DIALECT_TILE_IR_DOTOPS_TD

include "mlir/Interfaces/SideEffectInterfaces.td"
include "tile/Dialect/Tile/IR/TileBase.td"

def Tile_DotOp : Tile_Op<"dot", [Pure, AllTypesMatch<["acc", "result"]>]> {
  let summary = "Multiplies two matrices and adds a third";
  let description = [{
    `acc + lhs × rhs`, over the last two axes. Leading axes are a batch.

    Floats may be of any mix of types. They are multiplied and summed in the
    widest of the three, at least f32, in any grouping, and then rounded to the
    result. Integers are converted to the result's type and wrap there. Each of
    `lhs` and `rhs` is `signed` unless marked `unsigned`.

    The unit attribute `tile.tf32` lets a [matrix unit](matrices.md) keep only
    the first 10 bits of the fraction of f32 factors.

    Constraints:

    - (C1) The three tiles have one rank, of 2 or more.
    - (C2) Their shapes are B×M×K, B×K×N and B×M×N.
    - (C3) They hold all floats or all integers.
    - (C4) Only integers are `unsigned`.

    ```mlir
    func.func private @products(%a: tensor<64x16xf16>, %b: tensor<16x32xf16>, %c: tensor<64x32xf32>,
                                %u: tensor<8x8xi8>, %s: tensor<8x8xi8>, %n: tensor<8x8xi32>) {
      %d = tile.dot %a, %b, %c : tensor<64x16xf16>, tensor<16x32xf16> -> tensor<64x32xf32>
      %m = tile.dot unsigned %u, signed %s, %n : tensor<8x8xi8>, tensor<8x8xi8> -> tensor<8x8xi32>
      return
    }
    ```
  }];
  let arguments = (ins Tile_Tile:$lhs, Tile_Tile:$rhs, Tile_Tile:$acc,
                       UnitAttr:$lhs_unsigned, UnitAttr:$rhs_unsigned);
  let results = (outs Tile_Tile:$result);
  let assemblyFormat = [{
    `` custom<Signedness>($lhs_unsigned) $lhs `,`
    `` custom<Signedness>($rhs_unsigned) $rhs `,` $acc attr-dict
    `:` type($lhs) `,` type($rhs) `->` type($result)
  }];
  let hasVerifier = 1;
}

#endif // TILE_DIALECT_TILE_IR_DOTOPS_TD
