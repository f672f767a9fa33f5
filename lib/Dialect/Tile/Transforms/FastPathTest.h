//===- FastPathTest.h - What the fast version assumes ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef TILE_LIB_DIALECT_TILE_TRANSFORMS_FASTPATHTEST_H
#define TILE_LIB_DIALECT_TILE_TRANSFORMS_FASTPATHTEST_H

#include "Analysis/Bounds.h"
#include "Dialect/Tile/Transforms/IndexBuilder.h"
#include "Target/TargetInfo.h"
#include "tile/Dialect/Tile/IR/Tile.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/SetVector.h"

namespace mlir::tile {

/// Collects what the host can test, and the compiler cannot prove, that would
/// make a launch faster.
class FastPathTest {
public:
  FastPathTest(LaunchOp launch, const TargetInfo &target, int64_t threads);

  /// Returns null if there is nothing to test.
  Value build(const IndexBuilder &build);

  bool needsAlignmentAbove(int64_t bytes) const {
    return llvm::any_of(llvm::make_second_range(alignments),
                        [&](int64_t needed) { return needed > bytes; });
  }

private:
  /// For each quantity that the host knows, a power of two that must divide it.
  using Multiples = llvm::SmallMapVector<Quantity, int64_t, 4>;

  bool isOnHost(Quantity quantity) {
    return isDefinedOutside(quantity.getValue(), launch);
  }
  bool findMultiples(Quantity quantity, int64_t factor, Multiples &needed,
                     unsigned depth = 0);
  bool findAlignment(BlockAccessOpInterface access, unsigned runDim,
                     int64_t width, Multiples &needed);
  bool requireUnitStride(Value memref, Quantity stride);
  std::optional<int64_t> requireContiguousAxis(BlockAccessOpInterface access);
  void requireWideAccess(BlockAccessOpInterface access, int64_t axis);
  void requireWideAccess(IndexedAccessOpInterface access);
  int64_t getWantedWidth(Value tile, int64_t axis);
  void requireAlignment(Value memref, int64_t width);
  void requireAtMost(Quantity quantity, int64_t limit);
  void requireCopies(DotOp dot);
  void requireDescriptor(LoadOp load);
  void requireNoOverlap();

  LaunchOp launch;
  const TargetInfo &target;
  int64_t threads;
  BoundsAnalysis analysis;
  Bounds &bounds;
  llvm::MapVector<Value, SmallVector<Operation *>> accessesByRoot;

  /// Those that feed a matrix unit.
  DenseSet<Value> copiedRoots;

  SetVector<Quantity> unitStrides, positives;
  Multiples multiples;
  llvm::SmallMapVector<Quantity, int64_t, 4> limits;
  llvm::SmallMapVector<Value, int64_t, 4> alignments;
  SmallVector<std::tuple<Value, Value, Overlap>> overlaps;
};

} // namespace mlir::tile

#endif // TILE_LIB_DIALECT_TILE_TRANSFORMS_FASTPATHTEST_H
