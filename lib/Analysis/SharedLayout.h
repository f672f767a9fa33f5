//===- SharedLayout.h - Conflict-free placement in shared memory ----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef TILE_LIB_ANALYSIS_SHAREDLAYOUT_H
#define TILE_LIB_ANALYSIS_SHAREDLAYOUT_H

#include "Analysis/Layout.h"
#include "Target/TargetInfo.h"

namespace mlir::tile {

/// Where each element of a tile lies in a shared buffer; see `SharedAllocOp`.
struct SharedLayout {
  SmallVector<int64_t> strides;
  int64_t swizzleMask = 0;
  int64_t swizzleShift = 0;

  int64_t getPosition(ArrayRef<int64_t> coordinates) const;

  /// How many registers of `layout`, up to `limit`, lie side by side and
  /// aligned in the buffer.
  int64_t getAccessWidth(ArrayRef<int64_t> shape, const Layout &layout,
                         int64_t limit) const;

  /// Whether each digit of `layout` has bits of the unswizzled position to
  /// itself.
  bool keepsBitsApart(const Layout &layout) const;
};

/// The turns that shared memory takes to serve one subgroup's access of a
/// tile: one for each instruction that is free of bank conflicts, or more if it
/// moves more bytes than all banks hold.
int64_t countSharedTurns(const SharedLayout &shared, ArrayRef<int64_t> shape,
                         int64_t elementBytes, const Layout &layout,
                         const TargetInfo &target);

/// Chooses the order of dimensions, the padding and the swizzle under which
/// writing a tile by `from` and reading it by `to` takes the fewest turns.
SharedLayout chooseSharedLayout(ArrayRef<int64_t> shape, int64_t elementBytes,
                                const Layout &from, const Layout &to,
                                const TargetInfo &target);

} // namespace mlir::tile

#endif // TILE_LIB_ANALYSIS_SHAREDLAYOUT_H
