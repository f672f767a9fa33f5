//===- Buffers.h - Accesses through Triton's pointers ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef TILE_LIB_CONVERSION_TRITONTOTILE_BUFFERS_H
#define TILE_LIB_CONVERSION_TRITONTOTILE_BUFFERS_H

#include "Conversion/TritonToTile/TileBuilder.h"

namespace mlir::tile {

/// The elements that one of Triton's accesses names. All values have one shape.
struct PointerAccess {
  /// The arguments of the entry into which the pointers may lead.
  SmallVector<BlockArgument, 1> buffers;
  /// For each element, the number of its argument.
  Value buffer;
  /// In i64, counting elements of `element`.
  Value index;
  /// Null if all elements take part.
  Value mask;
  /// What the pointers point to, which after a cast no buffer need hold.
  Type element;
};

/// `other` is for the elements that are masked off, and may be null.
Value buildLoad(TileBuilder &b, const PointerAccess &access, Value other);

void buildStore(TileBuilder &b, const PointerAccess &access, Value value);

struct AtomicUpdate {
  AtomicKind kind;
  MemoryOrder order;
  Value value;
  /// Makes an exchange a compare-and-swap.
  Value expected;
};

/// Whether `buildAtomic` can be given `access`: no element may span several of
/// its buffer, or be a boolean.
bool canBeAtomic(const PointerAccess &access);

/// Returns what memory held before.
Value buildAtomic(TileBuilder &b, const PointerAccess &access,
                  const AtomicUpdate &update);

} // namespace mlir::tile

#endif // TILE_LIB_CONVERSION_TRITONTOTILE_BUFFERS_H
