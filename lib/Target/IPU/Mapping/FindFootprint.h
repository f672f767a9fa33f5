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

/// Covers every access of `launch`, whose views must be resolved. The
/// footprint's parameters are `hostValues`, for which ops may be added before
/// the launch.
Footprint findFootprint(LaunchOp launch, SmallVectorImpl<Value> &hostValues);

} // namespace mlir::tile::ipu

#endif // TILE_LIB_TARGET_IPU_MAPPING_FINDFOOTPRINT_H
