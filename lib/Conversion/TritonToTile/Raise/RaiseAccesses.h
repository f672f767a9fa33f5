//===- RaiseAccesses.h - Gathers as block loads ---------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef TILE_LIB_CONVERSION_TRITONTOTILE_RAISE_RAISEACCESSES_H
#define TILE_LIB_CONVERSION_TRITONTOTILE_RAISE_RAISEACCESSES_H

#include "tile/Dialect/Tile/IR/Tile.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"

namespace mlir::tile {

/// Turns the affine gathers and scatters of the entry's arguments into block
/// accesses. The launch then runs only where a host test finds that exact, and
/// a copy of it as it was runs elsewhere. Without `checkBounds` the test
/// ignores the sizes of the memrefs. Returns whether there was any such access.
bool raiseToBlockAccesses(LaunchOp launch, bool checkBounds);

/// Lets the remaining accesses of the entry's arguments reach any address.
void dropBoundsChecks(func::FuncOp entry);

} // namespace mlir::tile

#endif // TILE_LIB_CONVERSION_TRITONTOTILE_RAISE_RAISEACCESSES_H
