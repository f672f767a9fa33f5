//===- MatrixPlan.h - Tiling a product by an instruction ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef TILE_LIB_ANALYSIS_MATRIXPLAN_H
#define TILE_LIB_ANALYSIS_MATRIXPLAN_H

#include "Target/MatrixInstruction.h"

#include <array>

namespace mlir::tile {

enum class Factor { Lhs, Rhs };

/// The axis of a factor that the product sums over.
constexpr int64_t getSummedAxis(Factor factor) {
  return factor == Factor::Lhs ? 1 : 0;
}

/// How the subgroups of a program share a matrix of sums. Along each axis the
/// instruction's fragment comes first, then the subgroups, then repeats.
struct MatrixPlan {
  /// Nothing if `subgroups` does not suit the instruction or the program.
  static std::optional<MatrixPlan> get(const MatrixInstruction &instruction,
                                       ArrayRef<int64_t> shape,
                                       ArrayRef<int64_t> subgroups,
                                       int64_t numSubgroups);

  /// The plan in which a subgroup has the least to compute and to read, if any
  /// fits `registers`. `wantsWholeRows` favours one that keeps each row of the
  /// sums in one subgroup.
  static std::optional<MatrixPlan>
  choose(const MatrixInstruction &instruction, ArrayRef<int64_t> shape,
         int64_t numSubgroups, int64_t registers, bool wantsWholeRows);

  /// The rows (0) or the columns (1) that all instructions cover.
  int64_t getCoverage(int64_t axis) const;

  /// Registers are ordered by fragment, then by column, then by row.
  Layout getSumLayout() const;

  /// The layout of a factor that is `depth` long along the summed axis.
  /// Registers are ordered by fragment, then by step, then by repeat.
  Layout getFactorLayout(Factor factor, int64_t depth) const;

  /// The axis of `factor` that must be contiguous in shared memory, if one
  /// must.
  std::optional<int64_t> getRequiredAxis(Factor factor) const;

  /// With as many columns as one of this plan's instructions takes.
  MatrixInstruction instruction;
  std::array<int64_t, 2> subgroups, repeats;
  /// Subgroups that only repeat the work of others.
  int64_t replicas;
};

/// How a matrix lies in one slot of a panel buffer; see `tile.panel_store`.
struct Panels {
  /// For `depth` steps of `factor`, with `contiguousAxis` along the rows.
  static Panels get(const MatrixPlan &plan, Factor factor, int64_t depth,
                    int64_t contiguousAxis, const TargetInfo &target);

  /// The shape of the tile that fills a slot.
  std::array<int64_t, 2> getTileShape() const;
  int64_t getContiguousAxis() const { return isTransposed ? 0 : 1; }
  int64_t getSlotElements() const { return count * rows * width; }

  /// How many neighbours of a row, at most, the swizzle keeps together.
  int64_t getRunLimit() const;

  /// A layout of the tile whose runs of `run` elements along `axis` fill a slot
  /// with few bank conflicts. Across the buffer's rows, each thread also holds
  /// a few neighbouring runs, which it can transpose.
  Layout getFillLayout(ArrayRef<int64_t> shape, int64_t axis, int64_t run,
                       int64_t numLanes, int64_t numSubgroups) const;

  int64_t count, rows, width;
  int64_t swizzleMask = 0, swizzleShift = 0;
  bool isTransposed = false;

  bool operator==(const Panels &) const = default;
};

} // namespace mlir::tile

#endif // TILE_LIB_ANALYSIS_MATRIXPLAN_H
