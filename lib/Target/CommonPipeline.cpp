//===- CommonPipeline.cpp - The stages that all targets share -------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Target/CommonPipeline.h"

#include "tile/Conversion/Passes.h"
#include "tile/Dialect/Tile/Transforms/Passes.h"

#include "mlir/Pass/PassRegistry.h"

using namespace mlir;
using namespace mlir::tile;

std::string tile::CommonPipelineOptions::getTarget() const {
  if (!subgroupSize.hasValue())
    return chip;
  return chip + ":" + std::to_string(subgroupSize);
}

static void addSharedStages(OpPassManager &pm,
                            const CommonPipelineOptions &options,
                            bool upstreamOnly) {
  std::string chip = options.getTarget();
  // This does the work of tile-insert-checks first, but unlike that pass it
  // accepts a host's module that has no entry.
  pm.addPass(createTileReuseBuffers());
  pm.addPass(createTileOrderPrograms({.chip = chip}));
  pm.addPass(createTileVersion({.chip = chip, .versions = options.versions}));
  if (options.propagateBounds)
    pm.addPass(createTilePropagateBounds());
  if (options.coalesce)
    pm.addPass(createTileCoalesce({.chip = chip}));
  if (options.remarks)
    pm.addPass(createTileExplainAccesses({.chip = chip}));
  if (options.remarks && !upstreamOnly)
    pm.addPass(createTileAllocateShared({.chip = chip, .remarks = true}));
  // The conversion allocates shared memory and inserts barriers itself.
  pm.addPass(createConvertTileToGPU({.chip = chip,
                                     .fuseMultiplyAdd = options.fuseMultiplyAdd,
                                     .upstreamOnly = upstreamOnly}));
  pm.addPass(createTileChooseOccupancy({.chip = chip,
                                        .occupancy = options.occupancy,
                                        .remarks = options.remarks}));
  if (options.unroll)
    pm.addPass(createTileUnroll({.chip = chip}));
  if (options.propagateBounds)
    pm.addPass(createTilePropagateBounds());
}

void tile::buildTileToGPUPipeline(OpPassManager &pm,
                                  const CommonPipelineOptions &options) {
  addSharedStages(pm, options, /*upstreamOnly=*/false);
}

void tile::registerTileToGPUPipeline() {
  PassPipelineRegistration<CommonPipelineOptions>(
      "tile-to-gpu", "Run the stages that all targets share",
      [](OpPassManager &pm, const CommonPipelineOptions &options) {
        addSharedStages(pm, options, /*upstreamOnly=*/true);
      });
}
