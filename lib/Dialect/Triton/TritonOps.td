//===- TritonOps.td - The ops of Triton IR --------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef TILE_LIB_DIALECT_TRITON_TRITONOPS_TD
#define TILE_LIB_DIALECT_TRITON_TRITONOPS_TD

// These definitions fix only the syntax, and the constraints on which the
// conversion to tile IR relies. Triton defines the meaning.

include "Dialect/Triton/TritonBase.td"
include "mlir/IR/SymbolInterfaces.td"
include "mlir/Interfaces/ControlFlowInterfaces.td"
include "mlir/Interfaces/FunctionInterfaces.td"
include "mlir/Interfaces/InferTypeOpInterface.td"
include "mlir/Interfaces/SideEffectInterfaces.td"

class Triton_Op<string mnemonic, list<Trait> traits = []>
    : Op<Triton_Dialect, mnemonic, traits>;

//===----------------------------------------------------------------------===//
// Functions and programs
//===----------------------------------------------------------------------===//

def Triton_FuncOp : Triton_Op<"func", [
    FunctionOpInterface, IsolatedFromAbove, HasParent<"::mlir::ModuleOp">]> {
  let arguments = (ins SymbolNameAttr:$sym_name,
                       TypeAttrOf<FunctionType>:$function_type,
                       OptionalAttr<StrAttr>:$sym_visibility,
                       OptionalAttr<DictArrayAttr>:$arg_attrs,
                       OptionalAttr<DictArrayAttr>:$res_attrs);
  let regions = (region AnyRegion:$body);
  let extraClassDeclaration = [{
    ::mlir::Region *getCallableRegion() { return &getBody(); }
    ::llvm::ArrayRef<::mlir::Type> getArgumentTypes() {
      return getFunctionType().getInputs();
    }
    ::llvm::ArrayRef<::mlir::Type> getResultTypes() {
      return getFunctionType().getResults();
    }
  }];
  let hasCustomAssemblyFormat = 1;
}

def Triton_CallOp
    : Triton_Op<"call", [DeclareOpInterfaceMethods<SymbolUserOpInterface>]> {
  let arguments = (ins FlatSymbolRefAttr:$callee, Variadic<AnyType>:$inputs);
  let results = (outs Variadic<AnyType>:$outputs);
  let assemblyFormat = [{
    $callee `(` $inputs `)` attr-dict `:` functional-type($inputs, $outputs)
  }];
}

class Triton_TerminatorOp<string mnemonic, string parent>
    : Triton_Op<mnemonic, [Pure, Terminator, ReturnLike, HasParent<parent>]> {
  let arguments = (ins Variadic<AnyType>:$values);
  let assemblyFormat = "attr-dict ($values^ `:` type($values))?";
}

def Triton_ReturnOp : Triton_TerminatorOp<"return", "FuncOp"> {
  let hasVerifier = 1;
}

class Triton_GridOp<string mnemonic> : Triton_Op<mnemonic, [Pure]> {
  let arguments = (ins Triton_Axis:$axis);
  let results = (outs I32:$result);
  let assemblyFormat = "$axis attr-dict `:` type($result)";
}

def Triton_ProgramIdOp : Triton_GridOp<"get_program_id">;
def Triton_NumProgramsOp : Triton_GridOp<"get_num_programs">;

def Triton_AssertOp : Triton_Op<"assert"> {
  let arguments = (ins Triton_Mask:$condition, StrAttr:$message);
  let assemblyFormat = "$condition `,` $message attr-dict `:` type($condition)";
}

def Triton_PrintOp : Triton_Op<"print"> {
  let arguments = (ins StrAttr:$prefix, Variadic<Triton_Numbers>:$values,
                       DefaultValuedAttr<DenseI32ArrayAttr, "{}">:$isSigned);
  let assemblyFormat = "$prefix attr-dict (`:` $values^ `:` type($values))?";
}

