//===- IPU.td - The IPU machine dialect -----------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef TILE_LIB_DIALECT_IPU_IR_IPU_TD
#define TILE_LIB_DIALECT_IPU_IR_IPU_TD

include "mlir/IR/OpBase.td"
include "mlir/Interfaces/InferTypeOpInterface.td"
include "mlir/Interfaces/SideEffectInterfaces.td"

def IPU_Dialect : Dialect {
  let name = "ipu";
  let cppNamespace = "::mlir::tile::ipu";
  let summary = "The code of one worker of a Graphcore IPU";
  let description = [{
    A kernel passes through two forms.

    In the *word form*, values are SSA and control flow is `scf`. A type names a
    kind of register: `i32` and `i1` are in `$m`; `f32` is any 32 bits in `$a`,
    and vectors of two and four of them are pairs and quads. Integer arithmetic
    is `arith`, and so is `bitcast`, the move between the files. Each `scf.for`
    has at least one trip.

    In the *machine form*, blocks hold instructions on registers, virtual ones
    at first. Until phases are built, `gpu.barrier` may stand between them.
  }];
}

class IPU_Op<string mnemonic, list<Trait> traits = []>
    : Op<IPU_Dialect, mnemonic, traits>;

//===----------------------------------------------------------------------===//
// The word form
//===----------------------------------------------------------------------===//

def IPU_Word : AnyTypeOf<[I32, F32]>;
def IPU_Words
    : AnyTypeOf<[I32, F32, FixedVectorOfRankAndType<[1], [F32]>]>;

def IPU_ComputeOp : IPU_Op<"compute", [Pure]> {
  let summary = "An instruction that writes its first operand from the others";
  let description = [{
    A word where the instruction takes a pair is broadcast. An operand that must
    be an immediate is a constant.

    ```mlir
    %sum = ipu.compute "f32v2add"(%mean, %x) : (f32, vector<2xf32>) -> vector<2xf32>
    ```
  }];
  let arguments = (ins StrAttr:$mnemonic, Variadic<IPU_Words>:$sources);
  let results = (outs IPU_Words:$result);
  let assemblyFormat = [{
    $mnemonic `(` $sources `)` attr-dict `:` functional-type($sources, $result)
  }];
  let hasVerifier = 1;
}

def IPU_FieldOp : IPU_Op<"field", [Pure]> {
  let summary = "A word of the vertex state";
  let description = [{
    The kind is `arena`, `buffer`, `low`, `high` or `program`, and the index a
    parameter of the kernel or an axis of the grid.

    ```mlir
    %width = ipu.field "low" 2 : i32
    ```
  }];
  let arguments = (ins StrAttr:$kind, ConfinedAttr<I32Attr, [IntNonNegative]>:$index);
  let results = (outs IPU_Word:$result);
  let assemblyFormat = "$kind $index attr-dict `:` type($result)";
  let hasVerifier = 1;
}

def IPU_WorkerOp : IPU_Op<"worker", [Pure]> {
  let summary = "The number of this worker, from 0 to 5";
  let results = (outs I32:$result);
  let assemblyFormat = "attr-dict";
}

def IPU_AddressOp : IPU_Op<"address", [Pure]> {
  let summary = "The address of a constant table";
  let arguments = (ins FlatSymbolRefAttr:$table);
  let results = (outs I32:$result);
  let assemblyFormat = "$table attr-dict";
}

def IPU_LoadOp : IPU_Op<"load", [MemoryEffects<[MemRead]>]> {
  let summary = "A load at a byte offset from the arena";
  let description = [{
    With `step`, the second result is the offset plus that many times the size
    of the access.

    ```mlir
    %x, %next = ipu.load "ld64" %offset step %c6 : vector<2xf32>, i32
    ```
  }];
  let arguments = (ins StrAttr:$mnemonic, I32:$offset, Optional<I32>:$step);
  let results = (outs IPU_Words:$value, Optional<I32>:$next);
  let assemblyFormat = [{
    $mnemonic $offset (`step` $step^)? attr-dict `:` type($value)
    (`,` type($next)^)?
  }];
  let hasVerifier = 1;
}

def IPU_StoreOp : IPU_Op<"store", [MemoryEffects<[MemWrite]>]> {
  let summary = "A store of a word or a pair, at a byte offset from the arena";
  let description = [{
    `step` is as for `ipu.load`.

    ```mlir
    ipu.store %y, %offset : vector<2xf32>
    ```
  }];
  let arguments = (ins IPU_Words:$value, I32:$offset, Optional<I32>:$step);
  let results = (outs Optional<I32>:$next);
  let assemblyFormat = [{
    $value `,` $offset (`step` $step^)? attr-dict `:` type($value)
    (`,` type($next)^)?
  }];
  let hasVerifier = 1;
}

//===----------------------------------------------------------------------===//
// The machine form
//===----------------------------------------------------------------------===//

def IPU_IssueProp : Property<"::mlir::tile::ipu::Issue", "assembly text",
                             "const ::mlir::tile::ipu::Issue &"> {
  let hashProperty = "::llvm::hash_value($_storage.str())";
  let readFromMlirBytecode = readMlirBytecodeUsingConvertFromAttribute;
  let writeToMlirBytecode = writeMlirBytecodeWithConvertToAttribute;
}

def IPU_IssueOp : IPU_Op<"issue"> {
  let summary = "An instruction, or a bundle of two";
  let description = [{
    ```mlir
    ipu.issue "f32v2add %a3[0:1], %a1:B, %a2[0:1]"
    ipu.issue "ld64step $a4:5, $m0, $m1+=, 6; f16v4add $a0:1, $a0:1, $a4:5"
    ```
  }];
  let arguments = (ins IPU_IssueProp:$issue);
  let assemblyFormat = "custom<Issue>($issue) attr-dict";
  let hasVerifier = 1;
}

def IPU_BranchOp : IPU_Op<"branch", [Terminator]> {
  let summary = "An instruction that ends a block, perhaps in a bundle";
  let description = [{
    A conditional branch has two successors: `^`, and where it falls through.
    Those of `rpt` are its body and what follows; the emitter fills in the size.
    An exit that ends a phase leads to the next one.

    ```mlir
    ipu.branch "brz %m4, ^" [^bb2, ^bb1]
    ```
  }];
  let arguments = (ins IPU_IssueProp:$issue);
  let successors = (successor VariadicSuccessor<AnySuccessor>:$targets);
  let assemblyFormat = "custom<Issue>($issue) ` ` `[` $targets `]` attr-dict";
  let hasVerifier = 1;
}

def IPU_RepeatEndOp : IPU_Op<"repeat_end", [Terminator]> {
  let summary = "Ends the body of an `rpt`; it is no instruction";
  let successors = (successor AnySuccessor:$body, AnySuccessor:$exit);
  let assemblyFormat = "$body `,` $exit attr-dict";
  let hasVerifier = 1;
}

#endif // TILE_LIB_DIALECT_IPU_IR_IPU_TD
