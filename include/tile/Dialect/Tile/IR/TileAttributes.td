//===- TileAttributes.td - The layout attribute ---------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef TILE_DIALECT_TILE_IR_TILEATTRIBUTES_TD
#define TILE_DIALECT_TILE_IR_TILEATTRIBUTES_TD

include "mlir/IR/AttrTypeBase.td"
include "mlir/IR/TensorEncoding.td"
include "tile/Dialect/Tile/IR/TileBase.td"

def Tile_LayoutAttr : AttrDef<Tile_Dialect, "Layout", [
    DeclareAttrInterfaceMethods<VerifiableTensorEncoding>]> {
  let mnemonic = "layout";
  let summary = "Which register of which thread holds each element of a tile";
  let description = [{
    A slot is a register of a lane of a subgroup. Each of those three numbers
    is split into mixed-radix digits, fastest first. A digit
    `size:dimension*stride` takes `size` values, and adds its value times
    `stride` to the slot's coordinate in `dimension`.

    Stride zero replicates. A slot whose coordinates lie beyond the tile's
    shape is hidden: it enters no reduction and touches no memory.

    Constraints, as the encoding of a tile:

    - (C1) Sizes are positive, strides are not negative, and each dimension is
      one of the tile's. There are at most 2^40 slots.
    - (C2) In each dimension, the digits that do not replicate, sorted by
      stride, start at stride 1 and leave neither gap nor overlap.
    - (C3) They cover the tile's extent in that dimension.

    ```mlir
    // 128 threads with 8 neighbouring elements each; 15 slots are hidden.
    %n = tile.iota : tensor<1009xi32, #tile.layout<registers = [8:0*1], lanes = [32:0*8], subgroups = [4:0*256]>>
    ```
  }];
  let parameters = (ins
    ArrayRefParameter<"::mlir::tile::LayoutDigit">:$registers,
    ArrayRefParameter<"::mlir::tile::LayoutDigit">:$lanes,
    ArrayRefParameter<"::mlir::tile::LayoutDigit">:$subgroups);
  let hasCustomAssemblyFormat = 1;
}

#endif // TILE_DIALECT_TILE_IR_TILEATTRIBUTES_TD
