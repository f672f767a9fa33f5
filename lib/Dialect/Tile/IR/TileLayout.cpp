//===- TileLayout.cpp - Layouts of tile types -----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Dialect/Tile/IR/TileLayout.h"

using namespace mlir;
using namespace mlir::tile;

Layout tile::toLayout(LayoutAttr attr) {
  return {Digits(attr.getRegisters()), Digits(attr.getLanes()),
          Digits(attr.getSubgroups())};
}

std::optional<Layout> tile::getLayout(Type type) {
  if (auto tensor = dyn_cast<RankedTensorType>(type))
    if (auto attr = dyn_cast_if_present<LayoutAttr>(tensor.getEncoding()))
      return toLayout(attr).canonicalize();
  return std::nullopt;
}

RankedTensorType tile::withLayout(Type tileType, const Layout &layout) {
  return cast<RankedTensorType>(tileType).cloneWithEncoding(LayoutAttr::get(
      tileType.getContext(), layout.registers, layout.lanes, layout.subgroups));
}

Layout tile::getSourceLayout(BroadcastOp op, const Layout &result) {
  SmallVector<int64_t> sourceDims(op.getType().getRank(), Layout::kDropped);
  for (auto [sourceDim, size, resultDim] :
       llvm::enumerate(getShape(op.getSource().getType()), op.getDims()))
    if (size > 1)
      sourceDims[resultDim] = sourceDim;
  return result.mapDims(sourceDims);
}

RankedTensorType tile::getPartialReduceType(RankedTensorType source,
                                            int64_t axis) {
  Layout partial = getLayout(source)->reduceWithinSubgroups(axis);
  SmallVector<int64_t> shape(source.getShape());
  shape[axis] = partial.getCoverage(axis);
  return withLayout(RankedTensorType::get(shape, source.getElementType()),
                    partial);
}

RankedTensorType tile::getTotalsType(RankedTensorType source, int64_t axis) {
  Layout layout = *getLayout(source);
  int64_t length = layout.getSegment(axis).getLength();
  SmallVector<int64_t> shape(source.getShape());
  shape[axis] = llvm::divideCeilSigned(shape[axis], length);
  return withLayout(RankedTensorType::get(shape, source.getElementType()),
                    *layout.coarsen(axis, length));
}

Move tile::getMove(Operation *op, const Layout &from, const Layout &to) {
  auto remap = dyn_cast<RemapOp>(op);
  return {{getShape(op->getOperand(0).getType()), from},
          {getShape(op->getResult(0).getType()), to},
          remap ? remap.getMap() : AffineMap()};
}

Move tile::getMove(Operation *op) {
  Layout from = *getLayout(op->getOperand(0).getType());
  return getMove(op, from,
                 getLayout(op->getResult(0).getType())
                     .value_or(Layout::getUniform(from.getNumLanes(),
                                                  from.getNumSubgroups())));
}
