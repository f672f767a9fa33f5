//===- Tiling.h - Chooses the tiles of a launch ---------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef TILE_LIB_CONVERSION_LINALGTOTILE_TILING_H
#define TILE_LIB_CONVERSION_LINALGTOTILE_TILING_H

#include "Conversion/LinalgToTile/Group.h"
#include "Target/TargetInfo.h"

namespace mlir::tile {

struct Tiling {
  /// For each dimension of the group. Tiles have no axis for one of size 1.
  SmallVector<int64_t> tileSizes;
  /// The dimensions in the order of the tiles' axes.
  SmallVector<unsigned> order;
  /// If absent, later passes choose.
  std::optional<int64_t> threads;
};

/// `overrides` has a size for each loop of the group's deepest nest. Where it
/// has zero or nothing, the size follows from the target.
Tiling chooseTiling(const Group &group, const TargetInfo &target,
                    ArrayRef<int64_t> overrides);

} // namespace mlir::tile

#endif // TILE_LIB_CONVERSION_LINALGTOTILE_TILING_H
