//===- Blocks.h - Indexed accesses as blocks ------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef TILE_LIB_CONVERSION_TRITONTOTILE_RAISE_BLOCKS_H
#define TILE_LIB_CONVERSION_TRITONTOTILE_RAISE_BLOCKS_H

#include "Conversion/TritonToTile/Raise/Forms.h"

namespace mlir::tile {

/// A block of a strided view of a buffer.
struct ViewBlock {
  struct Dimension {
    Polynomial index, size, stride;
    bool isInBounds;
  };

  Polynomial offset;
  /// The last ones are the axes of the tile.
  SmallVector<Dimension, 3> dimensions;
  /// Unless all of these hold, no element is accessed.
  SmallVector<Conjunct, 1> guards;
};

/// The block that has just the elements of `access`, a gather or a scatter of a
/// tile in a memref of rank 1. It is right under what `forms` then assumes,
/// which includes that no element lies at or past `bufferSize`, if given.
std::optional<ViewBlock> findBlock(Forms &forms,
                                   IndexedAccessOpInterface access,
                                   const std::optional<Polynomial> &bufferSize);

} // namespace mlir::tile

#endif // TILE_LIB_CONVERSION_TRITONTOTILE_RAISE_BLOCKS_H
