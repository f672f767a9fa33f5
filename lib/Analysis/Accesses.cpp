//===- Accesses.cpp - What bounds tell of one block access ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Analysis/Accesses.h"

using namespace mlir;
using namespace mlir::tile;

Value tile::getAccessedMemRef(Operation *op) {
  if (auto block = dyn_cast<BlockAccessOpInterface>(op))
    return block.getMemref();
  if (auto indexed = dyn_cast<IndexedAccessOpInterface>(op))
    return indexed.getMemref();
  return nullptr;
}

bool tile::startsInBounds(Bounds &bounds, BlockAccessOpInterface access,
                          unsigned dim) {
  return bounds.isNonNegative(bounds.linearize(access.getIndices()[dim]));
}

bool tile::endsInBounds(Bounds &bounds, BlockAccessOpInterface access,
                        unsigned dim) {
  return bounds.isNonNegative(
      bounds.linearize(Quantity::getSize(access.getMemref(), dim)) -
      bounds.linearize(access.getIndices()[dim]) - access.getExtents()[dim]);
}

unsigned tile::getMemRefDim(BlockAccessOpInterface access, int64_t axis) {
  return access.getIndices().size() -
         getShape(access.getValue().getType()).size() + axis;
}

SmallVector<Quantity> tile::getAxisStrides(BlockAccessOpInterface access) {
  SmallVector<Quantity> strides;
  for (unsigned dim = getMemRefDim(access, 0); dim < access.getIndices().size();
       ++dim)
    strides.push_back(Quantity::getStride(access.getMemref(), dim));
  return strides;
}

std::optional<int64_t> tile::getContiguousAxis(Bounds &bounds,
                                               BlockAccessOpInterface access) {
  ArrayRef<int64_t> shape = getShape(access.getValue().getType());
  SmallVector<Quantity> strides = getAxisStrides(access);
  for (int64_t axis : llvm::reverse(llvm::seq<int64_t>(shape.size())))
    if (shape[axis] > 1 && bounds.getConstant(strides[axis]) == 1)
      return axis;
  return std::nullopt;
}

int64_t tile::getWidthLimit(Type tile, int64_t axis, const TargetInfo &target) {
  // A vector of i1 is packed in memory, and a memref of them is not.
  if (getElementTypeOrSelf(tile).isInteger(1))
    return 1;
  return std::min<int64_t>(target.maxAccessBytes / getElementBytes(tile),
                           llvm::bit_floor<uint64_t>(getShape(tile)[axis]));
}

Congruence tile::getRunStart(Bounds &bounds, BlockAccessOpInterface access,
                             std::optional<int64_t> axis) {
  auto of = [&](Quantity quantity) {
    return bounds.getFacts(quantity).getCongruence();
  };
  Value memref = access.getMemref();
  Congruence start = Congruence::getConstant(0);
  for (auto view = memref.getDefiningOp<ViewOp>(); view;
       view = view.getSource().getDefiningOp<ViewOp>())
    start = start + of(view.getOffset());
  for (auto [dim, index, extent] :
       llvm::enumerate(access.getIndices(), access.getExtents())) {
    bool varies = extent > 1 && (!axis || dim != getMemRefDim(access, *axis));
    start = start + (varies ? Congruence() : of(index)) *
                        of(Quantity::getStride(memref, dim));
  }
  return start;
}

int64_t tile::getAlignedWidth(Bounds &bounds, BlockAccessOpInterface access,
                              int64_t axis, int64_t limit) {
  Value root = getRoot(access.getMemref());
  Congruence base = Congruence::getMultipleOf(bounds.getAlignment(root) /
                                              getElementBytes(root.getType()));
  return (base + getRunStart(bounds, access, axis)).getAlignment(limit);
}

/// Whether each dimension of `view` is a part of another of its source's.
static bool takesWholeDims(Bounds &bounds, ViewOp view) {
  Value source = view.getSource();
  auto free = llvm::to_vector(
      llvm::seq<unsigned>(view.getSource().getType().getRank()));
  for (auto [size, stride] :
       llvm::zip_equal(view.getSizes(), view.getStrides())) {
    auto *found = llvm::find_if(free, [&](unsigned dim) {
      Quantity whole = Quantity::getStride(source, dim);
      return (whole == stride || bounds.compare(arith::CmpIPredicate::eq,
                                                stride, whole) == true) &&
             bounds.compare(arith::CmpIPredicate::sle, size,
                            Quantity::getSize(source, dim)) == true;
    });
    if (found == free.end())
      return false;
    free.erase(found);
  }
  return true;
}

bool tile::hasDistinctElements(Bounds &bounds, Value memref) {
  auto type = cast<MemRefType>(memref.getType());
  if (type.getLayout().isIdentity())
    return true;
  if (auto view = memref.getDefiningOp<ViewOp>();
      view && takesWholeDims(bounds, view) &&
      hasDistinctElements(bounds, view.getSource()))
    return true;

  // Take the dimensions from the smallest stride up: each must step over all
  // that the ones before it span.
  SmallVector<unsigned> dims;
  for (unsigned dim : llvm::seq<unsigned>(type.getRank()))
    if (bounds.getFacts(Quantity::getSize(memref, dim)).getMax() > 1)
      dims.push_back(dim);
  auto getLargestStride = [&](unsigned dim) {
    return bounds.getFacts(Quantity::getStride(memref, dim)).getMax();
  };
  llvm::sort(dims, [&](unsigned lhs, unsigned rhs) {
    return std::pair(getLargestStride(lhs), lhs) <
           std::pair(getLargestStride(rhs), rhs);
  });
  LinearExpr span = 1;
  for (unsigned dim : dims) {
    Quantity stride = Quantity::getStride(memref, dim);
    if (!bounds.isNonNegative(bounds.linearize(stride) - span))
      return false;
    if (dim == dims.back())
      break;
    std::optional<int64_t> step = bounds.getConstant(stride);
    if (!step)
      return false;
    span =
        span + (bounds.linearize(Quantity::getSize(memref, dim)) - 1) * *step;
  }
  return true;
}