def Triton_WaitForGridOp : Triton_Op<"grid_dependency_wait"> {
  let assemblyFormat = "attr-dict";
}

def Triton_LaunchDependentsOp : Triton_Op<"grid_dependency_launch_dependents"> {
  let assemblyFormat = "attr-dict";
}

//===----------------------------------------------------------------------===//
// Shapes
//===----------------------------------------------------------------------===//

def Triton_MakeRangeOp : Triton_Op<"make_range", [Pure]> {
  let arguments = (ins I32Attr:$start, I32Attr:$end);
  let results = (outs StaticShapeTensorOf<[I32]>:$result);
  let assemblyFormat = "attr-dict `:` type($result)";
  let hasVerifier = 1;
}

class Triton_ShapeOp<string mnemonic>
    : Triton_Op<mnemonic, [Pure, SameOperandsAndResultElementType]> {
  let arguments = (ins Triton_Tensor:$source);
  let results = (outs Triton_Tensor:$result);
  let assemblyFormat = "$source attr-dict `:` type($source) `->` type($result)";
}

def Triton_SplatOp : Triton_ShapeOp<"splat"> {
  let arguments = (ins AnyTypeOf<[AnyInteger, AnyFloat, Triton_Pointer]>:$source);
}

def Triton_UnsplatOp : Triton_Op<"unsplat", [Pure,
    TypesMatchWith<"gives an element", "source", "result",
                   "::mlir::getElementTypeOrSelf($_self)">]> {
  let arguments = (ins Triton_Tensor:$source);
  let results = (outs AnyType:$result);
  let assemblyFormat = "$source attr-dict `:` type($source)";
  let hasVerifier = 1;
}

def Triton_BroadcastOp : Triton_ShapeOp<"broadcast"> {
  let hasVerifier = 1;
}

def Triton_ExpandDimsOp : Triton_ShapeOp<"expand_dims"> {
  let arguments = (ins Triton_Tensor:$source, I32Attr:$axis);
  let hasVerifier = 1;
}

def Triton_ReshapeOp : Triton_ShapeOp<"reshape"> {
  let arguments = (ins Triton_Tensor:$source, UnitAttr:$allow_reorder,
                       UnitAttr:$efficient_layout);
  let assemblyFormat = [{
    $source (`allow_reorder` $allow_reorder^)?
    (`efficient_layout` $efficient_layout^)? attr-dict
    `:` type($source) `->` type($result)
  }];
  let hasVerifier = 1;
}

def Triton_TransOp : Triton_ShapeOp<"trans"> {
  let arguments = (ins Triton_Tensor:$source, DenseI32ArrayAttr:$order);
  let hasVerifier = 1;
}

class Triton_PairOp<string mnemonic> : Triton_Op<mnemonic, [
    Pure, SameTypeOperands, SameOperandsAndResultElementType]> {
  let arguments = (ins Triton_Tensor:$lhs, Triton_Tensor:$rhs);
  let results = (outs Triton_Tensor:$result);
  let assemblyFormat = "$lhs `,` $rhs attr-dict `:` type($lhs) `->` type($result)";
  let hasVerifier = 1;
}

def Triton_CatOp : Triton_PairOp<"cat">;
def Triton_JoinOp : Triton_PairOp<"join">;

def Triton_SplitOp : Triton_Op<"split", [
    Pure, AllTypesMatch<["lhs", "rhs"]>, SameOperandsAndResultElementType]> {
  let arguments = (ins Triton_Tensor:$source);
  let results = (outs Triton_Tensor:$lhs, Triton_Tensor:$rhs);
  let assemblyFormat = "$source attr-dict `:` type($source) `->` type($lhs)";
  let hasVerifier = 1;
}

//===----------------------------------------------------------------------===//
// Arithmetic
//===----------------------------------------------------------------------===//

