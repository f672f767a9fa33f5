//===- MovableWindows.h - Blocks that the host may pack -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef TILE_LIB_TARGET_IPU_MAPPING_MOVABLEWINDOWS_H
#define TILE_LIB_TARGET_IPU_MAPPING_MOVABLEWINDOWS_H

#include "Runtime/IPU/Footprint.h"
#include "tile/Dialect/Tile/IR/Tile.h"

namespace mlir::tile::ipu {

/// The rows of a block may lie further apart than a tile's memory reaches. Each
/// such block gets a pointer and strides of its own, of which the compiler
/// knows nothing, so that the host can put the rows side by side.
class MovableWindows {
public:
  /// `accesses` are the ops of the accesses of `footprint`, to which this adds
  /// the windows. Their parameters are the numbers of hidden values.
  MovableWindows(LaunchOp launch, ArrayRef<Operation *> accesses,
                 Footprint &footprint);

  /// The host values that the launch must know only through stand-ins.
  ArrayRef<Value> getHiddenValues() const { return hidden; }

  void useStandIns(ValueRange standIns);

private:
  struct Group {
    Value memref;
    SmallVector<Operation *> accesses;
    /// Where its root, and then its strides, are among the hidden values.
    size_t firstHidden;
  };

  LaunchOp launch;
  SmallVector<Group> groups;
  SmallVector<Value> hidden;
};

} // namespace mlir::tile::ipu

#endif // TILE_LIB_TARGET_IPU_MAPPING_MOVABLEWINDOWS_H
