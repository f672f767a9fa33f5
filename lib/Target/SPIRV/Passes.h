//===- Passes.h - Passes of the SPIR-V target -----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef TILE_LIB_TARGET_SPIRV_PASSES_H
#define TILE_LIB_TARGET_SPIRV_PASSES_H

#include "Target/CommonPipeline.h"

#include "mlir/Pass/Pass.h"

namespace mlir::tile {

#define GEN_PASS_DECL
#define GEN_PASS_REGISTRATION
#include "Target/SPIRV/Passes.h.inc"

/// An array of i32 on a kernel whose parameters are descriptors rather than
/// push constants: the binding of each. Scalars of one binding form a struct.
constexpr llvm::StringLiteral kBindingsAttrName = "tile.bindings";

/// SPIRV-Cross has no matrices. For Metal, a product calls a function with this
/// name and `Half` or `Float`, whose body the translation supplies. It takes
/// the thread's two elements of each matrix, and returns a vector of two.
constexpr llvm::StringLiteral kProductFunctionStem = "tileMultiply";

/// Takes kernels to the SPIR-V dialect, and host code to the GPU-dialect form.
void buildTileToSPIRVPipeline(OpPassManager &pm,
                              const CommonPipelineOptions &options);

/// Registers `tile-to-spirv`, and the passes that it adds to the shared ones.
void registerTileToSPIRVPipeline();

} // namespace mlir::tile

#endif // TILE_LIB_TARGET_SPIRV_PASSES_H