class Triton_CastOp<string mnemonic, Type from, Type to>
    : Triton_Op<mnemonic, [Pure, SameOperandsAndResultShape]> {
  let arguments = (ins from:$source);
  let results = (outs to:$result);
  let assemblyFormat = "$source attr-dict `:` type($source) `->` type($result)";
}

def Triton_Value : AnyTypeOf<[Triton_Numbers, Triton_Pointers]>;

def Triton_BitcastOp : Triton_CastOp<"bitcast", Triton_Value, Triton_Value> {
  let hasVerifier = 1;
}

def Triton_FpToFpOp : Triton_CastOp<"fp_to_fp", Triton_Floats, Triton_Floats> {
  let arguments = (ins Triton_Floats:$source,
                       OptionalAttr<Triton_Rounding>:$rounding);
  let assemblyFormat = [{
    $source attr-dict (`,` `rounding` `=` $rounding^)?
    `:` type($source) `->` type($result)
  }];
}

class Triton_BinaryOp<string mnemonic, Type type>
    : Triton_Op<mnemonic, [Pure, SameOperandsAndResultType]> {
  let arguments = (ins type:$lhs, type:$rhs);
  let results = (outs type:$result);
  let assemblyFormat = "$lhs `,` $rhs attr-dict `:` type($result)";
}

def Triton_ApproxDivOp : Triton_BinaryOp<"approx_divf", Triton_Floats>;
def Triton_PreciseDivOp : Triton_BinaryOp<"precise_divf", Triton_Floats>;
def Triton_MulHighOp : Triton_BinaryOp<"mulhiui", Triton_Integers>;

def Triton_PreciseSqrtOp
    : Triton_Op<"precise_sqrt", [Pure, SameOperandsAndResultType]> {
  let arguments = (ins Triton_Floats:$source);
  let results = (outs Triton_Floats:$result);
  let assemblyFormat = "$source attr-dict `:` type($result)";
}

def Triton_ClampOp : Triton_Op<"clampf", [Pure, SameOperandsAndResultType]> {
  let arguments = (ins Triton_Floats:$source, Triton_Floats:$min,
                       Triton_Floats:$max, Triton_Propagation:$propagateNan);
  let results = (outs Triton_Floats:$result);
  let assemblyFormat = [{
    $source `,` $min `,` $max `,` `propagateNan` `=` $propagateNan attr-dict
    `:` type($result)
  }];
}

def Triton_ExternOp
    : Triton_Op<"extern_elementwise", [SameOperandsAndResultShape]> {
  let arguments = (ins Variadic<Triton_Numbers>:$inputs, StrAttr:$symbol);
  let results = (outs Triton_Numbers:$result);
  let assemblyFormat = "$inputs attr-dict `:` functional-type($inputs, $result)";
}

def Triton_DotOp : Triton_Op<"dot", [Pure, AllTypesMatch<["acc", "result"]>]> {
  let arguments = (ins Triton_Numbers:$lhs, Triton_Numbers:$rhs,
                       Triton_Numbers:$acc,
                       OptionalAttr<Triton_Precision>:$inputPrecision);
  let results = (outs Triton_Numbers:$result);
  let assemblyFormat = [{
    $lhs `,` $rhs `,` $acc (`,` `inputPrecision` `=` $inputPrecision^)? attr-dict
    `:` type($lhs) `*` type($rhs) `->` type($result)
  }];
  let hasVerifier = 1;
}

//===----------------------------------------------------------------------===//
// Ops on whole tensors
//===----------------------------------------------------------------------===//

def Triton_NumberTensor : StaticShapeTensorOf<[AnySignlessInteger, AnyFloat]>;
def Triton_IntegerTensor : StaticShapeTensorOf<[AnySignlessInteger]>;

class Triton_RegionOp<string mnemonic, dag attributes>
    : Triton_Op<mnemonic, [RecursiveMemoryEffects, SameOperandsShape]> {
  let arguments = !con((ins Variadic<Triton_NumberTensor>:$sources), attributes);
  let results = (outs Variadic<Triton_Numbers>:$outputs);
  let regions = (region MinSizedRegion<1>:$body);
  let hasRegionVerifier = 1;
}

