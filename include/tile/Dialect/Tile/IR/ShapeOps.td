//===- ShapeOps.td - Ops that make and rearrange tiles --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef TILE_DIALECT_TILE_IR_SHAPEOPS_TD
#define TILE_DIALECT_TILE_IR_SHAPEOPS_TD

include "mlir/Interfaces/InferIntRangeInterface.td"
include "mlir/Interfaces/SideEffectInterfaces.td"
include "tile/Dialect/Tile/IR/TileBase.td"

def Tile_IotaOp : Tile_Op<"iota", [Pure,
    DeclareOpInterfaceMethods<InferIntRangeInterface, ["inferResultRanges"]>]> {
  let summary = "The tile 0, 1, 2, ...";
  let description = [{
    Each element is its own position, wrapped to the element type.

    Constraints:

    - (C1) The result has rank 1.
    - (C2) Its elements are integers or `index`.

    ```mlir
    %n = tile.iota : tensor<128xi32>
    ```
  }];
  let results = (outs Tile_Tile:$result);
  let assemblyFormat = "attr-dict `:` type($result)";
  let hasFolder = 1;
  let hasVerifier = 1;
}

def Tile_BroadcastOp : Tile_Op<"broadcast", [Pure,
    DeclareOpInterfaceMethods<InferIntRangeInterface, ["inferResultRanges"]>]> {
  let summary = "Repeats a scalar or a tile along new axes";
  let description = [{
    Axis `k` of the source becomes axis `dims[k]` of the result, and the source
    repeats along the others. An axis of size 1 stretches to any size.

    Constraints:

    - (C1) Source and result have the same element type.
    - (C2) `dims` has one entry for each axis of the source.
    - (C3) Its entries are different axes of the result.
    - (C4) Each axis of the source has size 1, or that of the axis it becomes.

    ```mlir
    func.func private @spread(%s: f32, %r: tensor<64xf32>) {
      %all = tile.broadcast %s : f32 -> tensor<64x32xf32>
      %rows = tile.broadcast %r dims [0] : tensor<64xf32> -> tensor<64x32xf32>
      return
    }
    ```
  }];
  let arguments = (ins Tile_ScalarOrTile:$source,
                       DefaultValuedOptionalAttr<DenseI64ArrayAttr, "{}">:$dims);
  let results = (outs Tile_Tile:$result);
  let assemblyFormat = [{
    $source (`dims` $dims^)? attr-dict `:` type($source) `->` type($result)
  }];
  let hasFolder = 1;
  let hasVerifier = 1;
}

def Tile_ConvertLayoutOp : Tile_Op<"convert_layout", [Pure]> {
  let summary = "Moves a tile's elements to other slots";
  let description = [{
    The same tile under another layout. `tile-coalesce` inserts it. It moves
    elements between registers or by shuffles if that is cheapest; otherwise
    `tile-allocate-shared` stages it through shared memory.

    Constraints:

    - (C1) Source and result have the same shape and element type.

    ```mlir
    #narrow = #tile.layout<registers = [2:0*32], lanes = [32:0*1], subgroups = []>
    #wide = #tile.layout<registers = [2:0*1], lanes = [32:0*2], subgroups = []>
    func.func private @widen(%t: tensor<64xf32, #narrow>) {
      %u = tile.convert_layout %t : tensor<64xf32, #narrow> -> tensor<64xf32, #wide>
      return
    }
    ```
  }];
  let arguments = (ins Tile_Tile:$source);
  let results = (outs Tile_Tile:$result);
  let assemblyFormat = "$source attr-dict `:` type($source) `->` type($result)";
  let hasFolder = 1;
  let hasVerifier = 1;
}

#endif // TILE_DIALECT_TILE_IR_SHAPEOPS_TD
