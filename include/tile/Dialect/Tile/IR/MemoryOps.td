//===- MemoryOps.td - Accesses and views of memrefs -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef TILE_DIALECT_TILE_IR_MEMORYOPS_TD
#define TILE_DIALECT_TILE_IR_MEMORYOPS_TD

include "mlir/Interfaces/SideEffectInterfaces.td"
include "mlir/Interfaces/ViewLikeInterface.td"
include "tile/Dialect/Tile/IR/TileBase.td"
include "tile/Dialect/Tile/IR/TileInterfaces.td"

def Tile_LoadOp : Tile_Op<"load", [
    AttrSizedOperandSegments, Tile_BlockAccessOpInterface,
    Tile_PadMatches<"value">]> {
  let summary = "Reads a tile or a scalar";
  let description = [{
    Reads the block that starts at `indices`, which are signed and count
    elements. A tile of lower rank than the memref spans its trailing
    dimensions. Each element is checked in each dimension, at both ends; outside
    the memref it is `pad`, or zero without one.

    Passes add what they have proven: `in_bounds` names the dimensions that need
    no check, and `width` neighbouring registers can move as one aligned access.

    Constraints:

    - (C1) There is one index for each dimension of the memref.
    - (C2) The value has the memref's element type.
    - (C3) The value's rank is at most the memref's.
    - (C4) `in_bounds` has one flag for each dimension of the memref.
    - (C5) `width` is a power of two. Above 1, the tile has a layout whose first
      register digit has stride 1 and a size that is a multiple of it.

    ```mlir
    func.func private @read(%m: memref<?x?xf32>, %i: index, %pad: f32) {
      %tile = tile.load %m[%i, %i] pad %pad : memref<?x?xf32> -> tensor<64x32xf32>
      %scalar = tile.load %m[%i, %i] : memref<?x?xf32> -> f32
      return
    }
    ```
  }];
  let arguments = (ins Arg<Tile_MemRef, "", [MemRead]>:$memref,
                       Variadic<Index>:$indices,
                       Optional<Tile_Scalar>:$pad,
                       OptionalAttr<DenseBoolArrayAttr>:$in_bounds,
                       DefaultValuedOptionalAttr<I64Attr, "1">:$width);
  let results = (outs Tile_ScalarOrTile:$value);
  let assemblyFormat = [{
    $memref `[` $indices `]` (`pad` $pad^)? attr-dict
    `:` type($memref) `->` type($value)
  }];
  let hasFolder = 1;
  let hasVerifier = 1;
}

def Tile_StoreOp : Tile_Op<"store", [Tile_BlockAccessOpInterface]> {
  let summary = "Writes a tile or a scalar";
  let description = [{
    Writes the block that starts at `indices`, placed as by `tile.load`.
    Elements outside the memref are not written. The attributes and the
    constraints (C1) to (C5) are those of `tile.load`.

    ```mlir
    func.func private @write(%t: tensor<32xf32>, %m: memref<?x?xf32>, %i: index) {
      tile.store %t, %m[%i, %i] : tensor<32xf32>, memref<?x?xf32>
      return
    }
    ```
  }];
  let arguments = (ins Tile_ScalarOrTile:$value,
                       Arg<Tile_MemRef, "", [MemWrite]>:$memref,
                       Variadic<Index>:$indices,
                       OptionalAttr<DenseBoolArrayAttr>:$in_bounds,
                       DefaultValuedOptionalAttr<I64Attr, "1">:$width);
  let assemblyFormat = [{
    $value `,` $memref `[` $indices `]` attr-dict
    `:` type($value) `,` type($memref)
  }];
  let hasVerifier = 1;
}

def Tile_MaskedLoadOp : Tile_Op<"masked_load", [
    AttrSizedOperandSegments, Tile_MaskMatchesValue, Tile_PadMatches<"value">]> {
  let summary = "Reads some elements of a block";
  let description = [{
    As `tile.load`, but where `mask` is false nothing is read, and the element
    is `pad`, or zero without one. The constraints are the first three of
    `tile.load`.

    ```mlir
    func.func private @read_some(%m: memref<?xf32>, %i: index, %wanted: tensor<64xi1>) {
      %t = tile.masked_load %m[%i] mask %wanted : memref<?xf32> -> tensor<64xf32>
      return
    }
    ```
  }];
  let arguments = (ins Arg<Tile_MemRef, "", [MemRead]>:$memref,
                       Variadic<Index>:$indices, Tile_Mask:$mask,
                       Optional<Tile_Scalar>:$pad);
  let results = (outs Tile_ScalarOrTile:$value);
  let assemblyFormat = [{
    $memref `[` $indices `]` `mask` $mask (`pad` $pad^)? attr-dict
    `:` type($memref) `->` type($value)
  }];
  let hasVerifier = 1;
}

def Tile_MaskedStoreOp : Tile_Op<"masked_store", [Tile_MaskMatchesValue]> {
  let summary = "Writes some elements of a block";
  let description = [{
    As `tile.store`, but where `mask` is false nothing is written. The
    constraints are the first three of `tile.load`.

    ```mlir
    func.func private @write_some(%t: tensor<64xf32>, %m: memref<?xf32>, %i: index,
                                  %wanted: tensor<64xi1>) {
      tile.masked_store %t, %m[%i] mask %wanted : tensor<64xf32>, memref<?xf32>
      return
    }
    ```
  }];
  let arguments = (ins Tile_ScalarOrTile:$value,
                       Arg<Tile_MemRef, "", [MemWrite]>:$memref,
                       Variadic<Index>:$indices, Tile_Mask:$mask);
  let assemblyFormat = [{
    $value `,` $memref `[` $indices `]` `mask` $mask attr-dict
    `:` type($value) `,` type($memref)
  }];
  let hasVerifier = 1;
}

def Tile_ViewOp : Tile_Op<"view", [
    Pure, AttrSizedOperandSegments, ViewLikeOpInterface]> {
  let summary = "A chain of memref views, resolved to plain numbers";
  let description = [{
    The memref whose first element lies `offset` elements past that of `source`,
    with the given sizes and strides. `tile-insert-checks` replaces upstream's
    view ops by this one, once it has asserted that they stay in their source.

    A failed assertion does not stop a kernel. So on the device a view carries
    its checks as `valid`; if that is false, every access is out of bounds.

    Constraints:

    - (C1) There is one size and one stride for each dimension of the result.
    - (C2) Source and result have the same element type.

    ```mlir
    func.func private @tail(%m: memref<?xf32>, %from: index, %count: index) {
      %c1 = arith.constant 1 : index
      %v = tile.view %m offset %from sizes [%count] strides [%c1]
          : memref<?xf32> -> memref<?xf32, strided<[1], offset: ?>>
      return
    }
    ```
  }];
  let arguments = (ins Tile_MemRef:$source, Index:$offset,
                       Variadic<Index>:$sizes, Variadic<Index>:$strides,
                       Optional<I1>:$valid);
  let results = (outs Tile_MemRef:$result);
  let assemblyFormat = [{
    $source `offset` $offset `sizes` ` ` `[` $sizes `]`
    `strides` ` ` `[` $strides `]` (`if` $valid^)? attr-dict
    `:` type($source) `->` type($result)
  }];
  let extraClassDeclaration = [{
    ::mlir::Value getViewSource() { return getSource(); }
  }];
  let hasFolder = 1;
  let hasVerifier = 1;
}

#endif // TILE_DIALECT_TILE_IR_MEMORYOPS_TD
