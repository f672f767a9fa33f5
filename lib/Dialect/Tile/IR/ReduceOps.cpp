//===- ReduceOps.cpp - Reductions -----------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Dialect/Tile/IR/TileLayout.h"

using namespace mlir;
using namespace mlir::tile;
using vector::CombiningKind;

static bool suits(CombiningKind kind, Type element) {
  switch (kind) {
  case CombiningKind::ADD:
  case CombiningKind::MUL:
    return true;
  case CombiningKind::MINNUMF:
  case CombiningKind::MAXNUMF:
  case CombiningKind::MINIMUMF:
  case CombiningKind::MAXIMUMF:
    return isa<FloatType>(element);
  default:
    return element.isIntOrIndex();
  }
}

template <typename OpT>
static LogicalResult verifyReduction(OpT op) {
  RankedTensorType source = op.getSource().getType();
  // C1
  int64_t axis = op.getAxisAttr().getInt();
  if (axis < 0 || axis >= source.getRank())
    return op.emitOpError("expects an axis from 0 to ")
           << source.getRank() - 1 << ", got " << axis;
  // C2
  if (!suits(op.getKind(), source.getElementType()))
    return op.emitOpError("cannot combine ")
           << source.getElementType() << " by '"
           << vector::stringifyCombiningKind(op.getKind()) << "'";
  return success();
}

LogicalResult ReduceOp::verify() {
  if (failed(verifyReduction(*this)))
    return failure();
  // C3
  RankedTensorType source = getSource().getType().dropEncoding();
  Type expected = source.getElementType();
  if (source.getRank() > 1)
    expected = RankedTensorType::Builder(source).dropDim(getAxis());
  if (getShape(getType()) != getShape(expected) ||
      getElementTypeOrSelf(getType()) != source.getElementType())
    return emitOpError("expects the result type ")
           << expected << ", got " << getType();
  return success();
}

OpFoldResult ReduceOp::fold(FoldAdaptor adaptor) {
  // Combining copies of one value gives that value, if there is only one copy
  // or the kind is idempotent.
  if (getSource().getType().getDimSize(getAxis()) != 1 &&
      llvm::is_contained(
          {CombiningKind::ADD, CombiningKind::MUL, CombiningKind::XOR},
          getKind()))
    return {};
  if (auto splat =
          dyn_cast_if_present<SplatElementsAttr>(adaptor.getSource())) {
    if (auto tile = dyn_cast<RankedTensorType>(getType()))
      return splat.resizeSplat(tile);
    return splat.getSplatValue<Attribute>();
  }
  auto broadcast = getSource().getDefiningOp<BroadcastOp>();
  if (broadcast && broadcast.getSource().getType() == getType() &&
      llvm::is_sorted(broadcast.getDims()) &&
      !llvm::is_contained(broadcast.getDims(), getAxisAttr().getInt()))
    return broadcast.getSource();
  return {};
}

LogicalResult PartialReduceOp::verify() {
  if (failed(verifyReduction(*this)))
    return failure();
  // C3
  RankedTensorType source = getSource().getType();
  if (!getLayout(source))
    return emitOpError("expects a source with a layout, got ") << source;
  RankedTensorType expected = getPartialReduceType(source, getAxis());
  if (getType() != expected)
    return emitOpError("expects the result type ")
           << expected << ", got " << getType();
  return success();
}
