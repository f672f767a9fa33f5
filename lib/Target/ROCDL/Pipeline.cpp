//===- Pipeline.cpp - The pipeline for AMD --------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Conversion/ExpandMath/ExpandMath.h"
#include "Target/KernelPipeline.h"
#include "Target/ROCDL/Passes.h"

#include "mlir/Dialect/GPU/IR/GPUDialect.h"

using namespace mlir;

namespace {
struct ROCDLPipelineOptions : tile::CommonPipelineOptions {
  ROCDLPipelineOptions() {
    chip.setInitialValue(tile::ConvertKernelsToROCDLPassOptions().chip);
  }
};
} // namespace

void tile::buildTileToROCDLPipeline(OpPassManager &pm,
                                    const CommonPipelineOptions &options) {
  buildTileToGPUPipeline(pm, options);
  OpPassManager &kernels = nestKernelModule(pm);
  kernels.addPass(createExpandMathPass({.nativeTanh = false}));
  kernels.addPass(createConvertKernelsToROCDLPass({.chip = options.chip}));
}

void tile::registerTileToROCDLPipeline() {
  registerROCDLPasses();
  PassPipelineRegistration<ROCDLPipelineOptions>(
      "tile-to-rocdl", "Lower tile IR to kernels for AMD GPUs",
      buildTileToROCDLPipeline);
}
