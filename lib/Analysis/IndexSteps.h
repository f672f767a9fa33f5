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

/// Along some axis of an access, one index counts up and the others stay.
struct CountingIndex {
  /// The dimension of the memref.
  unsigned dim;
  /// Whether that is sure to hold, each index wrapping in its own type. If not,
  /// a narrower value may have wrapped before it was extended.
  bool isExact;
};

std::optional<CountingIndex> findCountingIndex(Bounds &bounds,
                                               IndexedAccessOpInterface access,
                                               int64_t axis);

/// The stride of the dimension whose index counts along `axis`, if it is known.
std::optional<int64_t>
getAxisStride(Bounds &bounds, IndexedAccessOpInterface access, int64_t axis);

} // namespace mlir::tile

#endif // TILE_LIB_ANALYSIS_INDEXSTEPS_H
