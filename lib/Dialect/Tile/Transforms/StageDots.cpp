//===- StageDots.cpp - Matrix products by multiply-add --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Dialect/Tile/IR/TileLayout.h"
#include "Dialect/Tile/Transforms/IndexBuilder.h"
#include "Dialect/Tile/Transforms/Staging.h"
#include "Dialect/Tile/Transforms/Utils.h"

using namespace mlir;
using namespace mlir::tile;

namespace {
/// An operand of a dot, in shared memory. Each step of the sum reads one line
/// of it: a column of the left matrix, or a row of the right.
class StagedFactor {
public:
  /// `summedAxis` is also the axis of the result along which a line repeats.
  StagedFactor(OpBuilder &builder, DotOp op, Value tile, int64_t summedAxis,
               bool isUnsigned, const TargetInfo &target,
               std::optional<TilePart> part);

  Value readLine(OpBuilder &builder, Value step, Type element) const;

  /// Repeats `line` to fill `type`.
  Value spread(OpBuilder &builder, Value line, RankedTensorType type) const {
    return BroadcastOp::create(builder, line.getLoc(), type, line, keptAxes);
  }

private:
  Value buffer;
  RankedTensorType lineType;
  SmallVector<int64_t> keptAxes;
  AffineMap map;
  bool isUnsigned;
};
} // namespace

StagedFactor::StagedFactor(OpBuilder &builder, DotOp op, Value tile,
                           int64_t summedAxis, bool isUnsigned,
                           const TargetInfo &target,
                           std::optional<TilePart> part)
    : isUnsigned(isUnsigned) {
  SmallVector<int64_t> lineShape, lineDims;
  SmallVector<AffineExpr> coordinates;
  for (auto [axis, extent] : llvm::enumerate(getShape(tile.getType()))) {
    bool isSummed = static_cast<int64_t>(axis) == summedAxis;
    lineDims.push_back(isSummed || extent == 1 ? Layout::kDropped
                                               : std::ssize(keptAxes));
    coordinates.push_back(isSummed ? builder.getAffineSymbolExpr(0)
                                   : builder.getAffineDimExpr(keptAxes.size()));
    if (isSummed)
      continue;
    keptAxes.push_back(axis);
    lineShape.push_back(extent);
  }
  map = AffineMap::get(keptAxes.size(), 1, coordinates, op.getContext());
  Layout line = getLayout(op.getType())->mapDims(lineDims);
  lineType = withLayout(
      RankedTensorType::get(lineShape, getElementTypeOrSelf(tile)), line);

  Layout reader = line.mapDims(keptAxes);
  reader.registers.push_back(
      {getShape(tile.getType())[summedAxis], summedAxis, 1});
  if (part)
    part->axis = summedAxis;
  buffer = stageTile(builder, op.getLoc(), tile, reader.canonicalize(), target,
                     part);
}

Value StagedFactor::readLine(OpBuilder &builder, Value step,
                             Type element) const {
  Location loc = buffer.getLoc();
  Value line = SharedRemapOp::create(builder, loc, lineType, buffer, step, map,
                                     /*outside=*/nullptr);
  return convertElements(builder, loc, line, element, isUnsigned);
}

static Type getSumType(DotOp op) {
  Type result = op.getType().getElementType();
  if (!isa<FloatType>(result))
    return result;
  Builder builder(op);
  return llvm::any_of(op->getOperandTypes(),
                      [](Type type) { return getElementBytes(type) == 8; })
             ? builder.getF64Type()
             : builder.getF32Type();
}

void tile::stageDot(DotOp op, const TargetInfo &target) {
  OpBuilder builder(op);
  Location loc = op.getLoc();
  IndexBuilder build(builder, loc);
  int64_t rank = op.getType().getRank();
  Value sum = convertElements(builder, loc, op.getAcc(), getSumType(op));
  auto type = cast<RankedTensorType>(sum.getType());

  auto addProducts = [&](Value start, Value steps,
                         std::optional<TilePart> part) {
    StagedFactor lhs(builder, op, op.getLhs(), rank - 1, op.getLhsUnsigned(),
                     target, part);
    StagedFactor rhs(builder, op, op.getRhs(), rank - 2, op.getRhsUnsigned(),
                     target, part);
    return buildTileLoop(
        build, 0, steps, start, [&](Value step, Value carried) {
          // With both lines read first, no tile of full size is ever stored.
          Value column = lhs.readLine(builder, step, type.getElementType());
          Value row = rhs.readLine(builder, step, type.getElementType());
          column = lhs.spread(builder, column, type);
          row = rhs.spread(builder, row, type);
          if (!isa<FloatType>(type.getElementType()))
            return build.add(carried, build.mul(column, row));
          return build.apply<arith::AddFOp>(
              carried, build.apply<arith::MulFOp>(column, row));
        });
  };

  int64_t steps = op.getLhs().getType().getShape().back();
  int64_t extent =
      std::min(getPartExtent(op.getLhs().getType(), rank - 1, target),
               getPartExtent(op.getRhs().getType(), rank - 2, target));
  if (extent == steps) {
    sum = addProducts(sum, build.get(steps), std::nullopt);
  } else {
    Value parts = build.get(llvm::divideCeilSigned(steps, extent));
    sum = buildTileLoop(build, 0, parts, sum, [&](Value number, Value carried) {
      Value left = build.sub(steps, build.mul(number, extent));
      return addProducts(carried, build.min(left, extent),
                         TilePart{.extent = extent, .number = number});
    });
  }
  op.replaceAllUsesWith(
      convertElements(builder, loc, sum, op.getType().getElementType()));
  op.erase();
}
