//===- MemoryOps.cpp - Accesses and views of memrefs ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Dialect/Tile/IR/TileLayout.h"

#include "mlir/IR/Matchers.h"

using namespace mlir;
using namespace mlir::tile;

static LogicalResult verifyBlockAccess(BlockAccessOpInterface op) {
  MemRefType memref = op.getMemref().getType();
  Type value = op.getValue().getType();
  // C1
  if (std::ssize(op.getIndices()) != memref.getRank())
    return op.emitOpError("expects ")
           << memref.getRank() << " indices for " << memref << ", got "
           << op.getIndices().size();
  // C2
  if (getElementTypeOrSelf(value) != memref.getElementType())
    return op.emitOpError("expects the memref's element type ")
           << memref.getElementType() << ", got "
           << getElementTypeOrSelf(value);
  // C3
  if (std::ssize(getShape(value)) > memref.getRank())
    return op.emitOpError("expects a tile of rank at most ")
           << memref.getRank() << ", got " << value;
  // C4
  if (op.getInBoundsAttr() && op.getInBoundsAttr().size() != memref.getRank())
    return op.emitOpError("expects ")
           << memref.getRank() << " in_bounds flags, got "
           << op.getInBoundsAttr().size();
  // C5
  std::optional<Layout> layout = getLayout(value);
  uint64_t run = layout ? layout->getRunLength() : 1;
  if (!llvm::isPowerOf2_64(op.getWidth()) || run % op.getWidth() != 0)
    return op.emitOpError("expects a width that is a power of two and divides "
                          "the layout's run of ")
           << run << ", got " << static_cast<int64_t>(op.getWidth());
  return success();
}

LogicalResult LoadOp::verify() { return verifyBlockAccess(*this); }

OpFoldResult LoadOp::fold(FoldAdaptor adaptor) {
  Attribute pad = adaptor.getPad();
  if (!pad ||
      !(matchPattern(pad, m_Zero()) || matchPattern(pad, m_PosZeroFloat())))
    return {};
  getPadMutable().clear();
  return getValue();
}

LogicalResult StoreOp::verify() { return verifyBlockAccess(*this); }

LogicalResult ViewOp::verify() {
  // C1
  int64_t rank = getType().getRank();
  if (std::ssize(getSizes()) != rank || std::ssize(getStrides()) != rank)
    return emitOpError("expects ")
           << rank << " sizes and strides, got " << getSizes().size() << " and "
           << getStrides().size();
  // C2
  Type element = getSource().getType().getElementType();
  if (getType().getElementType() != element)
    return emitOpError("expects the source's element type ")
           << element << ", got " << getType().getElementType();
  return success();
}

OpFoldResult ViewOp::fold(FoldAdaptor adaptor) {
  if (!adaptor.getValid() || !matchPattern(adaptor.getValid(), m_One()))
    return {};
  getValidMutable().clear();
  return getResult();
}
