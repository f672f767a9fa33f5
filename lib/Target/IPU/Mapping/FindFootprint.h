//===- FindFootprint.h - The boxes that a launch touches ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef TILE_LIB_TARGET_IPU_MAPPING_FINDFOOTPRINT_H
#define TILE_LIB_TARGET_IPU_MAPPING_FINDFOOTPRINT_H

#include "Runtime/IPU/Footprint.h"
#include "tile/Dialect/Tile/IR/Tile.h"

namespace mlir::tile::ipu {

struct LaunchFootprint {
  Footprint footprint;
  /// The footprint's parameters.
  SmallVector<Value> hostValues;
  /// The op of each access.
  SmallVector<Operation *> accesses;
};

/// Covers every access of `launch`, whose views must be resolved. It may add
/// ops to the host code.
LaunchFootprint findFootprint(LaunchOp launch);

} // namespace mlir::tile::ipu

#endif // TILE_LIB_TARGET_IPU_MAPPING_FINDFOOTPRINT_H
