//===- Hazards.h - Which accesses of one program interfere ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef TILE_LIB_ANALYSIS_HAZARDS_H
#define TILE_LIB_ANALYSIS_HAZARDS_H

#include "Analysis/Bounds.h"
#include "tile/Dialect/Tile/IR/Tile.h"

#include "mlir/Dialect/SCF/IR/SCF.h"

namespace mlir::tile {

/// Whether `op` itself reads or writes global or shared memory.
bool isAccess(Operation *op);

/// Whether the access `op` may change memory.
bool isWrite(Operation *op);

/// `Relaxed` for any op but an atomic.
MemoryOrder getOrdering(Operation *op);

/// Whether an atomic is ordered before what follows it, or after what precedes.
bool acquires(MemoryOrder order);
bool releases(MemoryOrder order);

/// Whether, in one index space, the blocks of the two accesses always either
/// coincide or are apart. With `loop`, they may be from different trips of it.
bool areOnOneLattice(Bounds &bounds, BlockAccessOpInterface first,
                     BlockAccessOpInterface second, Operation *loop = nullptr);

/// Whether one thread's part in `second` may depend on, or spoil, another
/// thread's part in `first`. With `loop`, `second` is from a later trip of it.
/// `bounds` are those of the launch, which hold for every trip of every loop.
bool needsBarrier(Bounds &bounds, Operation *first, Operation *second,
                  Operation *loop = nullptr);

/// Whether no trip of `loop` touches an element that another writes.
bool hasIndependentTrips(Bounds &bounds, scf::ForOp loop);

/// The bytes of shared memory that `alloc` spans.
int64_t getSharedBytes(SharedAllocOp alloc);

} // namespace mlir::tile

#endif // TILE_LIB_ANALYSIS_HAZARDS_H
