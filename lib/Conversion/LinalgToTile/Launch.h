//===- Launch.h - Builds the launch of a group ----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef TILE_LIB_CONVERSION_LINALGTOTILE_LAUNCH_H
#define TILE_LIB_CONVERSION_LINALGTOTILE_LAUNCH_H

#include "Conversion/LinalgToTile/Tiling.h"
#include "tile/Dialect/Tile/IR/Tile.h"

namespace mlir::tile {

LaunchOp buildLaunch(OpBuilder &builder, const Group &group,
                     const Tiling &tiling);

} // namespace mlir::tile

#endif // TILE_LIB_CONVERSION_LINALGTOTILE_LAUNCH_H
