//===- Passes.td - Passes that lower tile IR ------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef TILE_CONVERSION_PASSES_TD
#define TILE_CONVERSION_PASSES_TD

include "tile/Dialect/Tile/Transforms/PassBase.td"

def ConvertLinalgToTile : Tile_Pass<"convert-linalg-to-tile"> {
  let summary = "Turn linalg ops into launches";
  let description = [{
    Fuses and bufferises the functions that have linalg ops, and replaces those
    ops by launches; see [Linalg](linalg.md). Tensors among a function's
    arguments become memrefs, and its tensor results trailing arguments. An op
    that cannot be converted stays, with a remark.
  }];
  let options = [
    Tile_ChipOption,
    ListOption<"tileSizes", "tile-sizes", "int64_t",
               "A size for each loop of an op; 0 leaves it to the target">
  ];
  let dependentDialects = ["::mlir::affine::AffineDialect",
                           "::mlir::arith::ArithDialect",
                           "::mlir::bufferization::BufferizationDialect",
                           "::mlir::cf::ControlFlowDialect",
                           "::mlir::linalg::LinalgDialect",
                           "::mlir::math::MathDialect",
                           "::mlir::memref::MemRefDialect",
                           "::mlir::scf::SCFDialect",
                           "::mlir::tensor::TensorDialect",
                           "::mlir::tile::TileDialect"];
}

def TileHostElementwiseToLinalg : Tile_Pass<"tile-host-elementwise-to-linalg"> {
  let summary = "Run `convert-elementwise-to-linalg` on host code only";
  let description = [{
    Launches, and the functions that they call, keep their ops on tiles.
  }];
  let dependentDialects = ["::mlir::linalg::LinalgDialect",
                           "::mlir::tensor::TensorDialect"];
}

def TileHostBufferize : Tile_Pass<"tile-host-bufferize"> {
  let summary = "Run `one-shot-bufferize` on host code only";
  let description = [{
    Launches, the functions that they call and the constants that they capture
    keep their tiles. Function boundaries get the identity layout.
  }];
  let options = [
    Option<"bufferizeFunctionBoundaries", "bufferize-function-boundaries",
           "bool", "false", "As upstream's option">,
    Option<"allowUnknownOps", "allow-unknown-ops", "bool", "false",
           "As upstream's option">
  ];
  let dependentDialects = ["::mlir::bufferization::BufferizationDialect",
                           "::mlir::memref::MemRefDialect"];
}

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
           "Leave no param, reduction or tensor map that upstream cannot lower">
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
