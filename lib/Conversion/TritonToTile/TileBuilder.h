//===- TileBuilder.h - Terse ops on scalars and tiles ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef TILE_LIB_CONVERSION_TRITONTOTILE_TILEBUILDER_H
#define TILE_LIB_CONVERSION_TRITONTOTILE_TILEBUILDER_H

#include "tile/Dialect/Tile/IR/Tile.h"

namespace mlir::tile {

/// Builds ops that work alike on scalars and on tiles.
class TileBuilder : public ImplicitLocOpBuilder {
public:
  using ImplicitLocOpBuilder::ImplicitLocOpBuilder;

  template <typename OpT, typename... Args>
  Value make(Args &&...args) {
    return OpT::create(*this, std::forward<Args>(args)...)->getResult(0);
  }

  /// Constants in the shape and the element type of `type`.
  Value integer(Type type, int64_t value);
  Value real(Type type, double value);
  Value zero(Type type) { return make<arith::ConstantOp>(getZeroAttr(type)); }

  /// Applies `OpT` to an integer and a constant.
  template <typename OpT>
  Value with(Value x, int64_t constant) {
    return make<OpT>(x, integer(x.getType(), constant));
  }
  Value add(Value x, Value y) { return make<arith::AddIOp>(x, y); }
  Value compare(arith::CmpIPredicate predicate, Value x, Value y) {
    return make<arith::CmpIOp>(predicate, x, y);
  }
  Value compare(arith::CmpIPredicate predicate, Value x, int64_t y) {
    return compare(predicate, x, integer(x.getType(), y));
  }
  Value compare(arith::CmpFPredicate predicate, Value x, Value y) {
    return make<arith::CmpFOp>(predicate, x, y);
  }
  Value select(Value condition, Value x, Value y) {
    return make<arith::SelectOp>(condition, x, y);
  }
  /// The conjunction of two masks, of which a null one is true.
  Value both(Value x, Value y);

  /// Converts integers, `index` among them, to another element type.
  Value resize(Value x, Type element, bool isSigned);
  Value toI64(Value x) { return resize(x, getI64Type(), /*isSigned=*/true); }
  /// The bits of `x` as they lie in memory, where an i1 takes a byte.
  Value toBits(Value x);
  Value fromBits(Value bits, Type element);

  /// Repeats a scalar in `shape`, if that has axes.
  Value splat(Value scalar, ArrayRef<int64_t> shape);
  /// Repeats a tile of rank 1 along all but `axis` of `shape`.
  Value spread(Value line, int64_t axis, ArrayRef<int64_t> shape);
  Value iota(int64_t size, Type element);
  Value reshape(Value tile, ArrayRef<int64_t> shape);
  Value reduce(vector::CombiningKind kind, Value tile, int64_t axis);
  /// Combines all elements of a tile; a scalar stays as it is.
  Value reduceAll(vector::CombiningKind kind, Value x);
  /// The scalar that `x` is or repeats, or null.
  Value findScalar(Value x);
};

/// A tile of `shape`, or a scalar if that has no axes.
Type getTileOrScalar(ArrayRef<int64_t> shape, Type element);

inline ArrayRef<int64_t> getShape(Value value) {
  return getShape(value.getType());
}

} // namespace mlir::tile

#endif // TILE_LIB_CONVERSION_TRITONTOTILE_TILEBUILDER_H
