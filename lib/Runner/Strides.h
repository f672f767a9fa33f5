//===- Strides.h - Where the elements of an array go ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef TILE_LIB_RUNNER_STRIDES_H
#define TILE_LIB_RUNNER_STRIDES_H

#include "mlir/IR/BuiltinTypes.h"

namespace mlir::tile {

/// The strides that `type` fixes for an array of `shape`; the rest are dynamic.
SmallVector<int64_t> getDemandedStrides(MemRefType type,
                                        ArrayRef<int64_t> shape);

/// Replaces the dynamic strides by small ones that make no elements overlap.
/// They grow from the last dimension, or with `columnMajor` from the first.
void completeStrides(MutableArrayRef<int64_t> strides, ArrayRef<int64_t> shape,
                     bool columnMajor);

} // namespace mlir::tile

#endif // TILE_LIB_RUNNER_STRIDES_H
