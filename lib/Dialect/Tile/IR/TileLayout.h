//===- TileLayout.h - Layouts of tile types -------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef TILE_LIB_DIALECT_TILE_IR_TILELAYOUT_H
#define TILE_LIB_DIALECT_TILE_IR_TILELAYOUT_H

#include "Analysis/Route.h"
#include "tile/Dialect/Tile/IR/Tile.h"

namespace mlir::tile {

Layout toLayout(LayoutAttr attr);

/// The layout in the encoding of a tile type, made canonical, if it has one.
std::optional<Layout> getLayout(Type type);

RankedTensorType withLayout(Type tileType, const Layout &layout);

/// The layout under which each thread holds just the elements of `op`'s source
/// that it needs for a result under `result`.
Layout getSourceLayout(BroadcastOp op, const Layout &result);

/// The type of a `tile.partial_reduce` of `source`, which has a layout.
RankedTensorType getPartialReduceType(RankedTensorType source, int64_t axis);

/// The type of the totals of a `tile.partial_scan` of `source`, which has a
/// layout.
RankedTensorType getTotalsType(RankedTensorType source, int64_t axis);

/// What a `tile.convert_layout` or a `tile.remap` does, given layouts on both
/// sides, or those of its types.
Move getMove(Operation *op, const Layout &from, const Layout &to);
Move getMove(Operation *op);

} // namespace mlir::tile

#endif // TILE_LIB_DIALECT_TILE_IR_TILELAYOUT_H
