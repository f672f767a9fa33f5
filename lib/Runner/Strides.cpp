//===- Strides.cpp - Where the elements of an array go --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Runner/Strides.h"

#include "llvm/ADT/Sequence.h"
#include "llvm/Support/MathExtras.h"

using namespace mlir;
using namespace mlir::tile;
using llvm::AbsoluteValue;

SmallVector<int64_t> tile::getDemandedStrides(MemRefType type,
                                              ArrayRef<int64_t> shape) {
  SmallVector<int64_t> strides = type.getStridesAndOffset().first;
  if (type.getLayout().isIdentity())
    for (int64_t dim = type.getRank() - 2; dim >= 0; --dim)
      strides[dim] = strides[dim + 1] * shape[dim + 1];
  return strides;
}

void tile::completeStrides(MutableArrayRef<int64_t> strides,
                           ArrayRef<int64_t> shape, bool columnMajor) {
  auto getEnd = [&](uint64_t stride, size_t dim) {
    return llvm::SaturatingMultiply<uint64_t>(stride,
                                              std::max<int64_t>(shape[dim], 1));
  };
  SmallVector<size_t> fixed, open;
  for (size_t dim : llvm::seq(shape.size()))
    (ShapedType::isDynamic(strides[dim]) ? open : fixed).push_back(dim);
  if (!columnMajor)
    std::reverse(open.begin(), open.end());
  llvm::sort(fixed, [&](size_t a, size_t b) {
    return AbsoluteValue(strides[a]) > AbsoluteValue(strides[b]);
  });

  uint64_t next = 1;
  for (size_t dim : open) {
    // Step over each fixed dimension that leaves no room below its stride.
    for (; !fixed.empty(); fixed.pop_back()) {
      uint64_t stride = AbsoluteValue(strides[fixed.back()]);
      if (stride > next && stride >= getEnd(next, dim))
        break;
      if (stride != 0)
        next = getEnd(std::max(next, stride), fixed.back());
    }
    strides[dim] = std::min<uint64_t>(next, INT64_MAX);
    next = getEnd(next, dim);
  }
}

Reach tile::getReach(ArrayRef<int64_t> strides, ArrayRef<int64_t> shape) {
  if (llvm::is_contained(shape, 0))
    return {};
  Reach reach{.above = 1};
  for (auto [stride, size] : llvm::zip_equal(strides, shape)) {
    uint64_t &side = stride < 0 ? reach.below : reach.above;
    side = llvm::SaturatingMultiplyAdd<uint64_t>(AbsoluteValue(stride),
                                                 size - 1, side);
  }
  return reach;
}

static void visitRuns(ArrayRef<int64_t> strides, ArrayRef<int64_t> shape,
                      int64_t offset, int64_t count,
                      function_ref<void(int64_t, int64_t)> visit) {
  if (shape.empty())
    return visit(offset, count);
  for (int64_t index : llvm::seq(shape.front()))
    visitRuns(strides.drop_front(), shape.drop_front(),
              offset + index * strides.front(), count, visit);
}

void tile::forEachRun(ArrayRef<int64_t> strides, ArrayRef<int64_t> shape,
                      function_ref<void(int64_t, int64_t)> visit) {
  if (llvm::is_contained(shape, 0))
    return;
  int64_t count = 1;
  while (!shape.empty() && (strides.back() == count || shape.back() == 1)) {
    count *= shape.consume_back();
    strides.consume_back();
  }
  visitRuns(strides, shape, /*offset=*/0, count, visit);
}
