//===- TileBase.td - The dialect and its type constraints -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef TILE_DIALECT_TILE_IR_TILEBASE_TD
#define TILE_DIALECT_TILE_IR_TILEBASE_TD

include "mlir/IR/OpBase.td"

def Tile_Dialect : Dialect {
  let name = "tile";
  let cppNamespace = "::mlir::tile";
  let summary = "Memory-safe programs on tiles of any size";
  let description = [{
    A tile is a static `tensor` that lives inside a `tile.launch`. Tiles use
    upstream `arith`, `math` and `scf`; this dialect moves them to and from
    memory and changes their shape. [The language](language.md) gives the rules
    that all ops share.

    Programs are written with `tile.launch`, `tile.load`, `tile.store`,
    `tile.iota`, `tile.broadcast` and `tile.reduce`. Passes introduce the other
    ops, and the layout attribute.

    Each op numbers its constraints (C1, C2, ...); its verifier and its tests
    use the same numbers.
  }];
  let dependentDialects = ["::mlir::arith::ArithDialect"];
  let useDefaultAttributePrinterParser = 1;
  let hasConstantMaterializer = 1;
  let extraClassDeclaration = [{
    void registerAttributes();
  }];
}

class Tile_Op<string mnemonic, list<Trait> traits = []>
    : Op<Tile_Dialect, mnemonic, traits>;

def Tile_Scalar : Type<CPred<"::mlir::tile::isScalarType($_self)">,
    "i1, i8, i16, i32, i64, index, f16, bf16, f32 or f64">;

def Tile_Tile : Type<CPred<"::mlir::tile::isTileType($_self)">,
    "tile (a static, non-empty tensor of rank 1 or more of scalars)",
    "::mlir::RankedTensorType">;

def Tile_ScalarOrTile : AnyTypeOf<[Tile_Scalar, Tile_Tile]>;

def Tile_MemRef : Type<CPred<"::mlir::tile::isBufferType($_self)">,
    "strided memref of scalars", "::mlir::MemRefType">;

#endif // TILE_DIALECT_TILE_IR_TILEBASE_TD
