//===- Passes.h - From tile IR to AIR -------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef TILE_LIB_TARGET_AIR_PASSES_H
#define TILE_LIB_TARGET_AIR_PASSES_H

#include "Target/CommonPipeline.h"

#include "mlir/Pass/Pass.h"

namespace mlir::tile {

#define GEN_PASS_DECL
#define GEN_PASS_REGISTRATION
#include "Target/AIR/Passes.h.inc"

/// Takes kernels to the LLVM dialect with calls of `air.*`, and host code to
/// the GPU-dialect form.
void buildTileToAIRPipeline(OpPassManager &pm,
                            const CommonPipelineOptions &options);

/// Registers `tile-to-air`, and the pass that it adds to the shared ones.
void registerTileToAIRPipeline();

} // namespace mlir::tile

#endif // TILE_LIB_TARGET_AIR_PASSES_H
