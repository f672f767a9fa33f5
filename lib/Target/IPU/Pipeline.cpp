//===- Pipeline.cpp - The pipeline for the IPU ----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Target/IPU/Mapping/Mapping.h"
#include "Target/IPU/Passes.h"
#include "Target/KernelPipeline.h"
#include "tile/Dialect/Tile/Transforms/Passes.h"

using namespace mlir;

namespace {
struct IPUPipelineOptions : tile::CommonPipelineOptions {
  IPUPipelineOptions() { chip.setInitialValue("ipu2"); }
};
} // namespace

static OpPassManager &nestKernels(OpPassManager &pm) {
  return tile::nestKernelModule(pm).nest<gpu::GPUFuncOp>();
}

void tile::buildTileToIPUPipeline(OpPassManager &pm,
                                  const CommonPipelineOptions &options) {
  pm.addPass(createFindFootprintsPass());
  buildTileToGPUPipeline(pm, options);
  pm.addPass(createIPUMergeParameters({.chip = options.getTarget()}));
  // Before this, no pass can see that two parameters are equal on the host
  // although the planner may tell them apart.
  pm.addPass(createAttachFootprintsPass());
  if (options.propagateBounds) {
    nestKernels(pm).addPass(createIPUSplitLoops());
    pm.addPass(createTilePropagateBounds());
  }
  OpPassManager &kernels = nestKernels(pm);
  kernels.addPass(createIPUTakeTurns());
  kernels.addPass(createIPUWords());
  kernels.addPass(createIPUOptimizeWords());
  kernels.addPass(createIPUSelect());
  kernels.addPass(createIPUCoalesce());
  kernels.addPass(createIPUPipelineLoops());
  kernels.addPass(createIPUAllocateRegisters());
  kernels.addPass(createIPUBuildPhases());
  kernels.addPass(createIPUBundle());
}

void tile::registerTileToIPUPipeline() {
  registerIPUMappingPasses();
  registerIPUPasses();
  PassPipelineRegistration<IPUPipelineOptions>(
      "tile-to-ipu", "Lower tile IR to codelets for Graphcore IPUs",
      buildTileToIPUPipeline);
}
