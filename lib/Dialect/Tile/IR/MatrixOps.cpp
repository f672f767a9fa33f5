//===- MatrixOps.cpp - Matrix units and their copies ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "tile/Dialect/Tile/IR/Tile.h"

#include "Dialect/Tile/IR/TilePanels.h"

using namespace mlir;
using namespace mlir::tile;

static LogicalResult verifyPanels(Operation *op, Value buffer, Type element) {
  auto alloc = buffer.getDefiningOp<SharedAllocOp>();
  if (alloc && alloc.getType().getRank() == 4 &&
      alloc.getType().getLayout().isIdentity() &&
      llvm::isPowerOf2_64(alloc.getType().getShape().back()) &&
      alloc.getType().getElementType() == element)
    return success();
  return op->emitOpError("expects a panel buffer of ")
         << element << " from tile.shared_alloc, got " << buffer.getType();
}

static LogicalResult verifyMatrix(Operation *op, Type type) {
  if (isTileType(type) && getShape(type).size() == 2)
    return success();
  return op->emitOpError("expects a tile of rank 2, got ") << type;
}

static LogicalResult verifyRing(Operation *op, Value ring) {
  if (llvm::any_of(ring.getUsers(), llvm::IsaPred<ProducerOp>))
    return success();
  return op->emitOpError("expects a ring of a tile.producer");
}

LogicalResult PanelStoreOp::verify() {
  // C1
  if (failed(
          verifyPanels(*this, getBuffer(), getElementTypeOrSelf(getValue()))))
    return failure();
  // C2
  if (getStart().size() != 2)
    return emitOpError("expects 2 indices, got ") << getStart().size();
  return verifyMatrix(*this, getValue().getType());
}

LogicalResult MmaOp::verify() {
  // C1
  Type element = getRhs().getType().getElementType();
  if (failed(getLhsSlot() ? verifyPanels(*this, getLhs(), element)
                          : verifyMatrix(*this, getLhs().getType())) ||
      failed(verifyPanels(*this, getRhs(), element)) ||
      failed(verifyMatrix(*this, getType())))
    return failure();
  // C2
  if (getSubgroups().size() != 2 || *llvm::min_element(getSubgroups()) < 1)
    return emitOpError("expects two positive numbers of subgroups, got [")
           << getSubgroups() << "]";
  // C3
  if (getOverlaps() && !onlyAccumulates(*this))
    return emitOpError("can overlap only if its loop carries the result "
                       "straight back to it");
  return success();
}

LogicalResult CopyOp::verify() {
  // C1
  MemRefType source = getMemref().getType();
  if (failed(verifyPanels(*this, getBuffer(), source.getElementType())))
    return failure();
  // C2
  size_t rank = source.getRank();
  if (rank < 2 || getIndices().size() != rank ||
      (getInBounds() && getInBounds()->size() != rank))
    return emitOpError("expects a memref of rank 2 or more, and an index and a "
                       "flag for each dimension, got ")
           << source << " and " << getIndices().size() << " indices";
  // C3
  if (!getRing() != !(*this)->getParentOfType<ProducerOp>())
    return emitOpError("expects a ring in a tile.producer, and only there");
  return getRing() ? verifyRing(*this, getRing()) : success();
}

LogicalResult ProducerOp::verify() {
  // C1
  auto mayComeFirst = [](Operation &op) {
    return isa<SharedAllocOp>(op) || op.hasTrait<OpTrait::ConstantLike>();
  };
  if (!isa<LaunchOp>((*this)->getParentOp()) ||
      !std::all_of((*this)->getBlock()->begin(), (*this)->getIterator(),
                   mayComeFirst))
    return emitOpError("must start a launch, after its shared buffers");
  // C2
  for (Value ring : getRings()) {
    auto type = cast<MemRefType>(ring.getType());
    if (!ring.getDefiningOp<SharedAllocOp>() || type.getRank() != 2 ||
        type.getDimSize(0) != 2 || !type.getElementType().isInteger(64))
      return emitOpError(
                 "expects rings of 2xSxi64 from tile.shared_alloc, got ")
             << type;
  }
  return success();
}

LogicalResult RingAcquireOp::verify() { return verifyRing(*this, getRing()); }

LogicalResult RingWaitOp::verify() { return verifyRing(*this, getRing()); }

LogicalResult RingReleaseOp::verify() { return verifyRing(*this, getRing()); }
