//===- Influence.h - Where a line's elements go ---------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef TILE_LIB_CONVERSION_TRITONTOTILE_RAISE_INFLUENCE_H
#define TILE_LIB_CONVERSION_TRITONTOTILE_RAISE_INFLUENCE_H

#include "tile/Dialect/Tile/IR/Tile.h"

namespace mlir::tile {

/// The accesses that a tile of rank 1 influences, each with the axis whose
/// position `k` is all that element `k` of the tile reaches.
struct Influence {
  /// Through their indices.
  SmallVector<std::pair<GatherOp, int64_t>> gathers;
  /// Through the values that they write.
  SmallVector<std::pair<ScatterOp, int64_t>> scatters;
};

/// Fails if the elements of `line` mix, or have any other effect.
FailureOr<Influence> findInfluence(Value line);

} // namespace mlir::tile

#endif // TILE_LIB_CONVERSION_TRITONTOTILE_RAISE_INFLUENCE_H
