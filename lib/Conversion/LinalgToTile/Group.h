//===- Group.h - Nests that share a launch --------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef TILE_LIB_CONVERSION_LINALGTOTILE_GROUP_H
#define TILE_LIB_CONVERSION_LINALGTOTILE_GROUP_H

#include "Conversion/LinalgToTile/Nest.h"

namespace mlir::tile {

/// A nest whose loops have been matched to the dimensions of its group.
struct Member {
  const Nest *nest;
  /// For each loop.
  SmallVector<unsigned> dims;

  /// The place of `operand`, in the dimensions of the group.
  Place getPlace(const Operand &operand) const;
  SmallVector<unsigned> getParallelDims() const;
  bool writes(Value memref) const;
  bool touches(Value memref) const;
};

/// Members that a program runs in one nest of loops over `dims`.
struct Stage {
  SmallVector<unsigned> dims;
  SmallVector<const Member *> members;
};

/// Neighbouring nests that one launch can run, provided that different memrefs
/// do not overlap. Each program works on a tile of the grid's dimensions, and
/// needs nothing that another program makes.
class Group {
public:
  explicit Group(const Nest &nest);

  /// The group of the last of `nests`, with as many before it as pay off.
  static Group formAtEnd(ArrayRef<const Nest *> nests);

  /// In the order of the source.
  ArrayRef<Member> getMembers() const { return members; }
  /// For each dimension.
  ArrayRef<OpFoldResult> getSizes() const { return sizes; }
  /// The dimensions that are parallel in all members.
  SmallVector<unsigned> getGridDims() const;
  /// What each program runs, in order.
  SmallVector<Stage> getStages() const;

  /// Whether the group is right if the two memrefs are the very same.
  bool worksInPlace(Value written, Value read) const;

private:
  LogicalResult prepend(const Nest &nest);
  bool isProfitable() const;

  SmallVector<Member, 1> members;
  SmallVector<OpFoldResult> sizes;
};

} // namespace mlir::tile

#endif // TILE_LIB_CONVERSION_LINALGTOTILE_GROUP_H
