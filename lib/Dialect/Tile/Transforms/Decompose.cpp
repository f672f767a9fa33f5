//===- Decompose.cpp - Rewrite ops in terms of fewer ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Dialect/Tile/Transforms/IndexBuilder.h"
#include "Dialect/Tile/Transforms/Transforms.h"
#include "Dialect/Tile/Transforms/Utils.h"

#include "mlir/Dialect/Utils/StaticValueUtils.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using namespace mlir::tile;

namespace {
/// Replaces one op. What tells inside from outside is plain arithmetic on
/// `tile.iota`, so bounds propagation can fold it.
class Decomposer {
public:
  explicit Decomposer(Operation *op)
      : builder(op), loc(op->getLoc()), build(builder, loc) {}

  Value decompose(SliceOp op);
  Value decompose(UpdateOp op);
  Value decompose(ConcatenateOp op);
  Value decompose(MaskedLoadOp op);
  Value decompose(MaskedStoreOp op);
  Value decompose(ScanOp op);

private:
  Value splat(IndexBuilder::Operand scalar, Type like);
  Value getPositions(int64_t count);
  /// Repeats a tile of rank 1 along all but `axis` of a tile like `like`.
  Value spread(Value line, int64_t axis, Type like);
  SmallVector<Value> getBlockIndices(ValueRange offsets, Type tile);
  /// Limits `offset` to where `span` elements from it still miss `extent`, so
  /// that no sum with it overflows.
  Value clamp(Value offset, int64_t span, int64_t extent);
  AffineExpr getExpr(Value offset);
  Value remap(Value source, ArrayRef<AffineExpr> coordinates, Type type);
  /// Takes `inside` where all of `conditions`, scalars or tiles, hold.
  Value select(ArrayRef<Value> conditions, Value inside, Value outside);
  Value concatenate(ArrayRef<Value> sources, int64_t axis,
                    RankedTensorType type);

  OpBuilder builder;
  Location loc;
  IndexBuilder build;
  SmallVector<Value> symbols;
};
} // namespace

Value Decomposer::splat(IndexBuilder::Operand scalar, Type like) {
  Value value = build.get(scalar);
  if (!isTileType(like))
    return value;
  return builder.createOrFold<BroadcastOp>(
      loc, withElementType(like, value.getType()), value);
}

Value Decomposer::getPositions(int64_t count) {
  return IotaOp::create(builder, loc,
                        RankedTensorType::get({count}, builder.getIndexType()));
}

Value Decomposer::spread(Value line, int64_t axis, Type like) {
  return builder.createOrFold<BroadcastOp>(
      loc, withElementType(like, getElementTypeOrSelf(line)), line,
      ArrayRef(axis));
}

Value Decomposer::clamp(Value offset, int64_t span, int64_t extent) {
  return build.min(build.max(offset, -span), extent);
}

AffineExpr Decomposer::getExpr(Value offset) {
  if (std::optional<int64_t> constant = getConstantIntValue(offset))
    return builder.getAffineConstantExpr(*constant);
  symbols.push_back(offset);
  return builder.getAffineSymbolExpr(symbols.size() - 1);
}

Value Decomposer::remap(Value source, ArrayRef<AffineExpr> coordinates,
                        Type type) {
  return RemapOp::create(builder, loc, type, source, symbols,
                         AffineMap::get(getShape(type).size(), symbols.size(),
                                        coordinates, builder.getContext()));
}

Value Decomposer::select(ArrayRef<Value> conditions, Value inside,
                         Value outside) {
  for (Value condition : conditions)
    inside =
        builder.createOrFold<arith::SelectOp>(loc, condition, inside, outside);
  return inside;
}

Value Decomposer::decompose(SliceOp op) {
  ArrayRef<int64_t> from = op.getSource().getType().getShape(),
                    to = getShape(op.getType());
  SmallVector<AffineExpr> coordinates;
  SmallVector<Value> conditions;
  for (auto [dim, extent, offset] : llvm::enumerate(from, op.getOffsets())) {
    int64_t axis = static_cast<int64_t>(dim + to.size() - from.size());
    int64_t count = axis < 0 ? 1 : to[axis];
    int64_t stride = count == 1 ? 1 : op.getStride(axis);
    Value first = clamp(offset, count * stride, extent);
    coordinates.push_back(getExpr(extent == 1 ? build.get(0) : first));
    if (count == 1) {
      conditions.push_back(build.isBelow(first, extent));
      continue;
    }
    if (extent > 1)
      coordinates.back() =
          coordinates.back() + builder.getAffineDimExpr(axis) * stride;
    Value at = getPositions(count);
    Type line = at.getType();
    at = build.mul(at, splat(stride, line));
    at = build.add(at, splat(first, line));
    conditions.push_back(
        spread(build.isBelow(at, splat(extent, line)), axis, op.getType()));
  }
  Value pad = op.getPad();
  if (!pad)
    pad = arith::ConstantOp::create(
        builder, loc, builder.getZeroAttr(getElementTypeOrSelf(op.getType())));
  Value inside = remap(op.getSource(), coordinates, op.getType());
  return select(conditions, inside, splat(pad, op.getType()));
}

