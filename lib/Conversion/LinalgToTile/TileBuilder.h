//===- TileBuilder.h - Tiles with named axes ------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef TILE_LIB_CONVERSION_LINALGTOTILE_TILEBUILDER_H
#define TILE_LIB_CONVERSION_LINALGTOTILE_TILEBUILDER_H

#include "Conversion/LinalgToTile/Tiling.h"

namespace mlir::tile {

/// A value at each point of a program's part of the iteration space. It has an
/// axis only for the dimensions along which it varies, and is a scalar if there
/// are none.
struct Tile {
  Value value;
  SmallVector<unsigned, 4> axes;

  Type getElementType() const;
};

/// The tile of each value of a nest's body.
using TileMap = DenseMap<Value, Tile>;

/// Builds the ops of a launch at a builder's insertion point.
class TileBuilder {
public:
  TileBuilder(OpBuilder &builder, Location loc, ArrayRef<OpFoldResult> sizes,
              const Tiling &tiling)
      : builder(builder), loc(loc), sizes(sizes), tiling(tiling),
        offsets(sizes.size()) {}

  Value getSize(unsigned dim) const;
  int64_t getTileSize(unsigned dim) const { return tiling.tileSizes[dim]; }
  /// Whether exactly one tile covers `dim`.
  bool isOneTile(unsigned dim) const;
  /// Says where the current tile starts.
  void setOffset(unsigned dim, Value offset) { offsets[dim] = offset; }

  /// Those of `dims` that tiles have an axis for, in the usual order.
  SmallVector<unsigned, 4> getAxes(ArrayRef<unsigned> dims) const;
  Type getType(Type element, ArrayRef<unsigned> axes) const;
  /// Transposes and broadcasts `tile` to `axes`, which include its own.
  Value arrange(const Tile &tile, ArrayRef<unsigned> axes) const;

  Tile getConstant(TypedAttr value) const;
  Tile getIndex(unsigned dim) const;
  /// Which elements lie within the sizes of `dims`.
  Tile getMask(ArrayRef<unsigned> dims) const;

  /// Calls `create` on `operands`, once they have the same axes.
  Tile map(ArrayRef<Tile> operands,
           function_ref<Value(ValueRange)> create) const;
  template <typename OpT>
  Tile apply(ArrayRef<Tile> operands) const {
    return map(operands, [&](ValueRange values) -> Value {
      return OpT::create(builder, loc, values);
    });
  }
  /// Does what `scalarOp`, an elementwise op, does.
  SmallVector<Tile, 1> applyLike(Operation *scalarOp,
                                 ArrayRef<Tile> operands) const;
  Tile select(const Tile &condition, const Tile &yes, const Tile &no) const;
  Tile combine(vector::CombiningKind kind, const Tile &lhs,
               const Tile &rhs) const;
  /// Removes those of `dims` that are axes of `tile`.
  Tile reduce(vector::CombiningKind kind, Tile tile,
              ArrayRef<unsigned> dims) const;
  /// Widens or rounds floats to `element`.
  Tile convert(const Tile &tile, Type element) const;

  Tile load(const Place &place) const;
  void store(const Tile &tile, const Place &place) const;

  /// Adds to `tiles` all values of the body of `member` that follow from those
  /// that it has.
  void evaluate(const Member &member, TileMap &tiles) const;

  OpBuilder &builder;
  Location loc;

private:
  SmallVector<unsigned, 4> getCommonAxes(ArrayRef<Tile> tiles) const;
  void evaluate(Operation *op, ArrayRef<Tile> operands, const Member &member,
                TileMap &tiles) const;
  void evaluate(Block &block, const Member &member, TileMap &tiles) const;

  /// The block of memory that the current tile covers.
  struct Window;
  Window getWindow(const Place &place) const;

  ArrayRef<OpFoldResult> sizes;
  const Tiling &tiling;
  SmallVector<Value> offsets;
};

/// The tile of a value of a body, or of one that the body captures.
Tile lookupTile(const TileMap &tiles, Value value);

} // namespace mlir::tile

#endif // TILE_LIB_CONVERSION_LINALGTOTILE_TILEBUILDER_H
