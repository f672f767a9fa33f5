//===- PrivateArrays.h - A thread's memory for tiles ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef TILE_LIB_CONVERSION_TILETOGPU_PRIVATEARRAYS_H
#define TILE_LIB_CONVERSION_TILETOGPU_PRIVATEARRAYS_H

#include "mlir/Dialect/GPU/IR/GPUDialect.h"

namespace mlir::tile {

int64_t countPrivateBytes(gpu::GPUFuncOp kernel);

/// Merges private arrays that are never live together. That can keep an array
/// from becoming registers, so it is only for kernels that would not fit.
void sharePrivateArrays(gpu::GPUFuncOp kernel);

} // namespace mlir::tile

#endif // TILE_LIB_CONVERSION_TILETOGPU_PRIVATEARRAYS_H
