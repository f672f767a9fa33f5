//===- ShapeOps.cpp - Ops that make and rearrange tiles -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "tile/Dialect/Tile/IR/Tile.h"

#include "llvm/ADT/SmallBitVector.h"

using namespace mlir;
using namespace mlir::tile;

LogicalResult IotaOp::verify() {
  // C1
  if (getType().getRank() != 1)
    return emitOpError("expects a result of rank 1, got ") << getType();
  // C2
  if (!getType().getElementType().isIntOrIndex())
    return emitOpError("expects integer elements, got ")
           << getType().getElementType();
  return success();
}

OpFoldResult IotaOp::fold(FoldAdaptor) {
  if (getType().getDimSize(0) != 1)
    return {};
  return Builder(getContext()).getZeroAttr(getType());
}

void IotaOp::inferResultRanges(ArrayRef<ConstantIntRanges>,
                               SetIntRangeFn setRange) {
  unsigned bits = ConstantIntRanges::getStorageBitwidth(getType());
  uint64_t last =
      std::min<uint64_t>(getType().getDimSize(0) - 1, llvm::maxUIntN(bits));
  setRange(getResult(),
           ConstantIntRanges::fromUnsigned(APInt(bits, 0), APInt(bits, last)));
}

LogicalResult BroadcastOp::verify() {
  Type source = getSource().getType();
  ArrayRef<int64_t> from = getShape(source), to = getType().getShape();
  // C1
  if (getElementTypeOrSelf(source) != getType().getElementType())
    return emitOpError("expects the source's element type ")
           << getElementTypeOrSelf(source) << ", got "
           << getType().getElementType();
  // C2
  if (getDims().size() != from.size())
    return emitOpError("expects ") << from.size() << " entries in dims for "
                                   << source << ", got " << getDims().size();
  llvm::SmallBitVector taken(to.size());
  for (auto [axis, size, dim] : llvm::enumerate(from, getDims())) {
    // C3
    if (dim < 0 || dim >= std::ssize(to) || taken[dim])
      return emitOpError("expects dims to be different axes below ")
             << to.size() << ", got [" << getDims() << ']';
    taken.set(dim);
    // C4
    if (size != 1 && size != to[dim])
      return emitOpError("cannot turn axis ")
             << axis << " of size " << size << " into axis " << dim
             << " of size " << to[dim];
  }
  return success();
}

OpFoldResult BroadcastOp::fold(FoldAdaptor adaptor) {
  if (getSource().getType() == getType() && llvm::is_sorted(getDims()))
    return getSource();
  if (isa_and_present<IntegerAttr, FloatAttr>(adaptor.getSource()))
    return DenseElementsAttr::get(getType(), adaptor.getSource());
  if (auto splat = dyn_cast_if_present<SplatElementsAttr>(adaptor.getSource()))
    return splat.resizeSplat(getType());

  // Layouts tie a broadcast to its source, so only chains without them merge.
  auto inner = getSource().getDefiningOp<BroadcastOp>();
  if (!inner || getType().getEncoding())
    return {};
  setDims(llvm::map_to_vector(inner.getDims(),
                              [&](int64_t dim) { return getDims()[dim]; }));
  getSourceMutable().assign(inner.getSource());
  return getResult();
}

void BroadcastOp::inferResultRanges(ArrayRef<ConstantIntRanges> operands,
                                    SetIntRangeFn setRange) {
  setRange(getResult(), operands.front());
}

LogicalResult ConvertLayoutOp::verify() {
  // C1
  if (getSource().getType().dropEncoding() != getType().dropEncoding())
    return emitOpError("can change only the layout, got ")
           << getSource().getType() << " and " << getType();
  return success();
}

OpFoldResult ConvertLayoutOp::fold(FoldAdaptor) {
  if (getSource().getType() == getType())
    return getSource();
  auto inner = getSource().getDefiningOp<ConvertLayoutOp>();
  if (!inner)
    return {};
  getSourceMutable().assign(inner.getSource());
  return getResult();
}
