//===- StageScans.cpp - Scans across threads ------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Dialect/Tile/IR/TileLayout.h"
#include "Dialect/Tile/Transforms/Staging.h"
#include "Dialect/Tile/Transforms/Utils.h"

#include "mlir/IR/IRMapping.h"

using namespace mlir;
using namespace mlir::tile;

namespace {
/// A scan is a scan within each segment, a scan of the segments' totals, and a
/// step that joins the two. A reduction needs only the totals of the totals.
/// Neighbours are only ever combined with neighbours, so the combiner need not
/// commute, and has no identity.
class ScanStager {
public:
  using Tiles = SmallVector<Value>;

  template <typename OpT>
  ScanStager(OpT op, const TargetInfo &target)
      : builder(op), loc(op.getLoc()), combiner(op.getCombiner()),
        axis(op.getAxis()), target(target),
        original(*getLayout(op.getSources().front().getType())) {}

  /// The results may have another layout than `tiles`.
  Tiles scan(Tiles tiles);
  /// Leaves `axis` with one element.
  Tiles reduce(Tiles tiles);

  OpBuilder builder;

private:
  int64_t getExtent(const Tiles &tiles) const {
    return getShape(tiles.front().getType())[axis];
  }

  template <typename OpT>
  ValueRange combine(TypeRange types, ValueRange operands) {
    auto op = OpT::create(builder, loc, types, operands, axis);
    IRMapping mapping;
    combiner.cloneInto(&op.getCombiner(), mapping);
    return op.getResults();
  }

  /// Returns the scans within segments, and the totals.
  std::pair<Tiles, Tiles> scanSegments(Tiles tiles);

  Location loc;
  Region &combiner;
  int64_t axis;
  const TargetInfo &target;
  Layout original;
};
} // namespace

std::pair<ScanStager::Tiles, ScanStager::Tiles>
ScanStager::scanSegments(Tiles tiles) {
  // Neighbours are in different subgroups, so each subgroup takes all.
  if (getLayout(tiles.front().getType())->getSegment(axis).getLength() == 1) {
    Layout gathered = gatherParts(original, axis, getExtent(tiles), target);
    for (Value &tile : tiles)
      tile = convertLayout(builder, loc, tile, gathered);
  }
  SmallVector<Type> types(ValueRange(tiles).getTypes());
  for (Value tile : tiles)
    types.push_back(
        getTotalsType(cast<RankedTensorType>(tile.getType()), axis));
  ValueRange results = combine<PartialScanOp>(types, tiles);
  return {results.take_front(tiles.size()), results.take_back(tiles.size())};
}

ScanStager::Tiles ScanStager::scan(Tiles tiles) {
  if (getExtent(tiles) == 1)
    return tiles;
  auto [locals, totals] = scanSegments(tiles);
  if (getExtent(totals) == 1)
    return locals;

  SmallVector<AffineExpr> previous(
      builder.getMultiDimIdentityMap(getShape(tiles.front().getType()).size())
          .getResults());
  previous[axis] = previous[axis] - 1;
  auto shift = AffineMap::get(previous.size(), 0, previous, loc.getContext());
  Tiles operands;
  for (auto [total, running] : llvm::zip_equal(totals, scan(totals)))
    operands.push_back(RemapOp::create(builder, loc, total.getType(), running,
                                       ValueRange(), shift));
  operands.append(locals);
  return combine<FinishScanOp>(ValueRange(locals).getTypes(), operands);
}

ScanStager::Tiles ScanStager::reduce(Tiles tiles) {
  while (getExtent(tiles) > 1)
    tiles = scanSegments(tiles).second;
  return tiles;
}

void tile::stageScan(ScanByOp op, const TargetInfo &target) {
  ScanStager stager(op, target);
  for (auto [result, scanned] :
       llvm::zip_equal(op.getResults(), stager.scan(op.getSources())))
    result.replaceAllUsesWith(ConvertLayoutOp::create(
        stager.builder, op.getLoc(), result.getType(), scanned));
  op.erase();
}

void tile::stageReduction(ReduceByOp op, const TargetInfo &target) {
  ScanStager stager(op, target);
  OpBuilder &builder = stager.builder;
  size_t rank = getShape(op.getResultTypes().front()).size();
  SmallVector<AffineExpr> only(
      builder.getMultiDimIdentityMap(rank).getResults());
  only.insert(only.begin() + op.getAxis(), builder.getAffineConstantExpr(0));
  for (auto [result, total] :
       llvm::zip_equal(op.getResults(), stager.reduce(op.getSources())))
    if (!result.use_empty())
      result.replaceAllUsesWith(RemapOp::create(
          builder, op.getLoc(), result.getType(), total, ValueRange(),
          AffineMap::get(rank, 0, only, op.getContext())));
  op.erase();
}
