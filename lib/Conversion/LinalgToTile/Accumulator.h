//===- Accumulator.h - Runs a nest tile by tile ---------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef TILE_LIB_CONVERSION_LINALGTOTILE_ACCUMULATOR_H
#define TILE_LIB_CONVERSION_LINALGTOTILE_ACCUMULATOR_H

#include "Conversion/LinalgToTile/TileBuilder.h"

#include <memory>

namespace mlir::tile {

/// A program's view of memory, in which it reads what it has written.
class TileMemory {
public:
  virtual ~TileMemory() = default;
  virtual Tile read(const Place &place) = 0;
  virtual void write(const Place &place, const Tile &tile) = 0;
  /// Whether `place` is the same in each iteration of the current loops, so
  /// that it can wait in registers.
  virtual bool isInvariant(const Place &place) const = 0;
};

/// Builds a member's share of the loops of its stage, by the member's method.
class Accumulator {
public:
  static std::unique_ptr<Accumulator>
  create(const Member &member, const TileBuilder &build, TileMemory &memory);
  virtual ~Accumulator() = default;

  /// Before the loops: sets `state`.
  virtual void start() = 0;
  /// In the loops: works on one tile, and updates `state`.
  virtual void step() = 0;
  /// After the loops: writes the outputs that `state` stood for.
  virtual void finish() = 0;

  /// What the loops carry. Its tiles keep their axes.
  SmallVector<Tile> state;
};

} // namespace mlir::tile

#endif // TILE_LIB_CONVERSION_LINALGTOTILE_ACCUMULATOR_H
