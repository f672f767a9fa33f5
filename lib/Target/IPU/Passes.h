//===- Passes.h - Passes and the pipeline for the IPU ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef TILE_LIB_TARGET_IPU_PASSES_H
#define TILE_LIB_TARGET_IPU_PASSES_H

#include "Target/CommonPipeline.h"

#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "mlir/Pass/Pass.h"

namespace mlir::tile {

#define GEN_PASS_DECL
#define GEN_PASS_REGISTRATION
#include "Target/IPU/Passes.h.inc"

/// Takes kernels to the machine form of the `ipu` dialect, and host code to the
/// GPU-dialect form.
void buildTileToIPUPipeline(OpPassManager &pm,
                            const CommonPipelineOptions &options);

/// Registers `tile-to-ipu`, and the passes that it adds to the shared ones.
void registerTileToIPUPipeline();

} // namespace mlir::tile

#endif // TILE_LIB_TARGET_IPU_PASSES_H
