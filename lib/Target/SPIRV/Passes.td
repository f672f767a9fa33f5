//===- Passes.td - Passes of the SPIR-V target ----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef TILE_LIB_TARGET_SPIRV_PASSES_TD
#define TILE_LIB_TARGET_SPIRV_PASSES_TD

include "mlir/Pass/PassBase.td"

def ConvertKernelsToSPIRVPass
    : Pass<"convert-tile-kernels-to-spirv", "::mlir::gpu::GPUModuleOp"> {
  let summary = "Lower kernels in the GPU-dialect form to SPIR-V for Vulkan";
  let description = [{
    Expects `tile-expand-math` to have run with `keep-functions`. Adds a
    `spirv.module` with an entry point for each kernel, and leaves the kernels
    empty, for host code to refer to.
  }];
  let options = [
    Option<"chip", "chip", "std::string", [{"vulkan"}],
           "The target chip, with its subgroup size as in vulkan:8">
  ];
  let dependentDialects = [
    "::mlir::arith::ArithDialect", "::mlir::math::MathDialect",
    "::mlir::scf::SCFDialect", "::mlir::spirv::SPIRVDialect",
    "::mlir::vector::VectorDialect"
  ];
}

#endif // TILE_LIB_TARGET_SPIRV_PASSES_TD
