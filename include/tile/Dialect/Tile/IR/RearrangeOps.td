//===- RearrangeOps.td - Ops that move a tile's elements ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef TILE_DIALECT_TILE_IR_REARRANGEOPS_TD
#define TILE_DIALECT_TILE_IR_REARRANGEOPS_TD

include "mlir/Interfaces/SideEffectInterfaces.td"
include "tile/Dialect/Tile/IR/TileBase.td"

def Tile_TransposeOp : Tile_Op<"transpose", [Pure]> {
  let summary = "Permutes the axes of a tile";
  let description = [{
    Axis `k` of the result is axis `permutation[k]` of the source.

    Constraints:

    - (C1) `permutation` names each axis of the source once.
    - (C2) The result has the permuted shape and the source's element type.

    ```mlir
    func.func private @flip(%t: tensor<64x32xf32>) {
      %u = tile.transpose %t [1, 0] : tensor<64x32xf32> -> tensor<32x64xf32>
      return
    }
    ```
  }];
  let arguments = (ins Tile_Tile:$source, DenseI64ArrayAttr:$permutation);
  let results = (outs Tile_Tile:$result);
  let assemblyFormat = [{
    $source $permutation attr-dict `:` type($source) `->` type($result)
  }];
  let hasFolder = 1;
  let hasVerifier = 1;
}

def Tile_ReshapeOp : Tile_Op<"reshape", [Pure]> {
  let summary = "Gives a tile another shape";
  let description = [{
    The same elements, in the same row-major order.

    Constraints:

    - (C1) Source and result have the same element type.
    - (C2) They have the same number of elements.

    ```mlir
    %n = tile.iota : tensor<60xi32>
    %t = tile.reshape %n : tensor<60xi32> -> tensor<3x4x5xi32>
    ```
  }];
  let arguments = (ins Tile_Tile:$source);
  let results = (outs Tile_Tile:$result);
  let assemblyFormat = "$source attr-dict `:` type($source) `->` type($result)";
  let hasFolder = 1;
  let hasVerifier = 1;
}

def Tile_SliceOp : Tile_Op<"slice", [
    Pure, AttrSizedOperandSegments, Tile_PadMatches<"result">]> {
  let summary = "Takes a part of a tile";
  let description = [{
    Reads from a tile as `tile.load` reads from a memref: the part starts at
    `offsets`, which are signed, and spans the trailing axes if its rank is
    lower. Its neighbours lie `strides` apart, or one apart without them. Outside
    the source an element is `pad`, or zero without one.

    Constraints:

    - (C1) There is one offset for each axis of the whole.
    - (C2) Part and whole have the same element type.
    - (C3) The part's rank is at most the whole's.
    - (C4) There is one stride, from 1 to 2^24, for each axis of the part.

    ```mlir
    func.func private @parts(%t: tensor<16x16xf32>, %i: index, %j: index) {
      %element = tile.slice %t[%i, %j] : tensor<16x16xf32> -> f32
      %row = tile.slice %t[%i, %j] : tensor<16x16xf32> -> tensor<16xf32>
      %alternate = tile.slice %t[%i, %j] strides [1, 2] : tensor<16x16xf32> -> tensor<16x8xf32>
      return
    }
    ```
  }];
  let arguments = (ins Tile_Tile:$source, Variadic<Index>:$offsets,
                       OptionalAttr<DenseI64ArrayAttr>:$strides,
                       Optional<Tile_Scalar>:$pad);
  let results = (outs Tile_ScalarOrTile:$result);
  let assemblyFormat = [{
    $source `[` $offsets `]` (`strides` $strides^)? (`pad` $pad^)? attr-dict
    `:` type($source) `->` type($result)
  }];
  let extraClassDeclaration = [{
    /// The stride along `axis` of the result.
    int64_t getStride(unsigned axis) {
      return getStrides() ? (*getStrides())[axis] : 1;
    }
  }];
  let hasFolder = 1;
  let hasVerifier = 1;
}

def Tile_UpdateOp : Tile_Op<"update", [
    Pure, AllTypesMatch<["target", "result"]>]> {
  let summary = "Replaces a part of a tile";
  let description = [{
    The tile `target`, with `value` in place of the part that `tile.slice` would
    take. Elements that fall outside the target are dropped. The constraints are
    those of `tile.slice`.

    ```mlir
    func.func private @set_row(%row: tensor<16xf32>, %t: tensor<16x16xf32>, %i: index) {
      %c0 = arith.constant 0 : index
      %u = tile.update %row, %t[%i, %c0] : tensor<16xf32>, tensor<16x16xf32>
      return
    }
    ```
  }];
  let arguments = (ins Tile_ScalarOrTile:$value, Tile_Tile:$target,
                       Variadic<Index>:$offsets,
                       OptionalAttr<DenseI64ArrayAttr>:$strides);
  let results = (outs Tile_Tile:$result);
  let assemblyFormat = [{
    $value `,` $target `[` $offsets `]` (`strides` $strides^)? attr-dict
    `:` type($value) `,` type($target)
  }];
  let extraClassDeclaration = [{
    /// The stride along `axis` of the value.
    int64_t getStride(unsigned axis) {
      return getStrides() ? (*getStrides())[axis] : 1;
    }
  }];
  let hasFolder = 1;
  let hasVerifier = 1;
}

def Tile_ConcatenateOp : Tile_Op<"concatenate", [Pure]> {
  let summary = "Joins tiles along one axis";
  let description = [{
    The sources, one after another along `axis`.

    Constraints:

    - (C1) There is at least one source.
    - (C2) `axis` is an axis of the result.
    - (C3) Each source has the result's element type, and its shape apart from
      that axis.
    - (C4) Along the axis, the sizes of the sources add up to the result's.

    ```mlir
    func.func private @join(%a: tensor<3x8xf32>, %b: tensor<4x8xf32>) {
      %c = tile.concatenate %a, %b axis 0 : tensor<3x8xf32>, tensor<4x8xf32> -> tensor<7x8xf32>
      return
    }
    ```
  }];
  let arguments = (ins Variadic<Tile_Tile>:$sources, I64Attr:$axis);
  let results = (outs Tile_Tile:$result);
  let assemblyFormat = [{
    $sources `axis` $axis attr-dict `:` type($sources) `->` type($result)
  }];
  let hasFolder = 1;
  let hasVerifier = 1;
}

#endif // TILE_DIALECT_TILE_IR_REARRANGEOPS_TD
