//===- Passes.td - Passes that map data onto IPU tiles --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef TILE_LIB_TARGET_IPU_MAPPING_PASSES_TD
#define TILE_LIB_TARGET_IPU_MAPPING_PASSES_TD

include "mlir/Pass/PassBase.td"

def FindFootprintsPass : Pass<"ipu-find-footprints", "::mlir::ModuleOp"> {
  let summary = "Find what each program of a launch may read and write";
  let description = [{
    Describes each access of a launch as a box whose bounds follow from the
    program's ids and from host values. The description, `ipu.footprint`, goes
    on a declaration, and a call of it before the launch keeps those values
    alive through the shared passes. The call returns stand-ins for the pointer
    and strides of each block whose rows the host may pack.
  }];
  let dependentDialects = [
    "::mlir::arith::ArithDialect", "::mlir::cf::ControlFlowDialect",
    "::mlir::func::FuncDialect", "::mlir::memref::MemRefDialect",
    "::mlir::scf::SCFDialect"
  ];
}

def AttachFootprintsPass : Pass<"ipu-attach-footprints", "::mlir::ModuleOp"> {
  let summary = "Hand each kernel the footprint of its launch";
  let description = [{
    Moves what `ipu-find-footprints` left onto the kernels of the GPU-dialect
    form. The host values become trailing parameters, which only the host reads.
    Stand-ins give way to their values, so no later pass may learn of a kernel's
    parameters from its launch.
  }];
}

#endif // TILE_LIB_TARGET_IPU_MAPPING_PASSES_TD
