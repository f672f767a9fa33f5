//===- StageMoves.cpp - Moves that cross subgroups ------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Analysis/LayoutCost.h"
#include "Analysis/LayoutLinks.h"
#include "Dialect/Tile/IR/TileLayout.h"
#include "Dialect/Tile/Transforms/IndexBuilder.h"
#include "Dialect/Tile/Transforms/Staging.h"

using namespace mlir;
using namespace mlir::tile;

static void replace(Operation *op, Value result) {
  op->getResult(0).replaceAllUsesWith(result);
  op->erase();
}

static bool fitsShared(Value tile, const TargetInfo &target) {
  return llvm::product_of(getShape(tile.getType())) *
             getElementBytes(tile.getType()) <=
         target.maxSharedBytes;
}

/// Replaces `op` by a loop that stages one part of its source at a time, and
/// takes from each the elements that `map` points to.
static void stageInParts(Operation *op, AffineMap map, const Layout &reader,
                         const TargetInfo &target) {
  OpBuilder builder(op);
  Location loc = op->getLoc();
  IndexBuilder build(builder, loc);
  Value source = op->getOperand(0);
  ArrayRef<int64_t> shape = getShape(source.getType());
  int64_t axis = llvm::max_element(shape) - shape.begin();
  int64_t extent =
      getPartExtent(cast<RankedTensorType>(source.getType()), axis, target);

  SmallVector<AffineExpr> coordinates(map.getResults());
  coordinates[axis] = coordinates[axis] -
                      builder.getAffineSymbolExpr(map.getNumSymbols()) * extent;
  map = AffineMap::get(map.getNumDims(), map.getNumSymbols() + 1, coordinates,
                       op->getContext());
  Type type = op->getResult(0).getType();
  auto takePart = [&](Value number, Value outside) -> Value {
    Value buffer = stageTile(builder, loc, source, reader, target,
                             TilePart{axis, extent, number});
    SmallVector<Value> symbols(op->getOperands().drop_front());
    symbols.push_back(number);
    return SharedRemapOp::create(builder, loc, type, buffer, symbols, map,
                                 outside);
  };
  Value first = takePart(build.get(0), nullptr);
  Value parts = build.get(llvm::divideCeilSigned(shape[axis], extent));
  replace(op, buildTileLoop(build, 1, parts, first, takePart));
}

void tile::stageMove(ConvertLayoutOp op, const TargetInfo &target) {
  if (op.getSource().getType() == op.getType())
    return replace(op, op.getSource());
  Move move = getMove(op);
  if (staysInSubgroups(move, getElementBytes(op.getType())))
    return;
  OpBuilder builder(op);
  if (!fitsShared(op.getSource(), target))
    return stageInParts(op,
                        builder.getMultiDimIdentityMap(op.getType().getRank()),
                        move.to.layout, target);
  Value buffer =
      stageTile(builder, op.getLoc(), op.getSource(), move.to.layout, target);
  replace(op, SharedLoadOp::create(builder, op.getLoc(), op.getType(), buffer));
}

/// Where `op` takes a single position along `axis`, each subgroup first picks
/// the one candidate that it holds, so that only those pass through shared
/// memory.
static void pickCandidates(RemapOp op, int64_t axis) {
  RankedTensorType source = op.getSource().getType();
  Layout layout = *getLayout(source);
  auto *digit = llvm::find_if(layout.subgroups, [&](const LayoutDigit &each) {
    return each.movesAlong(axis);
  });
  if (digit == layout.subgroups.end())
    return;

  // The axis is split round that digit, which moves nothing.
  int64_t extent = source.getDimSize(axis), inner = digit->stride;
  int64_t parts = std::min(digit->size, extent / inner);
  if (parts < 2 || parts == extent || extent % (parts * inner) != 0)
    return;
  SmallVector<int64_t> shape(source.getShape());
  shape[axis] = parts;
  auto pickedType = RankedTensorType::get(shape, source.getElementType());
  shape.insert(shape.begin() + axis + 1, inner);
  shape.insert(shape.begin() + axis, extent / (parts * inner));
  std::optional<Layout> split = layout.reshape(source.getShape(), shape);
  if (!split)
    return;

  OpBuilder builder(op);
  SmallVector<AffineExpr> coordinates(op.getMap().getResults()),
      picks(builder.getMultiDimIdentityMap(source.getRank()).getResults());
  AffineExpr position = coordinates[axis];
  coordinates[axis] = position.floorDiv(inner) % parts;
  picks.insert(picks.begin() + axis + 1, position % inner);
  picks.insert(picks.begin() + axis, position.floorDiv(parts * inner));
  Move pick = {
      {shape, *split},
      {pickedType.getShape(), split->dropDim(std::ssize(shape), axis + 2)
                                  .dropDim(std::ssize(shape) - 1, axis)},
      AffineMap::get(source.getRank(), op.getSymbols().size(), picks,
                     op.getContext())};
  if (!staysInSubgroups(pick, getElementBytes(source)))
    return;
  Value whole = ReshapeOp::create(
      builder, op.getLoc(),
      withLayout(RankedTensorType::get(shape, source.getElementType()), *split),
      op.getSource());
  op.getSourceMutable().assign(RemapOp::create(
      builder, op.getLoc(), withLayout(pickedType, pick.to.layout), whole,
      op.getSymbols(), pick.map));
  op.setMap(AffineMap::get(op.getMap().getNumDims(), op.getSymbols().size(),
                           coordinates, op.getContext()));
}

void tile::stageMove(RemapOp op, const TargetInfo &target) {
  Move move = getMove(op);
  if (staysInSubgroups(move, getElementBytes(op.getType())))
    return;
  for (auto [axis, expr] : llvm::enumerate(move.map.getResults()))
    if (expr.isSymbolicOrConstant())
      pickCandidates(op, static_cast<int64_t>(axis));
  Layout reader = *inferSourceLayout(op, move.to.layout);
  if (!fitsShared(op.getSource(), target))
    return stageInParts(op, op.getMap(), reader, target);
  OpBuilder builder(op);
  Value buffer =
      stageTile(builder, op.getLoc(), op.getSource(), reader, target);
  replace(op, SharedRemapOp::create(builder, op.getLoc(), op.getType(), buffer,
                                    op.getSymbols(), op.getMap(),
                                    /*outside=*/nullptr));
}
