//===- Pipeline.cpp - The pipeline for NVIDIA -----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Conversion/ExpandMath/ExpandMath.h"
#include "Target/KernelPipeline.h"
#include "Target/NVVM/Passes.h"

#include "mlir/Dialect/GPU/IR/GPUDialect.h"

using namespace mlir;

void tile::buildTileToNVVMPipeline(OpPassManager &pm,
                                   const CommonPipelineOptions &options) {
  buildTileToGPUPipeline(pm, options);
  OpPassManager &kernels = nestKernelModule(pm);
  kernels.addPass(createExpandMathPass());
  kernels.addPass(createConvertKernelsToNVVMPass({.chip = options.chip}));
}

void tile::registerTileToNVVMPipeline() {
  registerNVVMPasses();
  PassPipelineRegistration<CommonPipelineOptions>(
      "tile-to-nvvm", "Lower tile IR to kernels for NVIDIA GPUs",
      buildTileToNVVMPipeline);
}
