//===- Strides.cpp - The memory that an array covers ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Launch/Strides.h"

#include <algorithm>

using namespace mlir::tile;
using launch::Extents;

static bool isEmpty(Extents shape) {
  return std::ranges::find(shape, 0) != shape.end();
}

launch::Reach launch::getReach(Extents strides, Extents shape) {
  if (isEmpty(shape))
    return {};
  Reach reach{.above = 1};
  for (size_t dim = 0; dim < shape.size(); ++dim) {
    bool descends = strides[dim] < 0;
    auto stride = static_cast<uint64_t>(strides[dim]);
    uint64_t &side = descends ? reach.below : reach.above;
    uint64_t length = 0;
    if (__builtin_mul_overflow(descends ? -stride : stride, shape[dim] - 1,
                               &length) ||
        __builtin_add_overflow(side, length, &side))
      side = UINT64_MAX;
  }
  return reach;
}

static void visitRuns(Extents strides, Extents shape, int64_t offset,
                      int64_t count,
                      const std::function<void(int64_t, int64_t)> &visit) {
  if (shape.empty())
    return visit(offset, count);
  for (int64_t index = 0; index < shape.front(); ++index)
    visitRuns(strides.subspan(1), shape.subspan(1),
              offset + index * strides.front(), count, visit);
}

void launch::forEachRun(Extents strides, Extents shape,
                        const std::function<void(int64_t, int64_t)> &visit) {
  if (isEmpty(shape))
    return;
  int64_t count = 1;
  size_t rank = shape.size();
  while (rank && (strides[rank - 1] == count || shape[rank - 1] == 1))
    count *= shape[--rank];
  visitRuns(strides.first(rank), shape.first(rank), /*offset=*/0, count, visit);
}
