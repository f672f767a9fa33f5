//===- SetLayouts.cpp - Writes chosen layouts into the IR -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Dialect/Tile/Transforms/SetLayouts.h"

#include "Analysis/LayoutLinks.h"
#include "Dialect/Tile/IR/TileLayout.h"
#include "Dialect/Tile/Transforms/Utils.h"

#include "mlir/Dialect/Utils/IndexingUtils.h"

using namespace mlir;
using namespace mlir::tile;

void tile::setLayout(Value tile, const Layout &layout) {
  RankedTensorType type = withLayout(tile.getType(), layout);
  if (auto constant = tile.getDefiningOp<arith::ConstantOp>())
    constant.setValueAttr(
        cast<DenseElementsAttr>(constant.getValue()).reshape(type));
  tile.setType(type);
}

void tile::convertOperand(OpOperand &use, const Layout &layout) {
  OpBuilder builder(use.getOwner());
  if (getLayout(use.get().getType()) != layout)
    use.set(
        convertLayout(builder, use.getOwner()->getLoc(), use.get(), layout));
}

void tile::convertResult(Value tile, const Layout &layout) {
  if (getLayout(tile.getType()) == layout)
    return;
  OpBuilder builder(tile.getContext());
  builder.setInsertionPointAfterValue(tile);
  auto converted =
      ConvertLayoutOp::create(builder, tile.getLoc(), tile.getType(), tile);
  tile.replaceAllUsesExcept(converted, converted);
  setLayout(tile, layout);
}

static void replaceByRemap(ReshapeOp op) {
  OpBuilder builder(op);
  ArrayRef<int64_t> from = op.getSource().getType().getShape(),
                    to = op.getType().getShape();
  AffineExpr position = linearize(
      op.getContext(), builder.getMultiDimIdentityMap(to.size()).getResults(),
      computeStrides(to));
  AffineMap map =
      AffineMap::get(to.size(), 0, delinearize(position, computeStrides(from)),
                     op.getContext());
  op.replaceAllUsesWith(RemapOp::create(builder, op.getLoc(), op.getType(),
                                        op.getSource(), ValueRange(), map)
                            .getResult());
  op.erase();
}

void tile::reconcileSides(Operation *link) {
  std::optional<Layout> to = getLayout(link->getResult(0).getType());
  if (!to || isa<RemapOp>(link))
    return;
  Layout from = *getLayout(link->getOperand(0).getType());
  if (std::optional<Layout> given = inferResultLayout(link, from))
    for (Value result : link->getResults())
      convertResult(result, *given);
  else if (std::optional<Layout> wanted = inferSourceLayout(link, *to))
    convertOperand(link->getOpOperand(0), *wanted);
  else
    replaceByRemap(cast<ReshapeOp>(link));
}
