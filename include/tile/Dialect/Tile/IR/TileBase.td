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

    Passes introduce the layout attribute and the ops `tile.aligned`,
    `tile.barrier`, `tile.convert_layout`, `tile.copy*`, `tile.disjoint`,
    `tile.finish_scan`, `tile.mma*`, `tile.panel_store`, `tile.partial_*`,
    `tile.producer`, `tile.remap`, `tile.ring_*`, `tile.shared_*` and
    `tile.view`. Programs are written with the others.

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

def Tile_Integers : Type<And<[Tile_ScalarOrTile.predicate,
    CPred<"::mlir::getElementTypeOrSelf($_self).isIntOrIndex()">]>,
    "integer or index, or a tile of them">;

def Tile_Mask : Type<And<[Tile_ScalarOrTile.predicate,
    CPred<"::mlir::getElementTypeOrSelf($_self).isInteger(1)">]>,
    "i1 or a tile of i1">;

class Tile_PadMatches<string value> : OptionalTypesMatchWith<
    "pad has the element type", value, "pad",
    "::mlir::getElementTypeOrSelf($_self)">;

def Tile_MaskMatchesValue : OptionalTypesMatchWith<
    "mask has the value's shape and layout", "value", "mask",
    "::mlir::tile::getMaskType($_self)">;

#endif // TILE_DIALECT_TILE_IR_TILEBASE_TD
