//===- ExistingKernels.h - Kernels that the input already has -------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef TILE_LIB_CONVERSION_TILETOGPU_EXISTINGKERNELS_H
#define TILE_LIB_CONVERSION_TILETOGPU_EXISTINGKERNELS_H

#include "Target/TargetInfo.h"

#include "mlir/Dialect/GPU/IR/GPUDialect.h"

namespace mlir::tile {

/// Refuses `kernels`, which an earlier run made, unless the pipeline of
/// `target` can go on from where they are.
LogicalResult checkExistingKernels(gpu::GPUModuleOp kernels,
                                   const TargetInfo &target);

} // namespace mlir::tile

#endif // TILE_LIB_CONVERSION_TILETOGPU_EXISTINGKERNELS_H
