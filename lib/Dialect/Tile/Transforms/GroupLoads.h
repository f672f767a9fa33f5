//===- GroupLoads.h - Issuing loads early ---------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef TILE_LIB_DIALECT_TILE_TRANSFORMS_GROUPLOADS_H
#define TILE_LIB_DIALECT_TILE_TRANSFORMS_GROUPLOADS_H

#include "mlir/IR/Operation.h"

namespace mlir::tile {

/// The registers that a scalar, a vector or a static memref fills.
int64_t countRegisters(Type type);

/// The registers that the global loads in `op` fill on its costliest path.
int64_t countLoadedRegisters(Operation *op);

/// The registers that `op` writes to global memory, if it is a store.
int64_t countStoredRegisters(Operation *op);

/// Moves the global loads among `ops`, which follow each other in one block, up
/// in groups that fill at most `budget` registers. A load passes no barrier,
/// and a store only if they cannot alias or `areIndependent` says so.
void groupLoads(
    ArrayRef<Operation *> ops, int64_t budget,
    function_ref<bool(Operation *, Operation *)> areIndependent = nullptr);

} // namespace mlir::tile

#endif // TILE_LIB_DIALECT_TILE_TRANSFORMS_GROUPLOADS_H
