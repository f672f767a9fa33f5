//===- KernelSize.h - The limit on a kernel's instructions ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef TILE_LIB_CONVERSION_TILETOGPU_KERNELSIZE_H
#define TILE_LIB_CONVERSION_TILETOGPU_KERNELSIZE_H

#include "mlir/Dialect/GPU/IR/GPUDialect.h"

// The back ends take minutes and gigabytes for a kernel far past the limit.

namespace mlir::tile {

/// Refuses a simplified `kernel` that is past the limit.
LogicalResult checkSize(gpu::GPUFuncOp kernel, Location loc);

/// Adds up what a builder inserts, so that a kernel far past the limit is
/// refused before it fills the memory.
class SizeMeter : public OpBuilder::Listener {
public:
  void notifyOperationInserted(Operation *op, OpBuilder::InsertPoint) override;
  LogicalResult check(Location loc) const;

private:
  int64_t size = 0;
};

} // namespace mlir::tile

#endif // TILE_LIB_CONVERSION_TILETOGPU_KERNELSIZE_H
