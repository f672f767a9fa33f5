//===- ReduceOps.td - Reductions and scans --------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef TILE_DIALECT_TILE_IR_REDUCEOPS_TD
#define TILE_DIALECT_TILE_IR_REDUCEOPS_TD

include "mlir/Dialect/Vector/IR/VectorAttributes.td"
include "mlir/Interfaces/SideEffectInterfaces.td"
include "tile/Dialect/Tile/IR/TileBase.td"

class Tile_ReductionOp<string mnemonic> : Tile_Op<mnemonic, [Pure]> {
  let arguments = (ins Vector_CombiningKindAttr:$kind, Tile_Tile:$source,
                       I64Attr:$axis);
  let assemblyFormat = [{
    `` custom<Kind>($kind) $source `axis` $axis attr-dict
    `:` type($source) `->` type($result)
  }];
  let hasVerifier = 1;
}

def Tile_ReduceOp : Tile_ReductionOp<"reduce"> {
  let summary = "Combines the elements along one axis";
  let description = [{
    Removes `axis` by combining its elements, in any grouping. A tile of rank 1
    gives a scalar. Sums and products of f16 and bf16 accumulate in f32.

    | Elements | Kinds |
    |---|---|
    | Integers | `add`, `mul`, `minsi`, `minui`, `maxsi`, `maxui`, `and`, `or`, `xor` |
    | Floats | `add`, `mul`; `minnumf` and `maxnumf`, which skip NaN; `minimumf` and `maximumf`, which keep it |

    Constraints:

    - (C1) `axis` is an axis of the source.
    - (C2) The kind suits the element type.
    - (C3) The result is the source without that axis.

    ```mlir
    func.func private @total(%t: tensor<64x32xf32>) -> f32 {
      %rows = tile.reduce add %t axis 1 : tensor<64x32xf32> -> tensor<64xf32>
      %all = tile.reduce add %rows axis 0 : tensor<64xf32> -> f32
      return %all : f32
    }
    ```
  }];
  let results = (outs Tile_ScalarOrTile:$result);
  let hasFolder = 1;
}

def Tile_ScanOp : Tile_Op<"scan", [Pure, AllTypesMatch<["source", "result"]>]> {
  let summary = "The running combination along one axis";
  let description = [{
    Element `k` along `axis` is what `tile.reduce` makes of elements 0 to `k`.

    Constraints:

    - (C1) and (C2) are those of `tile.reduce`.

    ```mlir
    func.func private @running(%t: tensor<64x32xf32>) {
      %sums = tile.scan add %t axis 1 : tensor<64x32xf32>
      return
    }
    ```
  }];
  let arguments = (ins Vector_CombiningKindAttr:$kind, Tile_Tile:$source,
                       I64Attr:$axis);
  let results = (outs Tile_Tile:$result);
  let assemblyFormat = [{
    `` custom<Kind>($kind) $source `axis` $axis attr-dict `:` type($source)
  }];
  let hasFolder = 1;
  let hasVerifier = 1;
}

def Tile_PartialReduceOp : Tile_ReductionOp<"partial_reduce"> {
  let summary = "Reduces an axis as far as each subgroup can alone";
  let description = [{
    Each subgroup combines the elements that it holds along `axis`, or gives the
    kind's identity if it holds none. `tile-allocate-shared` splits a reduction
    across subgroups into this op, a trip through shared memory and a
    `tile.reduce`.

    Constraints:

    - (C1) and (C2) are those of `tile.reduce`.
    - (C3) The source has a layout. In the result, `axis` has one element for
      each subgroup along it, and the layout is what that leaves.

    ```mlir
    #all = #tile.layout<registers = [], lanes = [32:0*1], subgroups = [4:0*32]>
    #parts = #tile.layout<registers = [], lanes = [32:0*0], subgroups = [4:0*1]>
    func.func private @parts(%t: tensor<128xf32, #all>) {
      %p = tile.partial_reduce add %t axis 0 : tensor<128xf32, #all> -> tensor<4xf32, #parts>
      return
    }
    ```
  }];
  let results = (outs Tile_Tile:$result);
}

#endif // TILE_DIALECT_TILE_IR_REDUCEOPS_TD
