//===- TileEnums.td - Kinds and orderings of atomics ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef TILE_DIALECT_TILE_IR_TILEENUMS_TD
#define TILE_DIALECT_TILE_IR_TILEENUMS_TD

include "mlir/IR/EnumAttr.td"

def Tile_AtomicKind : I32EnumAttr<"AtomicKind", "how an atomic updates memory", [
    I32EnumAttrCase<"Add", 0, "add">,
    I32EnumAttrCase<"Mul", 1, "mul">,
    I32EnumAttrCase<"MinSI", 2, "minsi">,
    I32EnumAttrCase<"MinUI", 3, "minui">,
    I32EnumAttrCase<"MaxSI", 4, "maxsi">,
    I32EnumAttrCase<"MaxUI", 5, "maxui">,
    I32EnumAttrCase<"And", 6, "and">,
    I32EnumAttrCase<"Or", 7, "or">,
    I32EnumAttrCase<"Xor", 8, "xor">,
    I32EnumAttrCase<"MinNumF", 9, "minnumf">,
    I32EnumAttrCase<"MaxNumF", 10, "maxnumf">,
    I32EnumAttrCase<"MinimumF", 11, "minimumf">,
    I32EnumAttrCase<"MaximumF", 12, "maximumf">,
    I32EnumAttrCase<"Exchange", 13, "exchange">]> {
  let cppNamespace = "::mlir::tile";
}

def Tile_MemoryOrder : I32EnumAttr<"MemoryOrder", "what an atomic orders", [
    I32EnumAttrCase<"Relaxed", 0, "relaxed">,
    I32EnumAttrCase<"Acquire", 1, "acquire">,
    I32EnumAttrCase<"Release", 2, "release">,
    I32EnumAttrCase<"AcqRel", 3, "acq_rel">]> {
  let cppNamespace = "::mlir::tile";
}

#endif // TILE_DIALECT_TILE_IR_TILEENUMS_TD
