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
