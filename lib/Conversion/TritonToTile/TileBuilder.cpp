//===- TileBuilder.cpp - Terse ops on scalars and tiles -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Conversion/TritonToTile/TileBuilder.h"

#include "Dialect/Tile/Transforms/Utils.h"

#include "mlir/IR/Matchers.h"

using namespace mlir;
using namespace mlir::tile;

Type tile::getTileOrScalar(ArrayRef<int64_t> shape, Type element) {
  return shape.empty() ? element : RankedTensorType::get(shape, element);
}

Value TileBuilder::integer(Type type, int64_t value) {
  return createIntConstant(*this, getLoc(), type, value);
}

Value TileBuilder::real(Type type, double value) {
  return splat(
      make<arith::ConstantOp>(getFloatAttr(getElementTypeOrSelf(type), value)),
      getShape(type));
}

Value TileBuilder::both(Value x, Value y) {
  if (!x || !y)
    return x ? x : y;
  return make<arith::AndIOp>(x, y);
}

Value TileBuilder::resize(Value x, Type element, bool isSigned) {
  Type from = getElementTypeOrSelf(x);
  Type type = withElementType(x.getType(), element);
  if (from == element)
    return x;
  if (from.isIndex() || element.isIndex())
    return isSigned ? make<arith::IndexCastOp>(type, x)
                    : make<arith::IndexCastUIOp>(type, x);
  if (from.getIntOrFloatBitWidth() > element.getIntOrFloatBitWidth())
    return make<arith::TruncIOp>(type, x);
  return isSigned ? make<arith::ExtSIOp>(type, x)
                  : make<arith::ExtUIOp>(type, x);
}

Value TileBuilder::toBits(Value x) {
  Type bits = getIntegerType(8 * getElementBytes(x.getType()));
  if (getElementTypeOrSelf(x).isInteger())
    return resize(x, bits, /*isSigned=*/false);
  return make<arith::BitcastOp>(withElementType(x.getType(), bits), x);
}

Value TileBuilder::fromBits(Value bits, Type element) {
  if (element.isInteger(1))
    return compare(arith::CmpIPredicate::ne, bits, 0);
  return createOrFold<arith::BitcastOp>(
      withElementType(bits.getType(), element), bits);
}

Value TileBuilder::splat(Value scalar, ArrayRef<int64_t> shape) {
  if (shape.empty())
    return scalar;
  return make<BroadcastOp>(getTileOrScalar(shape, scalar.getType()), scalar);
}

Value TileBuilder::spread(Value line, int64_t axis, ArrayRef<int64_t> shape) {
  return make<BroadcastOp>(getTileOrScalar(shape, getElementTypeOrSelf(line)),
                           line, ArrayRef(axis));
}

Value TileBuilder::iota(int64_t size, Type element) {
  return make<IotaOp>(getTileOrScalar(size, element));
}

Value TileBuilder::reshape(Value tile, ArrayRef<int64_t> shape) {
  if (getShape(tile) == shape)
    return tile;
  return make<ReshapeOp>(getTileOrScalar(shape, getElementTypeOrSelf(tile)),
                         tile);
}

Value TileBuilder::reduce(vector::CombiningKind kind, Value tile,
                          int64_t axis) {
  SmallVector<int64_t> shape(getShape(tile));
  shape.erase(shape.begin() + axis);
  return make<ReduceOp>(getTileOrScalar(shape, getElementTypeOrSelf(tile)),
                        kind, tile, axis);
}

Value TileBuilder::reduceAll(vector::CombiningKind kind, Value x) {
  while (!getShape(x).empty())
    x = reduce(kind, x, std::ssize(getShape(x)) - 1);
  return x;
}

Value TileBuilder::findScalar(Value x) {
  while (auto broadcast = x.getDefiningOp<BroadcastOp>())
    x = broadcast.getSource();
  if (SplatElementsAttr splat; matchPattern(x, m_Constant(&splat)))
    return make<arith::ConstantOp>(splat.getSplatValue<TypedAttr>());
  return getShape(x).empty() ? x : nullptr;
}
