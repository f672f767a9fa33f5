//===- IndexSteps.h - How indices change along a tile ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef TILE_LIB_ANALYSIS_INDEXSTEPS_H
#define TILE_LIB_ANALYSIS_INDEXSTEPS_H

#include "Analysis/Bounds.h"

#include "tile/Dialect/Tile/IR/Tile.h"

namespace mlir::tile {

/// How much an integer scalar or tile grows from each element to the next along
/// `axis`, if that is always the same, short of wrapping. It guides layouts;
/// code that relies on it tests the values themselves.
std::optional<int64_t> getStep(Bounds &bounds, Value indices, int64_t axis);

/// The memref dimension whose index counts up along `axis` while the other
/// indices stay, if there is one.
std::optional<unsigned>
getCountingDim(Bounds &bounds, IndexedAccessOpInterface access, int64_t axis);

/// Whether the elements along `axis` seem to be neighbours in memory.
bool isContiguous(Bounds &bounds, IndexedAccessOpInterface access,
                  int64_t axis);

} // namespace mlir::tile

#endif // TILE_LIB_ANALYSIS_INDEXSTEPS_H
