//===- Passes.td - Passes for NVIDIA --------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef TILE_LIB_TARGET_NVVM_PASSES_TD
#define TILE_LIB_TARGET_NVVM_PASSES_TD

include "mlir/Pass/PassBase.td"

def ConvertKernelsToNVVMPass
    : Pass<"convert-tile-kernels-to-nvvm", "::mlir::gpu::GPUModuleOp"> {
  let summary = "Lower kernels in the GPU-dialect form to LLVM and NVVM";
  let description = [{
    Expects `tile-expand-math` to have run. Each buffer becomes a pointer, and
    math functions that are no instruction become calls of libdevice.
  }];
  let options = [
    Option<"chip", "chip", "std::string", [{"sm_90"}], "The target chip">
  ];
  let dependentDialects = [
    "::mlir::arith::ArithDialect", "::mlir::cf::ControlFlowDialect",
    "::mlir::LLVM::LLVMDialect", "::mlir::NVVM::NVVMDialect"
  ];
}

#endif // TILE_LIB_TARGET_NVVM_PASSES_TD
