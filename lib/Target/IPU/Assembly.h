//===- Assembly.h - The assembly text of codelets -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef TILE_LIB_TARGET_IPU_ASSEMBLY_H
#define TILE_LIB_TARGET_IPU_ASSEMBLY_H

#include "Runtime/IPU/Vertex.h"

#include "mlir/Dialect/GPU/IR/GPUDialect.h"

namespace mlir::tile::ipu {

/// These take what `tile-to-ipu` leaves.
FailureOr<std::string> emitCodelets(gpu::GPUModuleOp module);
VertexInfo describeVertex(gpu::GPUFuncOp kernel);

} // namespace mlir::tile::ipu

#endif // TILE_LIB_TARGET_IPU_ASSEMBLY_H