def Triton_ReduceOp : Triton_RegionOp<"reduce", (ins I32Attr:$axis)>;
def Triton_ScanOp : Triton_RegionOp<"scan", (ins I32Attr:$axis, BoolAttr:$reverse)>;
def Triton_MapOp : Triton_RegionOp<"map_elementwise", (ins I32Attr:$pack)>;

def Triton_ReduceReturnOp : Triton_TerminatorOp<"reduce.return", "ReduceOp">;
def Triton_ScanReturnOp : Triton_TerminatorOp<"scan.return", "ScanOp">;
def Triton_MapReturnOp : Triton_TerminatorOp<"map_elementwise.return", "MapOp">;

class Triton_MaskOf<string value> : OptionalTypesMatchWith<
    "the mask has the shape of the access", value, "mask",
    "::mlir::tile::getMaskType($_self)">;

def Triton_HistogramOp : Triton_Op<"histogram", [Pure, Triton_MaskOf<"source">]> {
  let arguments = (ins 1DTensorOf<[AnySignlessInteger]>:$source,
                       Optional<Triton_Mask>:$mask);
  let results = (outs 1DTensorOf<[I32]>:$result);
  let assemblyFormat = [{
    $source (`,` $mask^)? attr-dict `:` type($source) `->` type($result)
  }];
}

def Triton_GatherOp : Triton_Op<"gather", [Pure,
    AllElementTypesMatch<["source", "result"]>,
    AllShapesMatch<["indices", "result"]>, AllRanksMatch<["source", "result"]>]> {
  let arguments = (ins Triton_NumberTensor:$source,
                       Triton_IntegerTensor:$indices, I32Attr:$axis);
  let results = (outs Triton_NumberTensor:$result);
  let assemblyFormat = [{
    $source `[` $indices `]` attr-dict `:` functional-type(operands, results)
  }];
  let hasVerifier = 1;
}

//===----------------------------------------------------------------------===//
// Memory
//===----------------------------------------------------------------------===//

def Triton_AddPtrOp : Triton_Op<"addptr", [
    Pure, SameOperandsAndResultShape, AllTypesMatch<["pointer", "result"]>]> {
  let arguments = (ins Triton_Pointers:$pointer, Triton_Integers:$offset);
  let results = (outs Triton_Pointers:$result);
  let assemblyFormat = [{
    $pointer `,` $offset attr-dict `:` type($result) `,` type($offset)
  }];
}

defvar pointeeOfSelf = "::mlir::tile::tt::getPointeeType($_self)";

class Triton_Pointee<string name> : TypesMatchWith<
    name # " has the type that is pointed to", "pointer", name, pointeeOfSelf>;

def Triton_MaskOfPointer : OptionalTypesMatchWith<
    "the mask has the shape of the access", "pointer", "mask",
    !strconcat("::mlir::tile::getMaskType(", pointeeOfSelf, ")")>;

// Hints for caches, which are read and then ignored.
defvar cacheHints = (ins OptionalAttr<Triton_Cache>:$cache,
                         OptionalAttr<Triton_Eviction>:$evict);
class Triton_FormatWithHints<string operands, string types> {
  string text = !strconcat(operands,
      " oilist(`cacheModifier` `=` $cache | `evictionPolicy` `=` $evict)",
      " attr-dict `:` ", types);
}

