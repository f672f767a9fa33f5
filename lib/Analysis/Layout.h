//===- Layout.h - The algebra of tile layouts -----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef TILE_LIB_ANALYSIS_LAYOUT_H
#define TILE_LIB_ANALYSIS_LAYOUT_H

#include "tile/Dialect/Tile/IR/LayoutDigit.h"

#include "mlir/Support/LLVM.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/Support/Error.h"

namespace mlir::tile {

/// Mixed-radix digits, fastest first.
using Digits = SmallVector<LayoutDigit, 4>;

/// The number of values that `digits` take together.
int64_t countValues(ArrayRef<LayoutDigit> digits);

/// The largest coordinate in `dim` that `digits` add up to.
int64_t getReach(ArrayRef<LayoutDigit> digits, int64_t dim);

/// Neighbouring elements along an axis that lie in one digit of a thread's
/// registers, and then one digit of lanes.
struct Segment {
  struct Part {
    int64_t count = 1;
    /// How far apart the numbers of the registers or lanes are.
    int64_t step = 1;
  };
  Part registers, lanes;

  int64_t getLength() const { return registers.count * lanes.count; }
};

/// Maps each slot (register, lane, subgroup) to an element of a tile; see
/// `LayoutAttr`. Operations return canonical layouts, so two that place every
/// element alike compare equal.
struct Layout {
  Digits registers, lanes, subgroups;

  static constexpr int64_t kDropped = -1;

  /// Gives each thread runs of `run` neighbouring elements along `order[0]`,
  /// and spreads lanes, then subgroups, then registers over the dimensions in
  /// `order`. Lanes past `leadingLanes` go to the other dimensions first.
  /// `numLanes` is a power of two.
  static Layout getBlocked(ArrayRef<int64_t> shape, ArrayRef<int64_t> order,
                           int64_t run, int64_t numLanes, int64_t numSubgroups,
                           int64_t leadingLanes = INT64_MAX);

  /// Every thread holds the one element of a scalar.
  static Layout getUniform(int64_t numLanes, int64_t numSubgroups);

  /// Checks the constraints of `LayoutAttr`.
  llvm::Error verify(ArrayRef<int64_t> shape) const;

  auto getDigits() {
    return llvm::concat<LayoutDigit>(registers, lanes, subgroups);
  }
  auto getDigits() const {
    return llvm::concat<const LayoutDigit>(registers, lanes, subgroups);
  }

  int64_t getNumRegisters() const { return countValues(registers); }
  int64_t getNumLanes() const { return countValues(lanes); }
  int64_t getNumSubgroups() const { return countValues(subgroups); }

  /// The extent in `dim` that the slots reach, hidden ones included.
  int64_t getCoverage(int64_t dim) const;

  bool hidesSlots(ArrayRef<int64_t> shape) const;

  /// Registers come in runs of this many neighbouring elements along
  /// `getRunDim()`, each starting at a multiple of the length.
  int64_t getRunLength() const;
  int64_t getRunDim() const;

  /// Whether several threads hold the same element.
  bool isReplicated() const;

  SmallVector<int64_t> getCoordinates(int64_t rank, int64_t reg, int64_t lane,
                                      int64_t subgroup) const;

  /// Drops digits of size 1 and merges neighbours that act as one.
  Layout canonicalize() const;

  /// Renames dimension `d` to `newDims[d]`. Along a `kDropped` dimension,
  /// threads come to replicate and registers go.
  Layout mapDims(ArrayRef<int64_t> newDims) const;

  /// The layout that a reduction along `axis` leaves, of rank one less.
  Layout dropDim(int64_t rank, int64_t axis) const;

  /// The layout once each subgroup has combined what it holds along `axis`,
  /// which then counts those subgroups.
  Layout reduceWithinSubgroups(int64_t axis) const;

  /// A layout with the same `dropDim`, in which every subgroup holds the whole
  /// of `axis`. Up to `maxLanes` of the lanes that moved along it share the
  /// `extent` elements; registers hold the rest.
  Layout gatherAxis(int64_t axis, int64_t extent, int64_t maxLanes) const;

  /// Covers `shape` instead: surplus threads come to replicate, and registers
  /// are dropped or added.
  Layout fitTo(ArrayRef<int64_t> shape) const;

  /// The layout with one element for each `factor` neighbours along `dim`, held
  /// by all threads that held any of them, if the digits allow.
  std::optional<Layout> coarsen(int64_t dim, int64_t factor) const;

  /// The layout under which a row-major reshape leaves each element in its
  /// slot, if there is one.
  std::optional<Layout> reshape(ArrayRef<int64_t> from,
                                ArrayRef<int64_t> to) const;

  /// Of the threads that hold an element, all but the first get hidden slots.
  Layout hideReplicas() const;

  /// Gives each thread neighbouring elements along `axis`, and then each
  /// subgroup.
  Layout packRegisters(int64_t axis) const;

  Segment getSegment(int64_t axis) const;

  bool operator==(const Layout &) const = default;
};

raw_ostream &operator<<(raw_ostream &os, const Layout &layout);

} // namespace mlir::tile

#endif // TILE_LIB_ANALYSIS_LAYOUT_H
