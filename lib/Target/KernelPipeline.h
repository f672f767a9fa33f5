//===- KernelPipeline.h - Passes on our kernels alone ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef TILE_LIB_TARGET_KERNELPIPELINE_H
#define TILE_LIB_TARGET_KERNELPIPELINE_H

#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "mlir/IR/BuiltinOps.h"
#include "mlir/Pass/PassManager.h"

namespace mlir::tile {

constexpr llvm::StringLiteral kKernelPipelineName = "tile-on-kernels";

/// Adds to `pm` a pass that runs a pipeline on the `gpu.module` of our kernels,
/// and returns that pipeline to be filled. Plain nesting would also reach the
/// modules of a host's own kernels.
OpPassManager &nestKernelModule(OpPassManager &pm);

/// Registers that pass, so that printed pipelines parse.
void registerKernelPipelinePass();

/// The host's calls of our kernels.
SmallVector<gpu::LaunchFuncOp> getKernelLaunches(ModuleOp module);

} // namespace mlir::tile

#endif // TILE_LIB_TARGET_KERNELPIPELINE_H
