//===- Route.h - Moving elements within a subgroup ------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef TILE_LIB_ANALYSIS_ROUTE_H
#define TILE_LIB_ANALYSIS_ROUTE_H

#include "Analysis/Layout.h"

#include "mlir/IR/AffineMap.h"

namespace mlir::tile {

/// A tile's shape, and where its elements are.
struct Placement {
  ArrayRef<int64_t> shape;
  Layout layout;
};

/// Makes one tile of the elements of another.
struct Move {
  Placement from, to;
  /// From coordinates of `to` to those of `from`; null for the identity.
  /// Symbols are known only at run time.
  AffineMap map;
};

/// The value of `expr`, which has no symbols.
int64_t evaluate(AffineExpr expr, ArrayRef<int64_t> coordinates);

/// The result of `map` along which each aligned run of `length` along `dim`
/// lands as an aligned run, while the other results stay; or `kDropped`.
int64_t findRunDim(AffineMap map, int64_t dim, int64_t length);

/// How a move can do without shared memory: each thread reads its own
/// registers, or shuffles those of its subgroup.
///
/// The number of a source register is the sum of a part from the dimensions
/// that the map fixes, and one from those that its symbols move.
struct Route {
  struct Step {
    /// The fixed parts that some thread needs.
    SmallVector<int64_t, 2> registers;
    bool crossesLanes = false;
  };

  /// Returns nothing if an element changes subgroups, or if the code would be
  /// too long.
  static std::optional<Route> find(const Move &move);

  int64_t countShuffles() const;
  int64_t countSelects() const;

  /// One for each register of the result.
  SmallVector<Step, 0> steps;
  SmallVector<int64_t> movingDims;
  /// The values that the moving part can take.
  SmallVector<int64_t> movingRegisters = {0};
  /// Whether the moving part is the same for all threads, so that they can pick
  /// a register first, and shuffle only that.
  bool picksAlike = true;
};

} // namespace mlir::tile

#endif // TILE_LIB_ANALYSIS_ROUTE_H
