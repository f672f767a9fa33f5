//===- IndexedOps.td - Gathers, scatters and atomics ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef TILE_DIALECT_TILE_IR_INDEXEDOPS_TD
#define TILE_DIALECT_TILE_IR_INDEXEDOPS_TD

include "mlir/Interfaces/SideEffectInterfaces.td"
include "tile/Dialect/Tile/IR/TileBase.td"
include "tile/Dialect/Tile/IR/TileEnums.td"
include "tile/Dialect/Tile/IR/TileInterfaces.td"

def Tile_Ordering
    : DefaultValuedAttr<Tile_MemoryOrder, "::mlir::tile::MemoryOrder::Relaxed">;

class Tile_IndexedOp<string mnemonic, list<Trait> traits = []>
    : Tile_Op<mnemonic, traits # [
        AttrSizedOperandSegments, Tile_IndexedAccessOpInterface,
        Tile_MaskMatchesValue]> {
  let hasVerifier = 1;
}

def Tile_GatherOp : Tile_IndexedOp<"gather", [Tile_PadMatches<"value">]> {
  let summary = "Reads each element from a place of its own";
  let description = [{
    Reads, for each element of the result, the element of the memref that the
    indices name at that position. Indices are signed; a scalar index serves all
    positions. Where `mask` is false, or an index lies outside its dimension,
    the element is `pad`, or zero without one.

    Passes add `width`: that many neighbouring registers can move as one aligned
    access.

    Constraints:

    - (C1) There is one index for each dimension of the memref.
    - (C2) The value has the memref's element type.
    - (C3) An index is a scalar, or has the value's shape and layout.
    - (C4) `width` is constrained as on `tile.load`.

    ```mlir
    func.func private @pick(%m: memref<?x?xf32>, %rows: tensor<128xi32>, %column: index,
                            %wanted: tensor<128xi1>, %pad: f32) {
      %g = tile.gather %m[%rows, %column] mask %wanted pad %pad
          : memref<?x?xf32>[tensor<128xi32>, index] -> tensor<128xf32>
      return
    }
    ```
  }];
  let arguments = (ins Arg<Tile_MemRef, "", [MemRead]>:$memref,
                       Variadic<Tile_Integers>:$indices,
                       Optional<Tile_Mask>:$mask,
                       Optional<Tile_Scalar>:$pad,
                       DefaultValuedOptionalAttr<I64Attr, "1">:$width);
  let results = (outs Tile_ScalarOrTile:$value);
  let assemblyFormat = [{
    $memref `[` $indices `]` (`mask` $mask^)? (`pad` $pad^)? attr-dict
    `:` type($memref) `` custom<IndexTypes>(type($indices)) `->` type($value)
  }];
  let hasFolder = 1;
}

def Tile_ScatterOp : Tile_IndexedOp<"scatter"> {
  let summary = "Writes each element to a place of its own";
  let description = [{
    Writes each element where `tile.gather` would read it. Elements that are
    masked off or out of bounds are not written. Of several that name one place,
    one is kept. The constraints are those of `tile.gather`.

    ```mlir
    func.func private @place(%t: tensor<128xf32>, %m: memref<?xf32>, %at: tensor<128xi32>) {
      tile.scatter %t, %m[%at] : tensor<128xf32>, memref<?xf32>[tensor<128xi32>]
      return
    }
    ```
  }];
  let arguments = (ins Tile_ScalarOrTile:$value,
                       Arg<Tile_MemRef, "", [MemWrite]>:$memref,
                       Variadic<Tile_Integers>:$indices,
                       Optional<Tile_Mask>:$mask,
                       DefaultValuedOptionalAttr<I64Attr, "1">:$width);
  let assemblyFormat = [{
    $value `,` $memref `[` $indices `]` (`mask` $mask^)? attr-dict
    `:` type($value) `,` type($memref) `` custom<IndexTypes>(type($indices))
  }];
}

def Tile_AtomicOp : Tile_IndexedOp<"atomic", [AllTypesMatch<["value", "old"]>]> {
  let summary = "Combines each element into memory, indivisibly";
  let description = [{
    Combines each element with the one that `tile.gather` would read, stores the
    outcome there and returns what was there before. Elements that name one
    place all apply, in any order. One that is masked off or out of bounds does
    nothing and returns zero.

    The kinds are those of `tile.reduce`, and `exchange`, which stores the value
    as it is. The scope is the device. The ordering is `relaxed`, or `acquire`,
    `release` or `acq_rel`, which cover all accesses of the program.

    Constraints:

    - (C1) to (C3) are those of `tile.gather`.
    - (C4) The elements are not `i1`.
    - (C5) The kind suits the element type.

    ```mlir
    func.func private @count(%ones: tensor<128xi32>, %counts: memref<?xi32>,
                             %bins: tensor<128xi32>, %one: i32, %done: memref<i32>) {
      %old = tile.atomic add %ones, %counts[%bins] : tensor<128xi32>, memref<?xi32>[tensor<128xi32>]
      %ticket = tile.atomic add acq_rel %one, %done[] : i32, memref<i32>[]
      return
    }
    ```
  }];
  let arguments = (ins
    Tile_AtomicKind:$kind,
    Tile_Ordering:$ordering,
    Tile_ScalarOrTile:$value,
    Arg<Tile_MemRef, "", [MemRead, MemWrite]>:$memref,
    Variadic<Tile_Integers>:$indices,
    Optional<Tile_Mask>:$mask);
  let results = (outs Tile_ScalarOrTile:$old);
  let assemblyFormat = [{
    $kind ($ordering^)? $value `,` $memref `[` $indices `]` (`mask` $mask^)?
    attr-dict
    `:` type($value) `,` type($memref) `` custom<IndexTypes>(type($indices))
  }];
  let extraClassDeclaration = [{
    /// The kind as a reduction names it; none for `exchange`.
    std::optional<::mlir::vector::CombiningKind> getCombiningKind();
  }];
}

def Tile_AtomicCASOp : Tile_IndexedOp<"atomic_cas", [
    AllTypesMatch<["value", "expected", "old"]>]> {
  let summary = "Replaces each element in memory if it is the one expected";
  let description = [{
    As `tile.atomic exchange`, but stores only where memory holds the same bits
    as `expected`. So a NaN can match, and the two zeros differ. The constraints
    are those of `tile.atomic`.

    ```mlir
    func.func private @claim(%free: i32, %mine: i32, %owners: memref<?xi32>, %i: index) {
      %owner = tile.atomic_cas acquire %free, %mine, %owners[%i] : i32, memref<?xi32>[index]
      return
    }
    ```
  }];
  let arguments = (ins
    Tile_Ordering:$ordering,
    Tile_ScalarOrTile:$expected,
    Tile_ScalarOrTile:$value,
    Arg<Tile_MemRef, "", [MemRead, MemWrite]>:$memref,
    Variadic<Tile_Integers>:$indices,
    Optional<Tile_Mask>:$mask);
  let results = (outs Tile_ScalarOrTile:$old);
  let assemblyFormat = [{
    ($ordering^)? $expected `,` $value `,` $memref `[` $indices `]`
    (`mask` $mask^)? attr-dict
    `:` type($value) `,` type($memref) `` custom<IndexTypes>(type($indices))
  }];
}

#endif // TILE_DIALECT_TILE_IR_INDEXEDOPS_TD