Value Decomposer::decompose(UpdateOp op) {
  ArrayRef<int64_t> from = getShape(op.getValue().getType()),
                    to = op.getType().getShape();
  SmallVector<AffineExpr> coordinates;
  SmallVector<Value> conditions;
  SmallVector<int64_t> dims;
  bool isAligned = true;
  for (auto [dim, extent, offset] : llvm::enumerate(to, op.getOffsets())) {
    int64_t axis = static_cast<int64_t>(dim + from.size() - to.size());
    int64_t count = axis < 0 ? 1 : from[axis];
    int64_t stride = count == 1 ? 1 : op.getStride(axis);
    Value first = clamp(offset, count * stride, extent);
    Value at = getPositions(extent);
    Type line = at.getType();
    at = build.sub(at, splat(first, line));
    Value lands = build.isBelow(at, splat(count * stride, line));
    if (stride > 1) {
      Value gap = build.remU(at, splat(stride, line));
      lands = build.both(lands, build.eq(gap, splat(0, line)));
    }
    conditions.push_back(spread(lands, dim, op.getType()));
    if (axis < 0)
      continue;
    dims.push_back(dim);
    coordinates.push_back(count == 1
                              ? builder.getAffineConstantExpr(0)
                              : (builder.getAffineDimExpr(dim) - getExpr(first))
                                    .floorDiv(stride));
    isAligned &= count == 1 ||
                 (count == extent && isa<AffineDimExpr>(coordinates.back()));
  }
  Value inside = isAligned ? BroadcastOp::create(builder, loc, op.getType(),
                                                 op.getValue(), dims)
                           : remap(op.getValue(), coordinates, op.getType());
  return select(conditions, inside, op.getTarget());
}

Value Decomposer::concatenate(ArrayRef<Value> sources, int64_t axis,
                              RankedTensorType type) {
  int64_t first = 0;
  Value result;
  for (Value source : sources) {
    SmallVector<AffineExpr> coordinates(
        builder.getMultiDimIdentityMap(type.getRank()).getResults());
    coordinates[axis] = coordinates[axis] - first;
    Value part = remap(source, coordinates, type);
    if (result) {
      Value at = getPositions(type.getDimSize(axis));
      Value lands = build.le(splat(first, at.getType()), at);
      part = select(spread(lands, axis, type), part, result);
    }
    result = part;
    first += getShape(source.getType())[axis];
  }
  return result;
}

/// Each source costs as much as the whole result, so many are joined in groups.
Value Decomposer::decompose(ConcatenateOp op) {
  constexpr size_t kGroupSize = 32;
  int64_t axis = op.getAxis();
  auto join = [&](ArrayRef<Value> group) {
    SmallVector<int64_t> shape(getShape(group.front().getType()));
    for (Value part : group.drop_front())
      shape[axis] += getShape(part.getType())[axis];
    return concatenate(
        group, axis,
        RankedTensorType::get(shape, op.getType().getElementType()));
  };
  SmallVector<Value> parts(op.getSources());
  while (parts.size() > kGroupSize) {
    SmallVector<Value> groups;
    for (size_t first = 0; first < parts.size(); first += kGroupSize)
      groups.push_back(
          join(ArrayRef(parts).drop_front(first).take_front(kGroupSize)));
    parts = std::move(groups);
  }
  return concatenate(parts, axis, op.getType());
}

/// A sum that wraps is negative, and so still out of bounds.
SmallVector<Value> Decomposer::getBlockIndices(ValueRange offsets, Type tile) {
  SmallVector<Value> indices(offsets);
  ArrayRef<int64_t> shape = getShape(tile);
  for (auto [axis, extent, index] : llvm::enumerate(
           shape, MutableArrayRef(indices).take_back(shape.size()))) {
    Value at = getPositions(extent);
    index = spread(build.add(at, splat(index, at.getType())), axis, tile);
  }
  return indices;
}

Value Decomposer::decompose(MaskedLoadOp op) {
  return GatherOp::create(builder, loc, op.getType(), op.getMemref(),
                          getBlockIndices(op.getIndices(), op.getType()),
                          op.getMask(), op.getPad());
}

Value Decomposer::decompose(MaskedStoreOp op) {
  ScatterOp::create(builder, loc, op.getValue(), op.getMemref(),
                    getBlockIndices(op.getIndices(), op.getValue().getType()),
                    op.getMask());
  return nullptr;
}

/// Narrow floats accumulate in f32.
Value Decomposer::decompose(ScanOp op) {
  Value source = op.getSource();
  Type element = op.getType().getElementType();
  if (element.isF16() || element.isBF16()) {
    element = builder.getF32Type();
    source = arith::ExtFOp::create(builder, loc, op.getType().clone(element),
                                   source);
  }
  auto scan =
      ScanByOp::create(builder, loc, source.getType(), source, op.getAxis());
  Block *body = builder.createBlock(&scan.getCombiner(), {}, {element, element},
                                    {loc, loc});
  YieldOp::create(builder, loc,
                  vector::makeArithReduction(builder, loc, op.getKind(),
                                             body->getArgument(0),
                                             body->getArgument(1)));
  builder.setInsertionPointAfter(scan);
  if (source == op.getSource())
    return scan.getResult(0);
  return arith::TruncFOp::create(builder, loc, op.getType(), scan.getResult(0));
}

void tile::decomposeOps(func::FuncOp entry) {
  entry.walk([](Operation *op) {
    TypeSwitch<Operation *>(op)
        .Case<ConcatenateOp, MaskedLoadOp, MaskedStoreOp, ScanOp, SliceOp,
              UpdateOp>([&](auto typed) {
          if (Value result = Decomposer(op).decompose(typed))
            op->getResult(0).replaceAllUsesWith(result);
          op->erase();
        });
  });
}