def Triton_LoadOp : Triton_Op<"load", [
    AttrSizedOperandSegments, Triton_Pointee<"result">, Triton_MaskOfPointer,
    OptionalTypesMatchWith<"other has the type that is pointed to", "pointer",
                           "other", pointeeOfSelf>]> {
  let arguments = !con(
      (ins Triton_Address:$pointer, Optional<Triton_Mask>:$mask,
           Optional<AnyType>:$other,
           DefaultValuedOptionalAttr<DenseI32ArrayAttr, "{}">:$boundaryCheck,
           OptionalAttr<Triton_Padding>:$padding,
           DefaultValuedOptionalAttr<BoolAttr, "false">:$isVolatile),
      cacheHints);
  let results = (outs Triton_Numbers:$result);
  let assemblyFormat = Triton_FormatWithHints<
      "$pointer (`,` $mask^)? (`,` $other^)?", "qualified(type($pointer))">.text;
  let hasVerifier = 1;
}

def Triton_StoreOp : Triton_Op<"store", [
    Triton_Pointee<"value">, Triton_MaskOfPointer]> {
  let arguments = !con(
      (ins Triton_Address:$pointer, Triton_Numbers:$value,
           Optional<Triton_Mask>:$mask,
           DefaultValuedOptionalAttr<DenseI32ArrayAttr, "{}">:$boundaryCheck),
      cacheHints);
  let assemblyFormat = Triton_FormatWithHints<
      "$pointer `,` $value (`,` $mask^)?", "qualified(type($pointer))">.text;
  let hasVerifier = 1;
}

class Triton_AtomicOp<string mnemonic, dag operands, list<Trait> traits>
    : Triton_Op<mnemonic, traits> {
  let arguments = !con((ins Triton_Pointers:$pointer), operands,
                       (ins Triton_Order:$sem, Triton_Scope:$scope));
}

def Triton_AtomicRMWOp : Triton_AtomicOp<"atomic_rmw",
    (ins Triton_Numbers:$value, Optional<Triton_Mask>:$mask,
         Triton_Update:$atomic_rmw_op),
    [Triton_Pointee<"value">, Triton_Pointee<"result">, Triton_MaskOfPointer]> {
  let results = (outs Triton_Numbers:$result);
  let assemblyFormat = [{
    $atomic_rmw_op `,` $sem `,` $scope `,` $pointer `,` $value (`,` $mask^)?
    attr-dict `:` functional-type(operands, $result)
  }];
}

def Triton_AtomicCASOp : Triton_AtomicOp<"atomic_cas",
    (ins Triton_Numbers:$expected, Triton_Numbers:$value),
    [Triton_Pointee<"expected">, Triton_Pointee<"value">,
     Triton_Pointee<"result">]> {
  let results = (outs Triton_Numbers:$result);
  let assemblyFormat = [{
    $sem `,` $scope `,` $pointer `,` $expected `,` $value
    attr-dict `:` functional-type(operands, $result)
  }];
}

def Triton_AtomicLoadOp : Triton_AtomicOp<"atomic_load",
    (ins Optional<Triton_Mask>:$mask),
    [Triton_Pointee<"result">, Triton_MaskOfPointer]> {
  let results = (outs Triton_Numbers:$result);
  let assemblyFormat = [{
    $sem `,` $scope `,` $pointer (`,` $mask^)?
    attr-dict `:` functional-type(operands, $result)
  }];
}

def Triton_AtomicStoreOp : Triton_AtomicOp<"atomic_store",
    (ins Triton_Numbers:$value, Optional<Triton_Mask>:$mask),
    [Triton_Pointee<"value">, Triton_MaskOfPointer]> {
  let assemblyFormat = [{
    $sem `,` $scope `,` $pointer `,` $value (`,` $mask^)?
    attr-dict `:` type($pointer)
  }];
}

//===----------------------------------------------------------------------===//
// Block pointers and tensor descriptors
//===----------------------------------------------------------------------===//

