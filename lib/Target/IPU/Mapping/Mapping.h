//===- Mapping.h - From launches to placed vertices -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef TILE_LIB_TARGET_IPU_MAPPING_MAPPING_H
#define TILE_LIB_TARGET_IPU_MAPPING_MAPPING_H

#include "Runtime/IPU/MappedKernel.h"

#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "mlir/Pass/Pass.h"

namespace mlir::tile {

#define GEN_PASS_DECL
#define GEN_PASS_REGISTRATION
#include "Target/IPU/Mapping/Passes.h.inc"

namespace ipu {

/// Pairs the vertex of each kernel with what `ipu-attach-footprints` left.
FailureOr<std::vector<MappedKernel>> mapKernels(gpu::GPUModuleOp module,
                                                ArrayRef<VertexInfo> vertices);

} // namespace ipu
} // namespace mlir::tile

#endif // TILE_LIB_TARGET_IPU_MAPPING_MAPPING_H
