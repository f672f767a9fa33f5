//===- Coordinates.cpp - Where a thread's slots lie -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Conversion/TileToGPU/Distributor.h"

using namespace mlir;
using namespace mlir::tile;

/// Splits `number` into `digits`, and sums each of them times its weight.
static Value sumDigits(const IndexBuilder &build, Value number,
                       ArrayRef<LayoutDigit> digits,
                       function_ref<int64_t(const LayoutDigit &)> getWeight) {
  Value sum = build.get(0);
  int64_t below = 1;
  for (const LayoutDigit &digit : digits) {
    if (int64_t weight = getWeight(digit)) {
      Value value = build.divU(number, below);
      if (&digit != &digits.back())
        value = build.remU(value, digit.size);
      sum = build.add(sum, build.mul(value, weight));
    }
    below *= digit.size;
  }
  return sum;
}

static Digits getThreadDigits(const Layout &layout) {
  Layout merged = {.lanes = layout.lanes};
  merged.lanes.append(layout.subgroups);
  return merged.canonicalize().lanes;
}

/// The digits of a chunk's number: those of a register's, less its lowest part.
static Digits getChunkDigits(const Layout &layout, int64_t chunkSize) {
  Digits digits = layout.registers;
  if (chunkSize > 1) {
    digits.front().size /= chunkSize;
    digits.front().stride = chunkSize;
  }
  return digits;
}

static auto strideAlong(int64_t dim) {
  return [=](const LayoutDigit &digit) {
    return digit.dim == dim ? digit.stride : 0;
  };
}

Value Distributor::getThreadCoordinate(int64_t dim) {
  return sumDigits({kernel.getPrologue(), loc}, kernel.getThreadId(),
                   getThreadDigits(loop->layout), strideAlong(dim));
}

Value Distributor::getChunkCoordinate(int64_t dim) {
  return sumDigits(index(), loop->counter,
                   getChunkDigits(loop->layout, loop->size), strideAlong(dim));
}

Value Distributor::getSlotCoordinate(const Layout &layout, int64_t dim,
                                     Value reg) {
  Value ofThread = sumDigits({kernel.getPrologue(), loc}, kernel.getThreadId(),
                             getThreadDigits(layout), strideAlong(dim));
  return index().add(
      ofThread, sumDigits(index(), reg, layout.registers, strideAlong(dim)));
}

Value Distributor::getCoordinate(int64_t dim, int64_t element) {
  IndexBuilder build = index();
  Value ofChunk = build.add(getChunkCoordinate(dim),
                            dim == loop->layout.getRunDim() ? element : 0);
  return build.add(getThreadCoordinate(dim), ofChunk);
}

Value Distributor::getClampedCoordinate(int64_t dim, int64_t element,
                                        int64_t extent, int64_t count) {
  Value coordinate = getCoordinate(dim, element);
  if (loop->layout.getCoverage(dim) <= extent)
    return coordinate;
  return index().min(coordinate,
                     extent - (dim == loop->layout.getRunDim() ? count : 1));
}

Value Distributor::isVisible(int64_t dim, int64_t element, int64_t extent) {
  if (loop->layout.getCoverage(dim) <= extent)
    return index().getTrue();
  return index().lt(getCoordinate(dim, element), extent);
}

Value Distributor::getFirstRegister() {
  return index().mul(loop->counter, loop->size);
}

Value Distributor::getFirstRegister(ArrayRef<int64_t> dims) {
  int64_t next =
      llvm::is_contained(dims, loop->layout.getRunDim()) ? loop->size : 1;
  return sumDigits(index(), loop->counter,
                   getChunkDigits(loop->layout, loop->size),
                   [&](const LayoutDigit &digit) -> int64_t {
                     return llvm::is_contained(dims, digit.dim)
                                ? std::exchange(next, next * digit.size)
                                : 0;
                   });
}

Value Distributor::isFirstHolder() {
  IndexBuilder build(kernel.getPrologue(), loc);
  return build.eq(
      sumDigits(build, kernel.getThreadId(), getThreadDigits(loop->layout),
                [](const LayoutDigit &digit) { return digit.replicates(); }),
      0);
}
