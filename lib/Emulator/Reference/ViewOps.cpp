//===- ViewOps.cpp - Views of memrefs, and their checks -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Conversion/GPUForm.h"
#include "Emulator/Reference/Interpreter.h"
#include "tile/Dialect/Tile/IR/Tile.h"

#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "llvm/ADT/SmallBitVector.h"

using namespace mlir;
using namespace mlir::tile;
using namespace mlir::tile::reference;

/// Strides and offsets overflow only where no element depends on them.
static int64_t wrappingMultiply(uint64_t a, uint64_t b) { return a * b; }
static int64_t wrappingAdd(uint64_t a, uint64_t b) { return a + b; }

/// The same memory as `source`, with no dimensions yet.
static MemRef startView(const MemRef &source) {
  return {.data = source.data,
          .offset = source.offset,
          .allocation = source.allocation};
}

static void addDimension(MemRef &view, int64_t size, int64_t stride) {
  view.sizes.push_back(size);
  view.strides.push_back(stride);
}

/// The size of a dimension that does not exist is unspecified; here it is zero.
static void runDim(Interpreter &state, memref::DimOp op) {
  ArrayRef<int64_t> sizes = state.getMemRef(op.getSource()).sizes;
  uint64_t dim = state.getUnsigned(op.getIndex());
  uint64_t size = dim < sizes.size() ? sizes[dim] : 0;
  state.set(op, Elements{size});
}

static bool staysInside(int64_t first, int64_t count, int64_t step,
                        int64_t size) {
  if (count <= 0 || count > kMaxMemRefSize)
    return count == 0 && first >= 0 && first <= size;
  __int128 last = first + static_cast<__int128>(count - 1) * step;
  return first >= 0 && first < size && last >= 0 && last < size;
}

static llvm::Error runSubView(Interpreter &state, memref::SubViewOp op) {
  const MemRef &source = state.getMemRef(op.getSource());
  auto firsts = state.getAllSigned(op.getMixedOffsets());
  auto counts = state.getAllSigned(op.getMixedSizes());
  auto steps = state.getAllSigned(op.getMixedStrides());
  llvm::SmallBitVector dropped = op.getDroppedDims();
  MemRef view = startView(source);
  int64_t skipped = 0;
  for (auto [dim, size, stride] :
       llvm::enumerate(source.sizes, source.strides)) {
    if (!staysInside(firsts[dim], counts[dim], steps[dim], size))
      return fail(op, "memref.subview leaves its source");
    skipped = wrappingAdd(skipped, wrappingMultiply(firsts[dim], stride));
    if (!dropped[dim])
      addDimension(view, counts[dim], wrappingMultiply(steps[dim], stride));
  }
  view.offset = wrappingAdd(view.offset, skipped);
  if (!llvm::is_contained(counts, 0))
    view.data += skipped * getElementBytes(op.getType().getElementType());
  state.set(op, std::move(view));
  return llvm::Error::success();
}

static void runTranspose(Interpreter &state, memref::TransposeOp op) {
  const MemRef &source = state.getMemRef(op.getIn());
  MemRef view = startView(source);
  for (size_t dim = 0; dim < source.sizes.size(); ++dim) {
    unsigned from = op.getPermutation().getDimPosition(dim);
    addDimension(view, source.sizes[from], source.strides[from]);
  }
  state.set(op, std::move(view));
}

static bool hasType(const MemRef &memref, MemRefType type) {
  auto agree = [](int64_t claimed, int64_t actual) {
    return ShapedType::isDynamic(claimed) || claimed == actual;
  };
  auto [strides, offset] = type.getStridesAndOffset();
  // The identity layout fixes even the strides that it cannot name.
  if (type.getLayout().isIdentity())
    for (int64_t dim = type.getRank() - 2; dim >= 0; --dim)
      strides[dim] = wrappingMultiply(strides[dim + 1], memref.sizes[dim + 1]);
  return llvm::equal(type.getShape(), memref.sizes, agree) &&
         llvm::equal(strides, memref.strides, agree) &&
         agree(offset, memref.offset);
}

static llvm::Error runCast(Interpreter &state, memref::CastOp op) {
  const MemRef &source = state.getMemRef(op.getSource());
  if (!hasType(source, cast<MemRefType>(op.getType())))
    return fail(op, "memref.cast to a type that its source does not have");
  state.set(op, source);
  return llvm::Error::success();
}

