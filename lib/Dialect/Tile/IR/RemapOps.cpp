//===- RemapOps.cpp - Ops that move elements by a map ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "tile/Dialect/Tile/IR/Tile.h"

#include "mlir/IR/TypeUtilities.h"

using namespace mlir;
using namespace mlir::tile;

static WalkResult verifyTerm(AffineExpr expr) {
  auto binary = dyn_cast<AffineBinaryOpExpr>(expr);
  if (!binary || expr.getKind() == AffineExprKind::Add)
    return WalkResult::advance();
  auto number = dyn_cast<AffineConstantExpr>(binary.getRHS());
  return success(
      number && expr.getKind() != AffineExprKind::CeilDiv &&
      (expr.getKind() == AffineExprKind::Mul || number.getValue() > 0));
}

template <typename OpT>
static LogicalResult verifyRemap(OpT op) {
  auto source = cast<ShapedType>(op.getSource().getType());
  // C1
  if (source.getElementType() != getElementTypeOrSelf(op.getType()))
    return op.emitOpError("expects a result of the element type ")
           << source.getElementType() << ", got " << op.getType();
  // C2
  AffineMap map = op.getMap();
  size_t rank = getShape(op.getType()).size();
  if (map.getNumDims() != rank ||
      map.getNumSymbols() != op.getSymbols().size() ||
      map.getNumResults() != source.getRank())
    return op.emitOpError("expects a map from ")
           << rank << " dimensions and " << op.getSymbols().size()
           << " symbols to " << source.getRank() << " coordinates, got "
           << op.getMapAttr();
  // C3
  for (AffineExpr expr : map.getResults())
    if (expr.walk(verifyTerm).wasInterrupted())
      return op.emitOpError("expects only sums, constant factors, and floordiv "
                            "and mod by positive constants, got ")
             << op.getMapAttr();
  return success();
}

LogicalResult RemapOp::verify() { return verifyRemap(*this); }

OpFoldResult RemapOp::fold(FoldAdaptor adaptor) {
  if (getMap().isIdentity() && getSource().getType() == getType())
    return getSource();
  auto splat = dyn_cast_if_present<SplatElementsAttr>(adaptor.getSource());
  if (!splat)
    return {};
  if (auto tile = dyn_cast<RankedTensorType>(getType()))
    return splat.resizeSplat(tile);
  return splat.getSplatValue<Attribute>();
}

LogicalResult SharedRemapOp::verify() {
  // C4
  if (!getSource().getDefiningOp<SharedAllocOp>())
    return emitOpError("expects a buffer from tile.shared_alloc");
  return verifyRemap(*this);
}
