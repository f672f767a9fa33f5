//===- Passes.td - Passes that lower tile IR ------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef TILE_CONVERSION_PASSES_TD
#define TILE_CONVERSION_PASSES_TD

include "tile/Dialect/Tile/Transforms/PassBase.td"

def ConvertTileToGPU : Tile_Pass<"convert-tile-to-gpu"> {
  let summary = "Distribute tile programs over threads";
  let description = [{
    Turns each launch into a kernel and its host call, in upstream dialects
    only; see [the GPU-dialect form](gpu-form.md). Neighbouring ops on tiles of
    one layout share a loop over the thread's registers.

    It first runs whichever of the stages that correctness needs have not run:
    checks, layouts, shared memory and barriers.
  }];
  let options = [
    Tile_ChipOption,
    Option<"fuseMultiplyAdd", "fuse-multiply-add", "bool", "true",
           "Let a multiply and an add round once; this changes results">,
    Option<"upstreamOnly", "upstream-only", "bool", "true",
           "Leave no tile.param, and no reduction that upstream cannot lower">
  ];
  let dependentDialects = ["::mlir::amdgpu::AMDGPUDialect",
                           "::mlir::arith::ArithDialect",
                           "::mlir::cf::ControlFlowDialect",
                           "::mlir::gpu::GPUDialect",
                           "::mlir::LLVM::LLVMDialect",
                           "::mlir::memref::MemRefDialect",
                           "::mlir::nvgpu::NVGPUDialect",
                           "::mlir::NVVM::NVVMDialect",
                           "::mlir::scf::SCFDialect",
                           "::mlir::tile::TileDialect",
                           "::mlir::vector::VectorDialect"];
}

#endif // TILE_CONVERSION_PASSES_TD
