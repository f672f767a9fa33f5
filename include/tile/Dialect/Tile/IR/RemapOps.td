//===- RemapOps.td - Ops that move elements by a map ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef TILE_DIALECT_TILE_IR_REMAPOPS_TD
#define TILE_DIALECT_TILE_IR_REMAPOPS_TD

include "mlir/Interfaces/SideEffectInterfaces.td"
include "tile/Dialect/Tile/IR/TileBase.td"

class Tile_RemappingOp<string mnemonic, list<Trait> traits = []>
    : Tile_Op<mnemonic, traits> {
  let results = (outs Tile_ScalarOrTile:$result);
  let hasVerifier = 1;
}

def Tile_RemapOp : Tile_RemappingOp<"remap", [Pure]> {
  let summary = "Takes each element from where a map points";
  let description = [{
    The result's element at some coordinates is the source's at `map` of those
    coordinates and of `symbols`. Where that lies outside the source, or the map
    divides a negative number, it is any element of the source.

    `tile-insert-checks` turns slices, updates and concatenations into this op
    and selects.

    Constraints:

    - (C1) Source and result have the same element type.
    - (C2) The map has a dimension for each axis of the result, a symbol for
      each of `symbols`, and a result for each axis of the source.
    - (C3) It has only sums, constant factors, and `floordiv` and `mod` by
      positive constants.

    ```mlir
    func.func private @row(%t: tensor<16x16xf32>, %i: index) {
      %r = tile.remap %t[%i] by affine_map<(j)[i] -> (i, j)> : tensor<16x16xf32> -> tensor<16xf32>
      return
    }
    ```
  }];
  let arguments = (ins Tile_Tile:$source, Variadic<Index>:$symbols,
                       AffineMapAttr:$map);
  let assemblyFormat = [{
    $source `[` $symbols `]` `by` $map attr-dict
    `:` type($source) `->` type($result)
  }];
  let hasFolder = 1;
}

def Tile_SharedRemapOp : Tile_RemappingOp<"shared_remap", [
    AttrSizedOperandSegments,
    OptionalTypesMatchWith<"outside has the result's type", "result", "outside",
                           "$_self">]> {
  let summary = "Reads a shared buffer where a map points";
  let description = [{
    A `tile.remap` of the tile that a shared buffer holds. Where the map points
    outside the buffer, the result has the element of `outside`, if given.

    Constraints, beside those of `tile.remap`:

    - (C4) The buffer is the result of a `tile.shared_alloc`.

    ```mlir
    %s = tile.shared_alloc : memref<128xi32>
    %odd = tile.shared_remap %s[] by affine_map<(i) -> (2 * i + 1)> : memref<128xi32> -> tensor<64xi32>
    ```
  }];
  let arguments = (ins Arg<Tile_MemRef, "", [MemRead]>:$source,
                       Variadic<Index>:$symbols, AffineMapAttr:$map,
                       Optional<Tile_ScalarOrTile>:$outside);
  let assemblyFormat = [{
    $source `[` $symbols `]` `by` $map (`outside` $outside^)? attr-dict
    `:` type($source) `->` type($result)
  }];
}

#endif // TILE_DIALECT_TILE_IR_REMAPOPS_TD
