//===- MemoryOps.cpp - Accesses and views of memrefs ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Dialect/Tile/IR/TileLayout.h"
#include "Dialect/Tile/IR/Verification.h"

#include "mlir/IR/Matchers.h"

using namespace mlir;
using namespace mlir::tile;

template <typename OpT>
static LogicalResult verifyAccess(OpT op) {
  MemRefType memref = op.getMemref().getType();
  // C1
  if (std::ssize(op.getIndices()) != memref.getRank())
    return op.emitOpError("expects ")
           << memref.getRank() << " indices for " << memref << ", got "
           << op.getIndices().size();
  // C2
  Type element = getElementTypeOrSelf(op.getValue());
  if (element != memref.getElementType())
    return op.emitOpError("expects the memref's element type ")
           << memref.getElementType() << ", got " << element;
  return success();
}

template <typename OpT>
static LogicalResult verifyWidth(OpT op) {
  std::optional<Layout> layout = getLayout(op.getValue().getType());
  uint64_t run = layout ? layout->getRunLength() : 1;
  if (!llvm::isPowerOf2_64(op.getWidth()) || run % op.getWidth() != 0)
    return op.emitOpError("expects a width that is a power of two and divides "
                          "the layout's run of ")
           << run << ", got " << static_cast<int64_t>(op.getWidth());
  return success();
}

/// Drops a pad that is zero, the default.
template <typename OpT>
static OpFoldResult foldPad(OpT op, Attribute pad) {
  if (!pad ||
      !(matchPattern(pad, m_Zero()) || matchPattern(pad, m_PosZeroFloat())))
    return {};
  op.getPadMutable().clear();
  return op.getValue();
}

template <typename OpT>
static LogicalResult verifyBlock(OpT op) {
  if (failed(verifyAccess(op)))
    return failure();
  // C3
  Type value = op.getValue().getType();
  if (getShape(value).size() > op.getIndices().size())
    return op.emitOpError("expects a tile of rank at most ")
           << op.getIndices().size() << ", got " << value;
  return success();
}

static LogicalResult verifyBlockAccess(BlockAccessOpInterface op) {
  if (failed(verifyBlock(op)))
    return failure();
  // C4
  int64_t rank = op.getMemref().getType().getRank();
  if (op.getInBoundsAttr() && op.getInBoundsAttr().size() != rank)
    return op.emitOpError("expects ")
           << rank << " in_bounds flags, got " << op.getInBoundsAttr().size();
  // C5
  return verifyWidth(op);
}

LogicalResult LoadOp::verify() { return verifyBlockAccess(*this); }

OpFoldResult LoadOp::fold(FoldAdaptor adaptor) {
  return foldPad(*this, adaptor.getPad());
}

LogicalResult StoreOp::verify() { return verifyBlockAccess(*this); }

LogicalResult MaskedLoadOp::verify() { return verifyBlock(*this); }

LogicalResult MaskedStoreOp::verify() { return verifyBlock(*this); }

static LogicalResult verifyIndexedAccess(IndexedAccessOpInterface op) {
  if (failed(verifyAccess(op)))
    return failure();
  // C3
  Type value = op.getValue().getType();
  for (Type index : op.getIndices().getTypes())
    if (isTileType(index) && getMaskType(index) != getMaskType(value))
      return op.emitOpError("expects indices that are scalars or have the "
                            "shape and layout of ")
             << value << ", got " << index;
  return success();
}

LogicalResult GatherOp::verify() {
  return failure(failed(verifyIndexedAccess(*this)) ||
                 failed(verifyWidth(*this)));
}

OpFoldResult GatherOp::fold(FoldAdaptor adaptor) {
  return foldPad(*this, adaptor.getPad());
}

LogicalResult ScatterOp::verify() {
  return failure(failed(verifyIndexedAccess(*this)) ||
                 failed(verifyWidth(*this)));
}

static LogicalResult verifyAtomic(IndexedAccessOpInterface op) {
  if (failed(verifyIndexedAccess(op)))
    return failure();
  // C4
  if (getElementTypeOrSelf(op.getValue()).isInteger(1))
    return op.emitOpError("cannot update i1 elements; use i8");
  return success();
}

LogicalResult AtomicOp::verify() {
  if (failed(verifyAtomic(*this)))
    return failure();
  // C5
  std::optional<vector::CombiningKind> kind = getCombiningKind();
  return kind ? verifyKind(*this, *kind, getElementTypeOrSelf(getValue()))
              : success();
}

std::optional<vector::CombiningKind> AtomicOp::getCombiningKind() {
  return vector::symbolizeCombiningKind(stringifyAtomicKind(getKind()));
}

LogicalResult AtomicCASOp::verify() { return verifyAtomic(*this); }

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