static llvm::Error runExpandShape(Interpreter &state,
                                  memref::ExpandShapeOp op) {
  const MemRef &source = state.getMemRef(op.getSrc());
  MemRef view = startView(source);
  view.sizes = state.getAllSigned(op.getMixedOutputShape());
  view.strides.assign(view.sizes.size(), 1);
  for (auto [group, size, stride] : llvm::zip_equal(
           op.getReassociationIndices(), source.sizes, source.strides)) {
    uint64_t product = 1;
    bool valid = true;
    for (int64_t dim : llvm::reverse(group)) {
      view.strides[dim] = wrappingMultiply(stride, product);
      product = llvm::SaturatingMultiply<uint64_t>(product, view.sizes[dim]);
      valid &= view.sizes[dim] >= 0 && view.sizes[dim] <= kMaxMemRefSize;
    }
    if (!valid || product != static_cast<uint64_t>(size))
      return fail(op, "memref.expand_shape to sizes whose product is not the "
                      "source's size");
  }
  state.set(op, std::move(view));
  return llvm::Error::success();
}

static llvm::Error runCollapseShape(Interpreter &state,
                                    memref::CollapseShapeOp op) {
  const MemRef &source = state.getMemRef(op.getSrc());
  bool empty = llvm::is_contained(source.sizes, 0);
  MemRef view = startView(source);
  for (const ReassociationIndices &group : op.getReassociationIndices()) {
    uint64_t size = 1;
    int64_t stride = source.strides[group.back()];
    bool contiguous = true;
    for (int64_t dim : llvm::reverse(group)) {
      if (source.sizes[dim] == 1)
        continue;
      if (size == 1)
        stride = source.strides[dim];
      contiguous &= source.strides[dim] == wrappingMultiply(stride, size);
      size = llvm::SaturatingMultiply<uint64_t>(size, source.sizes[dim]);
    }
    if ((!contiguous && !empty) || size > kMaxMemRefSize)
      return fail(
          op, "memref.collapse_shape of dimensions that are not contiguous");
    addDimension(view, size, stride);
  }
  state.set(op, std::move(view));
  return llvm::Error::success();
}

/// A view that is not valid has no elements.
static void runView(Interpreter &state, ViewOp op) {
  MemRef view = startView(state.getMemRef(op.getSource()));
  bool isValid = !op.getValid() || state.getUnsigned(op.getValid()) != 0;
  for (auto [size, stride] : llvm::zip_equal(op.getSizes(), op.getStrides()))
    addDimension(view, isValid ? state.getSigned(size) : 0,
                 state.getSigned(stride));
  int64_t skipped = state.getSigned(op.getOffset());
  view.offset = wrappingAdd(view.offset, skipped);
  view.data = reinterpret_cast<char *>(
      wrappingAdd(reinterpret_cast<uintptr_t>(view.data),
                  wrappingMultiply(skipped, getElementBytes(op.getType()))));
  state.set(op, std::move(view));
}

static void runAligned(Interpreter &state, AlignedOp op) {
  auto address =
      reinterpret_cast<uintptr_t>(state.getMemRef(op.getMemref()).data);
  state.set(op, Elements{address % op.getBytes() == 0});
}

/// The first address that `memref` touches, and the one past its last.
static std::pair<uint64_t, uint64_t> getSpan(const MemRef &memref, Type type) {
  auto begin = reinterpret_cast<uint64_t>(memref.data);
  uint64_t end = begin + getElementBytes(type);
  for (auto [size, stride] : llvm::zip_equal(memref.sizes, memref.strides))
    (stride < 0 ? begin : end) += wrappingMultiply(
        wrappingMultiply(size - 1, stride), getElementBytes(type));
  return {begin, end};
}

static void runDisjoint(Interpreter &state, DisjointOp op) {
  const MemRef &lhs = state.getMemRef(op.getLhs());
  const MemRef &rhs = state.getMemRef(op.getRhs());
  auto [lhsBegin, lhsEnd] = getSpan(lhs, op.getLhs().getType());
  auto [rhsBegin, rhsEnd] = getSpan(rhs, op.getRhs().getType());
  bool isSame = lhs.data == rhs.data && lhs.sizes == rhs.sizes &&
                lhs.strides == rhs.strides;
  uint64_t holds =
      lhsEnd <= rhsBegin || rhsEnd <= lhsBegin || (op.getOrSame() && isSame);
  state.set(op, Elements{holds});
}

void reference::addViewRules(Rules &rules) {
  rules.add<AlignedOp>(runAligned);
  rules.add<ViewOp>(runView);
  rules.add<DisjointOp>(runDisjoint);
  rules.add<memref::DimOp>(runDim);
  rules.add<memref::SubViewOp>(runSubView);
  rules.add<memref::TransposeOp>(runTranspose);
  rules.add<memref::CastOp>(runCast);
  rules.add<memref::ExpandShapeOp>(runExpandShape);
  rules.add<memref::CollapseShapeOp>(runCollapseShape);
}
