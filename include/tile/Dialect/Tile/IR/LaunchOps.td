//===- LaunchOps.td - Launches and their host tests -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef TILE_DIALECT_TILE_IR_LAUNCHOPS_TD
#define TILE_DIALECT_TILE_IR_LAUNCHOPS_TD

include "mlir/Interfaces/SideEffectInterfaces.td"
include "tile/Dialect/Tile/IR/TileBase.td"

def Tile_LaunchOp : Tile_Op<"launch", [
    NoTerminator, SingleBlock, RecursiveMemoryEffects,
    // Even an idle launch stays, so that its kernel exists and is checked.
    MemoryEffects<[MemWrite]>]> {
  let summary = "Runs a program on the device once per point of a grid";
  let description = [{
    Runs the body for every combination of ids from zero up to the extents. An
    extent of zero or less runs nothing. The programs of a launch are unordered
    and may not wait for each other; launches run in order.

    `threads` says how many threads run one program. It never changes meaning.
    It is rounded up to whole subgroups, and chosen from the tiles if absent.
    `occupancy(max)`, `(relaxed)`, `(auto)` or `(N)` may follow it, and [trades
    resident threads for registers](targets.md#occupancy); neither does that
    change meaning.

    Passes add `kernel`, the kernel's name, and `general`, which marks the
    version that assumes nothing about its arguments.

    Constraints:

    - (C1) There are one to three extents, and one `index` id for each.
    - (C2) `threads` is positive.
    - (C3) A launch is not inside another.
    - (C4) From outside, the body uses only scalars, memrefs and constants.
    - (C5) `occupancy` is one of the named goals, or a positive number.

    ```mlir
    func.func @copy(%from: memref<?x64xf32>, %to: memref<?x64xf32>, %rows: index) {
      %c0 = arith.constant 0 : index
      tile.launch (%row) in (%rows) threads(64) {
        %t = tile.load %from[%row, %c0] : memref<?x64xf32> -> tensor<64xf32>
        tile.store %t, %to[%row, %c0] : tensor<64xf32>, memref<?x64xf32>
      }
      return
    }
    ```
  }];
  let arguments = (ins Variadic<Index>:$grid,
                       OptionalAttr<I64Attr>:$threads,
                       OptionalAttr<StrAttr>:$kernel,
                       UnitAttr:$general);
  let regions = (region SizedRegion<1>:$region);
  let extraClassDeclaration = [{
    ::mlir::Block::BlockArgListType getIds() {
      return getBody()->getArguments();
    }
  }];
  let hasCustomAssemblyFormat = 1;
  let hasCanonicalizeMethod = 1;
  let hasRegionVerifier = 1;
}

def Tile_AlignedOp : Tile_Op<"aligned", [Pure]> {
  let summary = "Tests the address of a memref, on the host";
  let description = [{
    True if the address of the memref's first element is a multiple of `bytes`.
    Launches under an `scf.if` on the result rely on it.

    Constraints:

    - (C1) `bytes` is a power of two.

    ```mlir
    func.func private @is_aligned(%m: memref<?xf32>) -> i1 {
      %yes = tile.aligned %m, 16 : memref<?xf32>
      return %yes : i1
    }
    ```
  }];
  let arguments = (ins Tile_MemRef:$memref, I64Attr:$bytes);
  let results = (outs I1:$result);
  let assemblyFormat = "$memref `,` $bytes attr-dict `:` type($memref)";
  let hasFolder = 1;
  let hasVerifier = 1;
}

def Tile_DisjointOp : Tile_Op<"disjoint", [Pure]> {
  let summary = "Tests whether two memrefs overlap, on the host";
  let description = [{
    True if the byte ranges that the two memrefs span do not meet. With
    `or_same` it is also true if they have the same address, sizes and strides,
    as the arguments of an update in place do. Launches under an `scf.if` on
    the result rely on it.

    Constraints:

    - (C1) With `or_same`, the memrefs have the same rank and element type.

    ```mlir
    func.func private @is_apart(%a: memref<?xf32>, %b: memref<?xf32>) -> i1 {
      %yes = tile.disjoint %a, %b or_same : memref<?xf32>, memref<?xf32>
      return %yes : i1
    }
    ```
  }];
  let arguments = (ins Tile_MemRef:$lhs, Tile_MemRef:$rhs, UnitAttr:$or_same);
  let results = (outs I1:$result);
  let assemblyFormat = [{
    $lhs `,` $rhs (`or_same` $or_same^)? attr-dict `:` type($lhs) `,` type($rhs)
  }];
  let hasFolder = 1;
  let hasVerifier = 1;
}

#endif // TILE_DIALECT_TILE_IR_LAUNCHOPS_TD
