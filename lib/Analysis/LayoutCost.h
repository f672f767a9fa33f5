//===- LayoutCost.h - What a layout costs one subgroup --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef TILE_LIB_ANALYSIS_LAYOUTCOST_H
#define TILE_LIB_ANALYSIS_LAYOUTCOST_H

#include "Analysis/Bounds.h"
#include "Analysis/Route.h"
#include "Target/TargetInfo.h"
#include "tile/Dialect/Tile/IR/Tile.h"

// Costs are rough, and count in arithmetic instructions of one subgroup.

namespace mlir::tile {

/// How a tile lies in global memory, as far as that is known.
struct MemoryPattern {
  static MemoryPattern get(Bounds &bounds, BlockAccessOpInterface access,
                           const TargetInfo &target);
  static MemoryPattern get(Bounds &bounds, IndexedAccessOpInterface access,
                           const TargetInfo &target);

  /// How many elements one thread can move at a time under `layout`.
  int64_t getWidth(const Layout &layout) const;

  /// Counts instructions, and the sectors that each of them touches.
  int64_t getCost(const Layout &layout, const TargetInfo &target) const;

  /// Layouts whose neighbouring lanes touch neighbouring addresses, one for
  /// each legal width, the widest first.
  SmallVector<Layout, 0> getCoalescedLayouts(int64_t numLanes,
                                             int64_t numSubgroups) const;

  /// The cheapest of those for a tile that goes through shared memory. Its
  /// lanes span no more of a row than the banks do, so that a swizzle can keep
  /// even a transposition free of conflicts.
  Layout getStagingLayout(int64_t numSubgroups, const TargetInfo &target) const;

  /// The axes of the tile, from the nearest neighbours in memory on.
  SmallVector<int64_t> getOrder() const;

  SmallVector<int64_t> shape;
  /// In elements. A stride that is not known stands as a large number.
  SmallVector<int64_t> strides;
  int64_t elementBytes = 0;
  /// Runs of `alignedWidth` elements along `contiguousAxis` are aligned.
  int64_t contiguousAxis = Layout::kDropped;
  int64_t alignedWidth = 1;
};

/// Whether a move is cheaper by registers and shuffles than by a trip through
/// shared memory, and the cost of the cheaper way.
bool staysInSubgroups(const Move &move, int64_t elementBytes);
int64_t getMoveCost(const Move &move, int64_t elementBytes);

/// The cost of a trip through shared memory.
int64_t getTripCost(const Layout &from, const Layout &to);

/// The cost of the steps that cross threads in a reduction along `axis`.
int64_t getReductionCost(const Layout &layout, int64_t axis);

/// The same for a scan, or for a reduction that keeps its operands in order.
int64_t getScanCost(const Layout &layout, int64_t axis);

/// The cost of reading the factors, for each step of a dot whose result of
/// `rank` has `layout`.
int64_t getDotStepCost(const Layout &layout, int64_t rank);

} // namespace mlir::tile

#endif // TILE_LIB_ANALYSIS_LAYOUTCOST_H
