//===- Passes.td - Passes of the SPIR-V target ----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef TILE_LIB_TARGET_SPIRV_PASSES_TD
#define TILE_LIB_TARGET_SPIRV_PASSES_TD

include "mlir/Pass/PassBase.td"

def CheckLoopLimitPass : Pass<"tile-check-loop-limit", "::mlir::ModuleOp"> {
  let summary = "Fail a launch whose loops the driver cut short";
  let description = [{
    Lavapipe counts the trips of all of a thread's loops, and from 65535 on it
    silently ends each after one. This pass ends every kernel that has a loop
    with an assertion that a further loop of two trips makes both.
  }];
  let dependentDialects = [
    "::mlir::arith::ArithDialect", "::mlir::memref::MemRefDialect",
    "::mlir::scf::SCFDialect"
  ];
}

def HideZerosPass : Pass<"tile-hide-zeros", "::mlir::gpu::GPUModuleOp"> {
  let summary = "Keep the driver from seeing that a float is zero";
  let description = [{
    Lavapipe simplifies arithmetic on a constant zero as if there were no NaN,
    infinity or sign of zero. This pass computes each such constant at run time.
  }];
  let dependentDialects = [
    "::mlir::arith::ArithDialect", "::mlir::vector::VectorDialect"
  ];
}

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
           "The target chip, with its subgroup size as in vulkan:8">,
    Option<"emulateFMA", "emulate-fma", "bool", "false",
           "Make a `math.fma` without flags round once, by way of f64">
  ];
  let dependentDialects = [
    "::mlir::arith::ArithDialect", "::mlir::math::MathDialect",
    "::mlir::scf::SCFDialect", "::mlir::spirv::SPIRVDialect",
    "::mlir::vector::VectorDialect"
  ];
}

#endif // TILE_LIB_TARGET_SPIRV_PASSES_TD
