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
