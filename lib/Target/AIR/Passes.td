//===- Passes.td - Apple's pass -------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef TILE_LIB_TARGET_AIR_PASSES_TD
#define TILE_LIB_TARGET_AIR_PASSES_TD

include "mlir/Pass/PassBase.td"

def AssignMetalSlotsPass : Pass<"tile-assign-metal-slots", "::mlir::ModuleOp"> {
  let summary = "Prepare kernels in the GPU-dialect form for Metal source";
  let description = [{
    Orders each kernel's parameters as AIR has them, and names their slots in
    `tile.bindings`, for `convert-tile-kernels-to-spirv`. Reports what Metal
    lacks, and what SPIRV-Cross cannot translate.
  }];
}

def ConvertKernelsToAIRPass
    : Pass<"convert-tile-kernels-to-air", "::mlir::ModuleOp"> {
  let summary = "Lower kernels in the GPU-dialect form to LLVM, as AIR has it";
  let description = [{
    Expects `tile-expand-math` to have run. A kernel takes its buffers, then its
    scalars through constant pointers, then the ids of its program and thread;
    its launches pass buffers first too. Barriers, operations across lanes and
    math functions become calls of `air.*`.
  }];
  let options = [
    Option<"chip", "chip", "std::string", [{"apple"}], "The target chip">
  ];
  let dependentDialects = [
    "::mlir::arith::ArithDialect", "::mlir::cf::ControlFlowDialect",
    "::mlir::LLVM::LLVMDialect", "::mlir::math::MathDialect",
    "::mlir::scf::SCFDialect", "::mlir::vector::VectorDialect"
  ];
}

#endif // TILE_LIB_TARGET_AIR_PASSES_TD
