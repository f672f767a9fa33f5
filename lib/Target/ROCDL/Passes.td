//===- Passes.td - Passes for AMD -----------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef TILE_LIB_TARGET_ROCDL_PASSES_TD
#define TILE_LIB_TARGET_ROCDL_PASSES_TD

include "mlir/Pass/PassBase.td"

def ConvertKernelsToROCDLPass
    : Pass<"convert-tile-kernels-to-rocdl", "::mlir::gpu::GPUModuleOp"> {
  let summary = "Lower kernels in the GPU-dialect form to LLVM and ROCDL";
  let description = [{
    Expects `tile-expand-math` to have run. Each buffer becomes a pointer, lanes
    exchange values by DPP where it reaches, and math functions that are no
    instruction become calls of ocml.
  }];
  let options = [
    Option<"chip", "chip", "std::string", [{"gfx942"}], "The target chip">
  ];
  let dependentDialects = [
    "::mlir::arith::ArithDialect", "::mlir::cf::ControlFlowDialect",
    "::mlir::LLVM::LLVMDialect", "::mlir::ROCDL::ROCDLDialect"
  ];
}

#endif // TILE_LIB_TARGET_ROCDL_PASSES_TD
