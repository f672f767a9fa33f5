//===- SharedOps.cpp - Shared memory --------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "tile/Dialect/Tile/IR/Tile.h"

#include "Dialect/Tile/IR/Verification.h"

using namespace mlir;
using namespace mlir::tile;

LogicalResult SharedAllocOp::verify() {
  // C1
  auto isPositive = [](int64_t value) { return value > 0; };
  auto [strides, first] = getType().getStridesAndOffset();
  if (!llvm::all_of(getType().getShape(), isPositive) ||
      !llvm::all_of(strides, isPositive) || first != 0)
    return emitOpError("expects static, positive sizes and strides and no "
                       "offset in its type, got ")
           << getType();
  // C2
  auto offset = static_cast<int64_t>(getOffset());
  if (offset < 0 || offset % getElementBytes(getType()) != 0)
    return emitOpError("expects an offset that is a non-negative multiple of ")
           << getElementBytes(getType()) << ", got " << offset;
  // C3
  if (std::optional<ArrayRef<int64_t>> swizzle = getSwizzle()) {
    if (swizzle->size() != 2 || !llvm::isUInt<16>(swizzle->front()) ||
        !llvm::isUInt<4>(swizzle->back()) ||
        (swizzle->front() & (swizzle->front() << swizzle->back())) != 0)
      return emitOpError("expects a swizzle [mask, shift] whose mask does not "
                         "meet itself shifted, got [")
             << *swizzle << "]; the limits are 65535 and 15";
  }
  // C4
  for (Operation *user : getBuffer().getUsers())
    if (!isa<CopyOp, MmaOp, PanelStoreOp, ProducerOp, RingAcquireOp,
             RingReleaseOp, RingWaitOp, SharedLoadOp, SharedRemapOp,
             SharedStoreOp, SharedStorePartOp>(user))
      return user->emitOpError("cannot use a shared buffer");
  return success();
}

template <typename OpT>
static LogicalResult
verifySharedAccess(OpT op, std::optional<int64_t> cutAxis = std::nullopt) {
  // C1
  if (!op.getBuffer().template getDefiningOp<SharedAllocOp>())
    return op.emitOpError("expects a buffer from tile.shared_alloc");
  // C2
  RankedTensorType tile = op.getValue().getType();
  MemRefType buffer = op.getBuffer().getType();
  SmallVector<int64_t> shape(tile.getShape());
  if (cutAxis && *cutAxis < buffer.getRank())
    shape[*cutAxis] = buffer.getDimSize(*cutAxis);
  if (ArrayRef(shape) != buffer.getShape() ||
      tile.getElementType() != buffer.getElementType())
    return op.emitOpError("expects the shape and element type of ")
           << buffer << ", got " << tile;
  return success();
}

LogicalResult SharedStoreOp::verify() { return verifySharedAccess(*this); }

LogicalResult SharedLoadOp::verify() { return verifySharedAccess(*this); }

LogicalResult SharedStorePartOp::verify() {
  if (failed(verifyAxis(*this, getAxisAttr().getInt(), getValue().getType())))
    return failure();
  return verifySharedAccess(*this, getAxis());
}
