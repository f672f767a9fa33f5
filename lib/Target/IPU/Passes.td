//===- Passes.td - Passes for the IPU -------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef TILE_LIB_TARGET_IPU_PASSES_TD
#define TILE_LIB_TARGET_IPU_PASSES_TD

include "mlir/Pass/PassBase.td"

class KernelPass<string name> : Pass<name, "::mlir::gpu::GPUFuncOp">;

def IPUMergeParameters : Pass<"ipu-merge-parameters", "::mlir::ModuleOp"> {
  let summary = "Use one of each set of equal parameters";
  let description = [{
    Of parameters that the host has proven equal, such as the sizes of two
    buffers, only the first stays in use.
  }];
  let options = [
    Option<"chip", "chip", "std::string", [{"ipu2"}], "The target chip">
  ];
}

def IPUSplitLoops : KernelPass<"ipu-split-loops"> {
  let summary = "Turn the guards in innermost loops into their bounds";
  let description = [{
    A loop over a tile of several dimensions becomes a nest. An innermost loop
    then becomes up to three: the trips in which every guard holds, which need
    no branch; those in which some do; and those in which none does.
  }];
}

def IPUTakeTurns : KernelPass<"ipu-take-turns"> {
  let summary = "Let one worker at a time store where several might meet";
  let description = [{
    The machine has no atomics and stores only whole words. So atomics,
    unordered stores and stores of part of a word run between barriers that
    admit one worker after another. Atomics then become a load and a store.
  }];
}

def IPUWords : KernelPass<"ipu-words"> {
  let summary = "Lower the GPU-dialect form to ops on machine words";
  let description = [{
    Splits vectors into words and pairs, 64-bit integers into two words, and
    computes bf16 in f32. Division and missing math are expanded. Shared memory
    and private arrays get places in scratch, unless they fit registers.
  }];
  let dependentDialects = [
    "::mlir::math::MathDialect", "::mlir::scf::SCFDialect",
    "::mlir::tile::ipu::IPUDialect", "::mlir::vector::VectorDialect"
  ];
}

def IPUOptimizeWords : KernelPass<"ipu-optimize-words"> {
  let summary = "Make offsets step, and order ops to need few registers";
}

def IPUSelect : KernelPass<"ipu-select"> {
  let summary = "Select instructions on virtual registers";
  let dependentDialects = ["::mlir::tile::ipu::IPUDialect"];
}

def IPUCoalesce : KernelPass<"ipu-coalesce"> {
  let summary = "Remove dead instructions and needless copies";
}

def IPUPipelineLoops : KernelPass<"ipu-pipeline-loops"> {
  let summary = "Turn loops of one block into software-pipelined `rpt` loops";
}

def IPUAllocateRegisters : KernelPass<"ipu-allocate-registers"> {
  let summary = "Assign registers, pairs and quads, and spill what is left";
}

def IPUBuildPhases : KernelPass<"ipu-build-phases"> {
  let summary = "Make each barrier an exit from which the worker resumes";
}

def IPUBundle : KernelPass<"ipu-bundle"> {
  let summary = "Issue main and aux instructions together";
}

#endif // TILE_LIB_TARGET_IPU_PASSES_TD
