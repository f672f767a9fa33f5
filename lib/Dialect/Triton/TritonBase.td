//===- TritonBase.td - The types and keywords of Triton IR ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef TILE_LIB_DIALECT_TRITON_TRITONBASE_TD
#define TILE_LIB_DIALECT_TRITON_TRITONBASE_TD

include "mlir/IR/AttrTypeBase.td"
include "mlir/IR/EnumAttr.td"
include "mlir/IR/OpBase.td"

def Triton_Dialect : Dialect {
  let name = "tt";
  let cppNamespace = "::mlir::tile::tt";
  let summary = "As much of Triton's dialect as it takes to read its text";
  let useDefaultTypePrinterParser = 1;
  let extraClassDeclaration = [{
    ::mlir::Attribute parseAttribute(::mlir::DialectAsmParser &parser,
                                     ::mlir::Type type) const override;
    std::optional<ParseOpHook>
    getParseOperationHook(::llvm::StringRef name) const override;
  }];
}

def TritonGPU_Dialect : Dialect {
  let name = "ttg";
  let cppNamespace = "::mlir::tile::tt";
  let summary = "Reads `ttg.barrier`, which Triton's front end emits";
  let extraClassDeclaration = [{
    ::mlir::Attribute parseAttribute(::mlir::DialectAsmParser &parser,
                                     ::mlir::Type type) const override;
    std::optional<ParseOpHook>
    getParseOperationHook(::llvm::StringRef name) const override;
  }];
}

def Triton_PointerType : TypeDef<Triton_Dialect, "Pointer"> {
  let mnemonic = "ptr";
  let summary = "pointer to an element, or to a block of them";
  let parameters = (ins "::mlir::Type":$pointee);
  let hasCustomAssemblyFormat = 1;
}

def Triton_DescriptorType : TypeDef<Triton_Dialect, "Descriptor"> {
  let mnemonic = "tensordesc";
  let summary = "tensor descriptor";
  let parameters = (ins "::mlir::RankedTensorType":$block);
  let hasCustomAssemblyFormat = 1;
}

def Triton_Pointers : Type<CPred<"::mlir::tile::tt::isPointers($_self)">,
    "pointer to an element, or tensor of them">;
def Triton_Pointer : Type<
    And<[Triton_Pointers.predicate, Triton_PointerType.predicate]>,
    "pointer to an element", "::mlir::tile::tt::PointerType">;
def Triton_BlockPointer : Type<
    And<[Neg<Triton_Pointers.predicate>, Triton_PointerType.predicate]>,
    "pointer to a block", "::mlir::tile::tt::PointerType">;
def Triton_Address : AnyTypeOf<[Triton_Pointers, Triton_BlockPointer]>;

def Triton_Tensor : StaticShapeTensorOf<[AnyType]>;
def Triton_Integers
    : AnyTypeOf<[AnySignlessInteger, StaticShapeTensorOf<[AnySignlessInteger]>]>;
def Triton_Floats : AnyTypeOf<[AnyFloat, StaticShapeTensorOf<[AnyFloat]>]>;
def Triton_Numbers : AnyTypeOf<[Triton_Integers, Triton_Floats]>;
def Triton_Mask : AnyTypeOf<[I1, StaticShapeTensorOf<[I1]>]>;

// Keywords that stand for consecutive numbers.
class Triton_Enum<string name, int first, list<string> keywords>
    : I32EnumAttr<name, name, !foreach(i, !range(keywords),
          I32EnumAttrCase<!toupper(!substr(keywords[i], 0, 1)) # !substr(keywords[i], 1),
                          !add(first, i), keywords[i]>)> {
  let cppNamespace = "::mlir::tile::tt";
}

def Triton_Axis : Triton_Enum<"Axis", 0, ["x", "y", "z"]>;
def Triton_Cache
    : Triton_Enum<"Cache", 1, ["none", "ca", "cg", "wb", "cs", "wt", "cv"]>;
def Triton_Eviction
    : Triton_Enum<"Eviction", 1, ["evict_normal", "evict_first", "evict_last"]>;
def Triton_Order
    : Triton_Enum<"Order", 1, ["relaxed", "acquire", "release", "acq_rel"]>;
def Triton_Padding : Triton_Enum<"Padding", 1, ["zero", "nan"]>;
def Triton_Precision
    : Triton_Enum<"Precision", 0, ["tf32", "tf32x3", "ieee", "bf16x3", "bf16x6"]>;
def Triton_Propagation : Triton_Enum<"Propagation", 0, ["none", "all"]>;
def Triton_Rounding : Triton_Enum<"Rounding", 0, ["rtz", "rtne"]>;
def Triton_Scope : Triton_Enum<"Scope", 1, ["gpu", "cta", "sys"]>;
def Triton_Update : Triton_Enum<"Update", 1, [
    "and", "or", "xor", "add", "fadd", "max", "min", "umax", "umin", "exch"]>;

#endif // TILE_LIB_DIALECT_TRITON_TRITONBASE_TD
