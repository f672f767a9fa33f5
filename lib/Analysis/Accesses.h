//===- Accesses.h - What bounds tell of one block access ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef TILE_LIB_ANALYSIS_ACCESSES_H
#define TILE_LIB_ANALYSIS_ACCESSES_H

#include "Analysis/Bounds.h"
#include "Target/TargetInfo.h"
#include "tile/Dialect/Tile/IR/Tile.h"

namespace mlir::tile {

/// The memref that a block or indexed access touches; null for other ops.
Value getAccessedMemRef(Operation *op);

/// Whether the block starts at or after the start of memref dimension `dim`,
/// and whether it ends at or before its end.
bool startsInBounds(Bounds &bounds, BlockAccessOpInterface access,
                    unsigned dim);
bool endsInBounds(Bounds &bounds, BlockAccessOpInterface access, unsigned dim);

/// The memref dimension that the tile's `axis` lies along.
unsigned getMemRefDim(BlockAccessOpInterface access, int64_t axis);

/// The stride of the memref along each axis of the tile.
SmallVector<Quantity> getAxisStrides(BlockAccessOpInterface access);

/// The axis of the tile, longer than 1, whose elements are neighbours in
/// memory.
std::optional<int64_t> getContiguousAxis(Bounds &bounds,
                                         BlockAccessOpInterface access);

/// The most elements along `axis` that one access of the target can move, if
/// they are contiguous and aligned.
int64_t getWidthLimit(Type tile, int64_t axis, const TargetInfo &target);

/// Where in the root memref each run along `axis` starts, or without one, each
/// element lies.
Congruence getRunStart(Bounds &bounds, BlockAccessOpInterface access,
                       std::optional<int64_t> axis);

/// The most elements, up to `limit`, by which every run along the contiguous
/// `axis` is proven to be aligned.
int64_t getAlignedWidth(Bounds &bounds, BlockAccessOpInterface access,
                        int64_t axis, int64_t limit);

/// Whether different indices of `memref` are proven to be different elements.
bool hasDistinctElements(Bounds &bounds, Value memref);

} // namespace mlir::tile

#endif // TILE_LIB_ANALYSIS_ACCESSES_H
