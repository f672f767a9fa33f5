//===- MatrixOps.td - Products on matrix units ----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef TILE_DIALECT_TILE_IR_MATRIXOPS_TD
#define TILE_DIALECT_TILE_IR_MATRIXOPS_TD

include "mlir/Interfaces/SideEffectInterfaces.td"
include "tile/Dialect/Tile/IR/TileBase.td"

def Tile_PanelStoreOp : Tile_Op<"panel_store"> {
  let summary = "Writes a matrix where a matrix unit can read it";
  let description = [{
    A *panel buffer* is a `tile.shared_alloc` of shape S×P×R×W. Each of its S
    slots holds a matrix of R rows and P·W columns, cut into P panels that are W
    columns wide. With `transposed`, the rows of that matrix are a tile's
    columns.

    This op fills slot 0 with the elements of `value` from `start` on. Past the
    tile's end it writes zeros.

    Constraints:

    - (C1) The buffer is a panel buffer of the matrix's element type, dense, and
      W is a power of two.
    - (C2) The tile has rank 2, and `start` two indices.

    ```mlir
    %t = arith.constant dense<1.0> : tensor<16x128xf16>
    %c0 = arith.constant 0 : index
    %s = tile.shared_alloc {swizzle = array<i64: 56, 3>} : memref<1x2x16x64xf16>
    tile.panel_store %t[%c0, %c0], %s : tensor<16x128xf16>, memref<1x2x16x64xf16>
    ```
  }];
  let arguments = (ins Tile_Tile:$value, Variadic<Index>:$start,
                       Arg<Tile_MemRef, "", [MemWrite]>:$buffer,
                       UnitAttr:$transposed);
  let assemblyFormat = [{
    $value `[` $start `]` `,` $buffer attr-dict
    `:` type($value) `,` type($buffer)
  }];
  let hasVerifier = 1;
}

def Tile_MmaOp : Tile_Op<"mma", [AllTypesMatch<["acc", "result"]>]> {
  let summary = "A dot on the target's matrix unit";
  let description = [{
    `acc + lhs × rhs`, by the target's `instruction`. `rhs` is a slot of a
    [panel buffer](#tilepanel_store-tilepanelstoreop); so is `lhs`, or else it
    is a tile in the layout that the instruction takes. `subgroups` says how
    many share the rows of the result, and how many its columns.

    With `overlaps`, the product may still be running when the next trip of the
    loop starts its own. The loop then carries the result straight back to
    `acc`, and a `tile.mma_wait` follows it.

    Constraints:

    - (C1) Each factor that has a slot is a panel buffer, and the others are
      tiles of rank 2, as `acc` is.
    - (C2) `subgroups` has two positive numbers.
    - (C3) With `overlaps`, `acc` is an argument of the enclosing `scf.for`,
      which only this op uses and its result replaces.

    ```mlir
    %c0 = arith.constant 0 : index
    %a = tile.shared_alloc : memref<1x1x16x16xf16>
    %b = tile.shared_alloc {offset = 512} : memref<1x1x16x16xf16>
    %zeros = arith.constant dense<0.0> : tensor<16x16xf32>
    %d = tile.mma "mma.m16n8k16.f16" %a[%c0], %b[%c0], %zeros subgroups [1, 1]
        : memref<1x1x16x16xf16>, memref<1x1x16x16xf16> -> tensor<16x16xf32>
    ```
  }];
  let arguments = (ins
    Arg<AnyTypeOf<[Tile_Tile, Tile_MemRef]>, "", [MemRead]>:$lhs,
    Optional<Index>:$lhs_slot,
    Arg<Tile_MemRef, "", [MemRead]>:$rhs, Index:$rhs_slot, Tile_Tile:$acc,
    StrAttr:$instruction, DenseI64ArrayAttr:$subgroups,
    UnitAttr:$lhs_transposed, UnitAttr:$rhs_transposed,
    UnitAttr:$lhs_unsigned, UnitAttr:$rhs_unsigned, UnitAttr:$overlaps);
  let results = (outs Tile_Tile:$result);
  let assemblyFormat = [{
    $instruction $lhs (`[` $lhs_slot^ `]`)? `,` $rhs `[` $rhs_slot `]` `,` $acc
    `subgroups` $subgroups attr-dict
    `:` type($lhs) `,` type($rhs) `->` type($result)
  }];
  let hasVerifier = 1;
}

def Tile_MmaWaitOp : Tile_Op<"mma_wait", [AllTypesMatch<["sums", "result"]>]> {
  let summary = "Waits for the last product of a loop";
  let description = [{
    Gives the sums that a loop's overlapping `tile.mma` has left, once they are
    complete.

    ```mlir
    func.func private @finish(%running: tensor<64x64xf32>) {
      %sums = tile.mma_wait %running : tensor<64x64xf32>
      return
    }
    ```
  }];
  let arguments = (ins Tile_Tile:$sums);
  let results = (outs Tile_Tile:$result);
  let assemblyFormat = "$sums attr-dict `:` type($result)";
}

#endif // TILE_DIALECT_TILE_IR_MATRIXOPS_TD
