//===- RearrangeOps.cpp - Ops that move a tile's elements -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Dialect/Tile/IR/Verification.h"

#include "mlir/Dialect/Utils/IndexingUtils.h"
#include "mlir/IR/Matchers.h"

using namespace mlir;
using namespace mlir::tile;

/// No tile is longer than this, and positions stay far from overflow.
static constexpr int64_t kMaxStride = int64_t{1} << 24;

/// `source` as a `type`, if it is a constant whose elements are all the same.
static OpFoldResult foldSplat(Attribute source, RankedTensorType type) {
  if (auto splat = dyn_cast_if_present<SplatElementsAttr>(source))
    return splat.resizeSplat(type);
  return {};
}

LogicalResult TransposeOp::verify() {
  // C1
  RankedTensorType source = getSource().getType();
  if (!std::ranges::is_permutation(
          getPermutation(), llvm::to_vector(llvm::seq(source.getRank()))))
    return emitOpError("expects a permutation of the axes 0 to ")
           << source.getRank() - 1 << ", got [" << getPermutation() << ']';
  // C2
  return verifyResultType(*this, getType(),
                          applyPermutation(source.getShape(), getPermutation()),
                          source.getElementType());
}

OpFoldResult TransposeOp::fold(FoldAdaptor adaptor) {
  if (getSource().getType() == getType() && llvm::is_sorted(getPermutation()))
    return getSource();
  auto inner = getSource().getDefiningOp<TransposeOp>();
  if (inner && inner.getSource().getType() == getType() &&
      llvm::is_sorted(
          applyPermutation(inner.getPermutation(), getPermutation())))
    return inner.getSource();
  return foldSplat(adaptor.getSource(), getType());
}

/// Saturates, since a verifier also sees tiles that are far too large.
static uint64_t countElements(RankedTensorType type) {
  uint64_t count = 1;
  for (int64_t size : type.getShape())
    count = llvm::SaturatingMultiply<uint64_t>(count, size);
  return count;
}

LogicalResult ReshapeOp::verify() {
  // C1
  RankedTensorType source = getSource().getType();
  if (source.getElementType() != getType().getElementType())
    return emitOpError("expects the source's element type ")
           << source.getElementType() << ", got " << getType().getElementType();
  // C2
  if (countElements(source) != countElements(getType()))
    return emitOpError("expects a result of ")
           << countElements(source) << " elements, got "
           << countElements(getType());
  return success();
}

OpFoldResult ReshapeOp::fold(FoldAdaptor adaptor) {
  if (getSource().getType() == getType())
    return getSource();
  auto inner = getSource().getDefiningOp<ReshapeOp>();
  if (inner && inner.getSource().getType() == getType())
    return inner.getSource();
  return foldSplat(adaptor.getSource(), getType());
}

template <typename OpT>
static LogicalResult verifyPart(OpT op, Type part, RankedTensorType whole) {
  // C1
  if (std::ssize(op.getOffsets()) != whole.getRank())
    return op.emitOpError("expects ")
           << whole.getRank() << " offsets for " << whole << ", got "
           << op.getOffsets().size();
  // C2
  if (getElementTypeOrSelf(part) != whole.getElementType())
    return op.emitOpError("expects a part of element type ")
           << whole.getElementType() << ", got " << getElementTypeOrSelf(part);
  // C3
  int64_t rank = std::ssize(getShape(part));
  if (rank > whole.getRank())
    return op.emitOpError("expects a part of rank at most ")
           << whole.getRank() << ", got " << part;
  // C4
  std::optional<ArrayRef<int64_t>> strides = op.getStrides();
  auto isValid = [](int64_t stride) {
    return stride > 0 && stride <= kMaxStride;
  };
  if (strides &&
      (std::ssize(*strides) != rank || !llvm::all_of(*strides, isValid)))
    return op.emitOpError("expects ")
           << rank << " strides from 1 to " << kMaxStride << ", got ["
           << *strides << ']';
  return success();
}

/// Whether a part of the same type as its whole is all of it.
template <typename OpT>
static bool coversWhole(OpT op, typename OpT::FoldAdaptor adaptor) {
  return llvm::all_of(llvm::enumerate(adaptor.getOffsets()), [&](auto offset) {
    return offset.value() && matchPattern(offset.value(), m_Zero()) &&
           op.getStride(offset.index()) == 1;
  });
}

LogicalResult SliceOp::verify() {
  return verifyPart(*this, getType(), getSource().getType());
}

OpFoldResult SliceOp::fold(FoldAdaptor adaptor) {
  if (getSource().getType() == getType() && coversWhole(*this, adaptor))
    return getSource();
  return {};
}

LogicalResult UpdateOp::verify() {
  return verifyPart(*this, getValue().getType(), getType());
}

OpFoldResult UpdateOp::fold(FoldAdaptor adaptor) {
  if (getValue().getType() == getType() && coversWhole(*this, adaptor))
    return getValue();
  return {};
}

LogicalResult ConcatenateOp::verify() {
  // C1
  if (getSources().empty())
    return emitOpError("expects at least one source");
  // C2
  int64_t axis = getAxisAttr().getInt();
  if (failed(verifyAxis(*this, axis, getType())))
    return failure();
  // C3
  uint64_t total = 0;
  for (Type type : getSources().getTypes()) {
    auto source = cast<RankedTensorType>(type);
    SmallVector<int64_t> shape(getType().getShape());
    if (source.getRank() == getType().getRank())
      shape[axis] = source.getDimSize(axis);
    if (source.getShape() != ArrayRef(shape) ||
        source.getElementType() != getType().getElementType())
      return emitOpError("expects sources that differ from ")
             << getType() << " only along axis " << axis << ", got " << source;
    total = llvm::SaturatingAdd<uint64_t>(total, shape[axis]);
  }
  // C4
  if (std::cmp_not_equal(total, getType().getDimSize(axis)))
    return emitOpError("expects a result of size ")
           << total << " along axis " << axis << ", got " << getType();
  return success();
}

OpFoldResult ConcatenateOp::fold(FoldAdaptor) {
  if (getSources().front().getType() == getType())
    return getSources().front();
  return {};
}