def Triton_MakeBlockPointerOp : Triton_Op<"make_tensor_ptr", [
    Pure, SameVariadicOperandSize,
    TypesMatchWith<"the base points to the block's elements", "result", "base",
                   "::mlir::tile::tt::getBaseType($_self)">]> {
  let arguments = (ins Triton_Pointer:$base, Variadic<I64>:$shape,
                       Variadic<I64>:$strides, Variadic<I32>:$offsets);
  let results = (outs Triton_BlockPointer:$result);
  let assemblyFormat = [{
    $base `,` ` ` `[` $shape `]` `,` ` ` `[` $strides `]` `,` ` ` `[` $offsets `]`
    attr-dict `:` type($result)
  }];
  let hasVerifier = 1;
}

def Triton_AdvanceOp : Triton_Op<"advance", [
    Pure, AllTypesMatch<["pointer", "result"]>]> {
  let arguments = (ins Triton_BlockPointer:$pointer, Variadic<I32>:$offsets);
  let results = (outs Triton_BlockPointer:$result);
  let assemblyFormat = "$pointer `,` ` ` `[` $offsets `]` attr-dict `:` type($result)";
  let hasVerifier = 1;
}

def Triton_MakeDescriptorOp : Triton_Op<"make_tensor_descriptor", [
    Pure, SameVariadicOperandSize]> {
  let arguments = (ins Triton_Pointer:$base, Variadic<I32>:$shape,
                       Variadic<I64>:$strides,
                       OptionalAttr<Triton_Padding>:$padding);
  let results = (outs Triton_DescriptorType:$result);
  let assemblyFormat = [{
    $base `,` ` ` `[` $shape `]` `,` ` ` `[` $strides `]` attr-dict
    `:` type($base) `,` type($result)
  }];
  let hasVerifier = 1;
}

def Triton_DescriptorLoadOp : Triton_Op<"descriptor_load"> {
  let arguments = !con(
      (ins Triton_DescriptorType:$descriptor, Variadic<I32>:$offsets),
      cacheHints);
  let results = (outs Triton_NumberTensor:$result);
  let assemblyFormat = Triton_FormatWithHints<"$descriptor `[` $offsets `]`",
      "qualified(type($descriptor)) `->` type($result)">.text;
  let hasVerifier = 1;
}

def Triton_DescriptorStoreOp : Triton_Op<"descriptor_store"> {
  let arguments = (ins Triton_DescriptorType:$descriptor,
                       Triton_NumberTensor:$value, Variadic<I32>:$offsets);
  let assemblyFormat = [{
    $descriptor `[` $offsets `]` `,` $value attr-dict
    `:` qualified(type($descriptor)) `,` type($value)
  }];
  let hasVerifier = 1;
}

def Triton_DescriptorReduceOp : Triton_Op<"descriptor_reduce"> {
  let arguments = (ins Triton_Update:$update, Triton_DescriptorType:$descriptor,
                       Triton_NumberTensor:$value, Variadic<I32>:$offsets);
  let assemblyFormat = [{
    $update `,` $descriptor `[` $offsets `]` `,` $value attr-dict
    `:` qualified(type($descriptor)) `,` type($value)
  }];
  let hasVerifier = 1;
}

def Triton_DescriptorGatherOp : Triton_Op<"descriptor_gather"> {
  let arguments = (ins Triton_DescriptorType:$descriptor,
                       Triton_IntegerTensor:$rows, I32:$column);
  let results = (outs Triton_NumberTensor:$result);
  let assemblyFormat = [{
    $descriptor `[` $rows `,` $column `]` attr-dict
    `:` functional-type(operands, results)
  }];
  let hasVerifier = 1;
}

def Triton_DescriptorScatterOp : Triton_Op<"descriptor_scatter"> {
  let arguments = (ins Triton_DescriptorType:$descriptor,
                       Triton_IntegerTensor:$rows, I32:$column,
                       Triton_NumberTensor:$value);
  let assemblyFormat = [{
    $descriptor `[` $rows `,` $column `]` `,` $value attr-dict `:` type(operands)
  }];
  let hasVerifier = 1;
}

#endif // TILE_LIB_DIALECT_TRITON_TRITONOPS_TD
