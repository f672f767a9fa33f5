//===- LayoutShapes.cpp - Layouts for tiles of other shapes ---------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Analysis/Layout.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/MathExtras.h"

#include <numeric>

using namespace mlir;
using namespace mlir::tile;

/// Replaces each digit by the two that `split` makes of it, the faster first.
/// A part that replicates leaves the registers.
static Layout
splitDigits(Layout layout,
            function_ref<std::array<LayoutDigit, 2>(LayoutDigit)> split) {
  for (Digits *digits : {&layout.registers, &layout.lanes, &layout.subgroups}) {
    Digits parts;
    for (LayoutDigit digit : *digits)
      llvm::append_range(parts, split(digit));
    *digits = parts;
  }
  llvm::erase_if(layout.registers, std::mem_fn(&LayoutDigit::replicates));
  return layout.canonicalize();
}

static constexpr LayoutDigit kNoDigit = {1, 0, 0};

Layout Layout::fitTo(ArrayRef<int64_t> shape) const {
  Layout fitted = splitDigits(*this, [&](LayoutDigit digit) {
    if (digit.replicates())
      return std::array{digit, kNoDigit};
    int64_t kept = llvm::divideCeilSigned(shape[digit.dim], digit.stride);
    while (kept < digit.size && digit.size % kept != 0)
      ++kept;
    kept = std::min(kept, digit.size);
    return std::array<LayoutDigit, 2>{
        {{kept, digit.dim, digit.stride}, {digit.size / kept, 0, 0}}};
  });
  for (auto [dim, extent] : llvm::enumerate(shape)) {
    int64_t covered = fitted.getCoverage(dim);
    fitted.registers.push_back({llvm::divideCeilSigned(extent, covered),
                                static_cast<int64_t>(dim), covered});
  }
  return fitted.canonicalize();
}

/// Whether a digit of `layout` ends at, or can be split at, `stride` in `dim`.
static bool splitsAt(const Layout &layout, int64_t dim, int64_t stride) {
  return llvm::all_of(layout.getDigits(), [&](const LayoutDigit &digit) {
    int64_t end = digit.stride * digit.size;
    return !digit.movesAlong(dim) || end <= stride || digit.stride >= stride ||
           (stride % digit.stride == 0 && end % stride == 0);
  });
}

/// The digits of `dim` below `factor` go to `lowDim`, or replicate if that is
/// `kDropped`; the others count in steps of `factor`.
static Layout factorDim(const Layout &layout, int64_t dim, int64_t factor,
                        int64_t lowDim) {
  return splitDigits(layout, [&](LayoutDigit digit) {
    if (!digit.movesAlong(dim))
      return std::array{digit, kNoDigit};
    int64_t low = digit.stride * digit.size <= factor
                      ? digit.size
                      : std::max<int64_t>(factor / digit.stride, 1);
    return std::array<LayoutDigit, 2>{
        {{low, lowDim, lowDim == Layout::kDropped ? 0 : digit.stride},
         {digit.size / low, dim, digit.stride * low / factor}}};
  });
}

std::optional<Layout> Layout::coarsen(int64_t dim, int64_t factor) const {
  if (!splitsAt(*this, dim, factor))
    return std::nullopt;
  return factorDim(*this, dim, factor, kDropped);
}

std::optional<Layout> Layout::reshape(ArrayRef<int64_t> from,
                                      ArrayRef<int64_t> to) const {
  auto getMovingDims = [](ArrayRef<int64_t> shape) {
    return llvm::filter_to_vector(llvm::seq<int64_t>(shape.size()),
                                  [&](int64_t dim) { return shape[dim] > 1; });
  };
  for (auto [dim, extent] : llvm::enumerate(from))
    if (extent == 1 && getCoverage(dim) > 1)
      return std::nullopt;

  // Each step merges the fewest inner dimensions of `from` that make whole
  // dimensions of `to`, and splits them anew. Meanwhile the dimensions of `to`
  // are numbered after those of `from`.
  SmallVector<int64_t> sources = getMovingDims(from),
                       results = getMovingDims(to);
  int64_t firstResult = std::ssize(from);
  Layout layout = *this;
  while (!sources.empty()) {
    SmallVector<int64_t> group = {results.pop_back_val()};
    int64_t made = to[group.back()], merged = 1;
    SmallVector<std::pair<int64_t, int64_t>> weights;
    while (merged != made) {
      if (merged > made) {
        group.push_back(results.pop_back_val());
        made *= to[group.back()];
        continue;
      }
      // Hidden slots of an inner dimension would land on the next row.
      if (!weights.empty() &&
          getCoverage(weights.back().first) != from[weights.back().first])
        return std::nullopt;
      weights.emplace_back(sources.back(), merged);
      merged *= from[sources.pop_back_val()];
    }

    int64_t flat = firstResult + group.pop_back_val();
    for (LayoutDigit &digit : layout.getDigits())
      for (auto [dim, weight] : weights)
        if (digit.movesAlong(dim))
          digit = {digit.size, flat, digit.stride * weight};
    for (int64_t dim : group) {
      if (!splitsAt(layout, flat, to[dim]))
        return std::nullopt;
      layout = factorDim(layout, flat, to[dim], firstResult + dim);
    }
  }
  for (LayoutDigit &digit : layout.getDigits())
    digit.dim -= firstResult;
  return layout.canonicalize();
}

Layout Layout::hideReplicas() const {
  Layout result = *this;
  int64_t covered = getCoverage(0);
  for (LayoutDigit &digit : result.getDigits())
    if (digit.replicates())
      digit.stride = std::exchange(covered, covered * digit.size);
  return result.canonicalize();
}

Layout Layout::packRegisters(int64_t axis) const {
  Layout result = *this;
  int64_t covered = 1;
  for (LayoutDigit &digit : result.getDigits())
    if (digit.movesAlong(axis))
      digit.stride = std::exchange(covered, covered * digit.size);
  return result.canonicalize();
}

Segment Layout::getSegment(int64_t axis) const {
  auto find = [&](ArrayRef<LayoutDigit> digits, int64_t stride) {
    int64_t step = 1;
    for (const LayoutDigit &digit : digits) {
      if (digit.movesAlong(axis) && digit.stride == stride)
        return Segment::Part{digit.size, step};
      step *= digit.size;
    }
    return Segment::Part();
  };
  Segment::Part inThread = find(registers, 1);
  return {inThread, find(lanes, inThread.count)};
}
