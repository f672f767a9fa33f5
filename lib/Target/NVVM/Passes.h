//===- Passes.h - Passes and the pipeline for NVIDIA ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef TILE_LIB_TARGET_NVVM_PASSES_H
#define TILE_LIB_TARGET_NVVM_PASSES_H

#include "Target/CommonPipeline.h"

#include "mlir/Pass/Pass.h"

namespace mlir::tile {

#define GEN_PASS_DECL
#define GEN_PASS_REGISTRATION
#include "Target/NVVM/Passes.h.inc"

/// Takes kernels to the LLVM and NVVM dialects, and host code to the
/// GPU-dialect form.
void buildTileToNVVMPipeline(OpPassManager &pm,
                             const CommonPipelineOptions &options);

/// Registers `tile-to-nvvm`, and the pass that it adds to the shared ones.
void registerTileToNVVMPipeline();

} // namespace mlir::tile

#endif // TILE_LIB_TARGET_NVVM_PASSES_H
