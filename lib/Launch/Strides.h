//===- Strides.h - The memory that an array covers ------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef TILE_LIB_LAUNCH_STRIDES_H
#define TILE_LIB_LAUNCH_STRIDES_H

#include <cstdint>
#include <functional>
#include <span>

namespace mlir::tile::launch {

using Extents = std::span<const int64_t>;

/// The elements that an array spans in memory. Both counts saturate.
struct Reach {
  /// Those below its first element, which negative strides reach.
  uint64_t below = 0;
  /// Its first element and those above.
  uint64_t above = 0;
};
Reach getReach(Extents strides, Extents shape);

/// Visits the elements in row-major order, as runs of neighbours in memory.
void forEachRun(
    Extents strides, Extents shape,
    const std::function<void(int64_t offset, int64_t count)> &visit);

} // namespace mlir::tile::launch

#endif // TILE_LIB_LAUNCH_STRIDES_H
