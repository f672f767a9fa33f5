//===- TranslateShapes.cpp - Rearranging tensors --------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Conversion/TritonToTile/Translator.h"

#include "Dialect/Tile/Transforms/Transforms.h"

using namespace mlir;
using namespace mlir::tile;

static Type withShape(Value like, ArrayRef<int64_t> shape) {
  return getTileOrScalar(shape, getElementTypeOrSelf(like));
}

static bool isKeptFlat(RankedTensorType type) {
  return type.getRank() > kMaxTileRank;
}

Translator::Parts Translator::mapTiles(Value source,
                                       function_ref<Value(Value)> rearrange) {
  Parts result = parts.at(source);
  for (Value &part : result)
    if (isTileType(part.getType()))
      part = rearrange(part);
  return result;
}

Translator::Parts
Translator::zipTiles(Value lhs, Value rhs,
                     function_ref<Value(Value, Value)> merge) {
  Parts result = {merge(get(lhs), get(rhs))};
  if (tt::isPointers(lhs.getType())) {
    Value left = getIndex(lhs), right = getIndex(rhs);
    result.append({b.zero(b.getI64Type()), merge(left, right)});
  }
  return result;
}

void Translator::translate(tt::MakeRangeOp op) {
  set(op, b.with<arith::AddIOp>(b.make<IotaOp>(op.getType()),
                                op.getStartAttr().getInt()));
}

void Translator::translate(tt::SplatOp op) {
  SmallVector<int64_t> shape = getTileShape(op.getType());
  Parts result = parts.at(op.getSource());
  result.front() = b.splat(result.front(), shape);
  if (tt::isPointers(op.getType()))
    result.push_back(b.zero(getTileOrScalar(shape, b.getI64Type())));
  set(op, result);
}

void Translator::translate(tt::UnsplatOp op) {
  Parts result = mapTiles(op.getSource(), [&](Value tile) {
    SmallVector<Value> origin(getShape(tile).size(), b.zero(b.getIndexType()));
    return b.make<SliceOp>(getElementTypeOrSelf(tile), tile, origin,
                           /*strides=*/nullptr, /*pad=*/nullptr);
  });
  if (tt::isPointers(op.getType()))
    result = {result[Buffer], b.add(result[Start], result[Offsets])};
  set(op, result);
}

/// Stretches a flat tile from the shape `from` to `to`, one run of axes a time.
static Value broadcastFlat(TileBuilder &b, Value tile, ArrayRef<int64_t> from,
                           ArrayRef<int64_t> to) {
  for (size_t axis = 0; axis < to.size(); ++axis) {
    int64_t outer = llvm::product_of(to.take_front(axis)), copies = 1;
    for (; axis < to.size() && from[axis] == 1; ++axis)
      copies *= to[axis];
    if (copies == 1)
      continue;
    int64_t inner = llvm::product_of(from.drop_front(axis));
    tile = b.make<BroadcastOp>(withShape(tile, {outer, copies, inner}),
                               b.reshape(tile, {outer, inner}),
                               ArrayRef<int64_t>{0, 2});
  }
  return b.reshape(tile, llvm::product_of(to));
}

void Translator::translate(tt::BroadcastOp op) {
  ArrayRef<int64_t> shape = op.getType().getShape();
  set(op, mapTiles(op.getSource(), [&](Value tile) {
        if (isKeptFlat(op.getType()))
          return broadcastFlat(b, tile, getShape(op.getSource()), shape);
        return b.make<BroadcastOp>(
            withShape(tile, shape), tile,
            llvm::to_vector(llvm::seq<int64_t>(op.getType().getRank())));
      }));
}

void Translator::translate(tt::ExpandDimsOp op) {
  SmallVector<int64_t> shape = getTileShape(op.getType());
  auto dims = llvm::to_vector(llvm::seq<int64_t>(op.getType().getRank()));
  llvm::erase(dims, op.getAxis());
  set(op, mapTiles(op.getSource(), [&](Value tile) {
        return isKeptFlat(op.getType())
                   ? b.reshape(tile, shape)
                   : b.make<BroadcastOp>(withShape(tile, shape), tile, dims);
      }));
}

void Translator::translate(tt::ReshapeOp op) {
  set(op, mapTiles(op.getSource(), [&](Value tile) {
        return b.reshape(tile, getTileShape(op.getType()));
      }));
}

void Translator::translate(tt::TransOp op) {
  set(op, mapTiles(op.getSource(), [&](Value tile) {
        Value result =
            b.make<TransposeOp>(withShape(tile, getShape(op)),
                                b.reshape(tile, getShape(op.getSource())),
                                llvm::to_vector_of<int64_t>(op.getOrder()));
        return b.reshape(result, getTileShape(op.getType()));
      }));
}

void Translator::translate(tt::CatOp op) {
  set(op, zipTiles(op.getLhs(), op.getRhs(), [&](Value lhs, Value rhs) {
        return b.make<ConcatenateOp>(withShape(lhs, getTileShape(op.getType())),
                                     ValueRange{lhs, rhs}, /*axis=*/0);
      }));
}

/// The shape of a tile of pairs, one for each element of a tile of `shape`.
static SmallVector<int64_t> getPairShape(ArrayRef<int64_t> shape) {
  if (std::ssize(shape) == kMaxTileRank)
    return {llvm::product_of(shape), 2};
  SmallVector<int64_t> pairs(shape);
  pairs.push_back(2);
  return pairs;
}

/// Each side is repeated along the new axis, so no data need move.
void Translator::translate(tt::JoinOp op) {
  SmallVector<int64_t> shape =
      getPairShape(getTileShape(op.getLhs().getType()));
  int64_t axis = std::ssize(shape) - 1;
  Value isLeft = b.spread(
      b.compare(arith::CmpIPredicate::eq, b.iota(2, b.getI32Type()), 0), axis,
      shape);
  auto repeat = [&](Value side) {
    return b.make<BroadcastOp>(withShape(side, shape),
                               b.reshape(side, ArrayRef(shape).drop_back()),
                               llvm::to_vector(llvm::seq(axis)));
  };
  set(op, zipTiles(op.getLhs(), op.getRhs(), [&](Value lhs, Value rhs) {
        Value left = repeat(lhs), right = repeat(rhs);
        return b.reshape(b.select(isLeft, left, right),
                         getTileShape(op.getType()));
      }));
}

void Translator::translate(tt::SplitOp op) {
  SmallVector<int64_t> shape = getTileShape(op.getLhs().getType());
  SmallVector<int64_t> pairs = getPairShape(shape), column = pairs;
  column.back() = 1;
  for (OpResult side : op.getResults()) {
    SmallVector<Value> offsets(pairs.size(), b.zero(b.getIndexType()));
    offsets.back() = b.integer(b.getIndexType(), side.getResultNumber());
    set(side, mapTiles(op.getSource(), [&](Value tile) {
          return b.reshape(b.make<SliceOp>(withShape(tile, column),
                                           b.reshape(tile, pairs), offsets,
                                           /*strides=*/nullptr,
                                           /*pad=*/nullptr),
                           shape);
        }));
  }
}
