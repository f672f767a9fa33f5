//===- Passes.h - Passes and the pipeline for AMD -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef TILE_LIB_TARGET_ROCDL_PASSES_H
#define TILE_LIB_TARGET_ROCDL_PASSES_H

#include "Target/CommonPipeline.h"

#include "mlir/Pass/Pass.h"

namespace mlir::tile {

#define GEN_PASS_DECL
#define GEN_PASS_REGISTRATION
#include "Target/ROCDL/Passes.h.inc"

/// Takes kernels to the LLVM and ROCDL dialects, and host code to the
/// GPU-dialect form.
void buildTileToROCDLPipeline(OpPassManager &pm,
                              const CommonPipelineOptions &options);

/// Registers `tile-to-rocdl`, and the pass that it adds to the shared ones.
void registerTileToROCDLPipeline();

} // namespace mlir::tile

#endif // TILE_LIB_TARGET_ROCDL_PASSES_H
