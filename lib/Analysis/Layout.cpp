//===- Layout.cpp - The algebra of tile layouts ---------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Analysis/Layout.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/MathExtras.h"

#include <numeric>

using namespace mlir;
using namespace mlir::tile;

/// Keeps every product of digits far from overflow.
static constexpr int64_t kMaxSlots = int64_t{1} << 40;

int64_t tile::countValues(ArrayRef<LayoutDigit> digits) {
  int64_t count = 1;
  for (const LayoutDigit &digit : digits)
    count *= digit.size;
  return count;
}

int64_t tile::getReach(ArrayRef<LayoutDigit> digits, int64_t dim) {
  int64_t reach = 0;
  for (const LayoutDigit &digit : digits)
    if (digit.dim == dim)
      reach += (digit.size - 1) * digit.stride;
  return reach;
}

/// How many of `available` threads to spend on `wanted` positions of one
/// dimension. Only divisors keep the rest usable.
static int64_t chooseShare(int64_t wanted, int64_t available, bool isLast) {
  // Later dimensions can use the threads that this one would leave idle, so
  // among shares that waste little the largest is best.
  auto isThrifty = [&](int64_t share) {
    return static_cast<int64_t>(llvm::alignTo(wanted, share)) * 3 <= wanted * 4;
  };
  int64_t best = 1;
  for (int64_t share = 2; share <= available && best < wanted; ++share)
    if (available % share == 0 && (isLast || isThrifty(share)))
      best = share;
  return best;
}

Layout Layout::getBlocked(ArrayRef<int64_t> shape, ArrayRef<int64_t> order,
                          int64_t run, int64_t numLanes, int64_t numSubgroups,
                          int64_t leadingLanes) {
  Layout layout;
  SmallVector<int64_t> covered(shape.size(), 1);
  auto getMissing = [&](int64_t dim) {
    return llvm::divideCeilSigned(shape[dim], covered[dim]);
  };
  auto extend = [&](Digits &digits, int64_t dim, int64_t size) {
    digits.push_back({size, dim, covered[dim]});
    covered[dim] *= size;
  };
  auto spread = [&](Digits &digits, int64_t available, int64_t leading) {
    for (auto [position, dim] : llvm::enumerate(order)) {
      bool isLast = llvm::all_of(order.drop_front(position + 1),
                                 [&](int64_t d) { return getMissing(d) == 1; });
      int64_t share = chooseShare(
          getMissing(dim),
          position == 0 ? std::min(available, leading) : available, isLast);
      extend(digits, dim, share);
      available /= share;
    }
    // Threads that are still free do more good on a ragged dimension than idle.
    for (int64_t dim : order) {
      int64_t share = chooseShare(getMissing(dim), available, /*isLast=*/true);
      extend(digits, dim, share);
      available /= share;
    }
    digits.push_back({available, 0, 0});
  };

  extend(layout.registers, order.front(), run);
  spread(layout.lanes, numLanes, leadingLanes);
  spread(layout.subgroups, numSubgroups, numSubgroups);
  for (int64_t dim : order)
    extend(layout.registers, dim, getMissing(dim));
  return layout.canonicalize();
}

Layout Layout::getUniform(int64_t numLanes, int64_t numSubgroups) {
  return Layout{{}, {{numLanes, 0, 0}}, {{numSubgroups, 0, 0}}}.canonicalize();
}

llvm::Error Layout::verify(ArrayRef<int64_t> shape) const {
  auto fail = [](const char *format, auto... values) {
    return llvm::createStringError(llvm::formatv(format, values...));
  };
  // C1
  int64_t slots = 1;
  for (const LayoutDigit &digit : getDigits()) {
    if (digit.size < 1 || digit.stride < 0 || digit.dim < 0 ||
        digit.dim >= std::ssize(shape))
      return fail("layout digit {0}:{1}*{2} needs a positive size, a dimension "
                  "below {3} and a stride of zero or more",
                  digit.size, digit.dim, digit.stride, shape.size());
    if (digit.size > kMaxSlots / slots)
      return fail("layout has more than {0} slots", kMaxSlots);
    slots *= digit.size;
  }
  for (auto [dim, extent] : llvm::enumerate(shape)) {
    Digits along;
    for (const LayoutDigit &digit : getDigits())
      if (digit.movesAlong(dim) && digit.size > 1)
        along.push_back(digit);
    llvm::sort(along, [](const LayoutDigit &lhs, const LayoutDigit &rhs) {
      return lhs.stride < rhs.stride;
    });
    // C2
    int64_t covered = 1;
    for (const LayoutDigit &digit : along) {
      if (digit.stride != covered)
        return fail("layout expects stride {0} next in dimension {1}, got {2}",
                    covered, dim, digit.stride);
      covered *= digit.size;
    }
    // C3
    if (covered < extent)
      return fail("layout covers {0} of the {1} elements in dimension {2}",
                  covered, extent, dim);
  }
  return llvm::Error::success();
}

int64_t Layout::getCoverage(int64_t dim) const {
  return getReach(registers, dim) + getReach(lanes, dim) +
         getReach(subgroups, dim) + 1;
}

bool Layout::hidesSlots(ArrayRef<int64_t> shape) const {
  return llvm::any_of(llvm::seq(std::ssize(shape)), [&](int64_t dim) {
    return getCoverage(dim) > shape[dim];
  });
}

int64_t Layout::getRunLength() const {
  return !registers.empty() && registers[0].stride == 1 ? registers[0].size : 1;
}

int64_t Layout::getRunDim() const {
  return getRunLength() > 1 ? registers[0].dim : kDropped;
}

bool Layout::isReplicated() const {
  return llvm::any_of(llvm::concat<const LayoutDigit>(lanes, subgroups),
                      [](const LayoutDigit &digit) {
                        return digit.replicates() && digit.size > 1;
                      });
}

SmallVector<int64_t> Layout::getCoordinates(int64_t rank, int64_t reg,
                                            int64_t lane,
                                            int64_t subgroup) const {
  SmallVector<int64_t> coordinates(rank, 0);
  auto add = [&](ArrayRef<LayoutDigit> digits, int64_t number) {
    for (const LayoutDigit &digit : digits) {
      if (!digit.replicates())
        coordinates[digit.dim] += number % digit.size * digit.stride;
      number /= digit.size;
    }
  };
  add(registers, reg);
  add(lanes, lane);
  add(subgroups, subgroup);
  return coordinates;
}

static Digits canonicalizeDigits(ArrayRef<LayoutDigit> digits) {
  Digits result;
  for (LayoutDigit digit : digits) {
    if (digit.size == 1)
      continue;
    if (digit.replicates())
      digit.dim = 0;
    if (!result.empty() && result.back().dim == digit.dim &&
        result.back().stride * result.back().size == digit.stride)
      result.back().size *= digit.size;
    else
      result.push_back(digit);
  }
  return result;
}

Layout Layout::canonicalize() const {
  return {canonicalizeDigits(registers), canonicalizeDigits(lanes),
          canonicalizeDigits(subgroups)};
}

Layout Layout::mapDims(ArrayRef<int64_t> newDims) const {
  Layout result = *this;
  for (LayoutDigit &digit : result.getDigits()) {
    if (digit.replicates() || newDims[digit.dim] == kDropped)
      digit.stride = 0;
    else
      digit.dim = newDims[digit.dim];
  }
  llvm::erase_if(result.registers,
                 [](const LayoutDigit &digit) { return digit.replicates(); });
  return result.canonicalize();
}

Layout Layout::dropDim(int64_t rank, int64_t axis) const {
  SmallVector<int64_t> newDims(rank - 1);
  std::iota(newDims.begin(), newDims.end(), 0);
  newDims.insert(newDims.begin() + axis, kDropped);
  return mapDims(newDims);
}

/// Takes `axis` out of the registers, and makes the threads of `digits`
/// replicate along it.
static void vacate(Digits &registers, Digits &digits, int64_t axis) {
  llvm::erase_if(registers, [&](const LayoutDigit &digit) {
    return digit.movesAlong(axis) || digit.replicates();
  });
  for (LayoutDigit &digit : digits)
    if (digit.movesAlong(axis))
      digit.stride = 0;
}

Layout Layout::reduceWithinSubgroups(int64_t axis) const {
  Layout result = *this;
  vacate(result.registers, result.lanes, axis);
  int64_t covered = 1;
  for (LayoutDigit &digit : result.subgroups)
    if (digit.movesAlong(axis))
      digit.stride = std::exchange(covered, covered * digit.size);
  return result.canonicalize();
}

Layout Layout::gatherAxis(int64_t axis, int64_t extent,
                          int64_t maxLanes) const {
  int64_t freeLanes = 1;
  for (const LayoutDigit &digit : lanes)
    if (digit.movesAlong(axis))
      freeLanes *= digit.size;
  int64_t sharing = std::min({freeLanes, maxLanes, extent});
  sharing = llvm::bit_floor<uint64_t>(sharing);

  Layout result = {registers, {}, subgroups};
  vacate(result.registers, result.subgroups, axis);
  int64_t covered = llvm::divideCeilSigned(extent, sharing);
  result.registers.insert(result.registers.begin(), {covered, axis, 1});
  for (const LayoutDigit &digit : lanes) {
    if (!digit.movesAlong(axis)) {
      result.lanes.push_back(digit);
      continue;
    }
    int64_t share = std::gcd(digit.size, sharing);
    result.lanes.push_back({share, axis, covered});
    result.lanes.push_back({digit.size / share, 0, 0});
    covered *= share;
    sharing /= share;
  }
  return result.canonicalize();
}

raw_ostream &tile::operator<<(raw_ostream &os, const Layout &layout) {
  auto print = [&](StringRef name, ArrayRef<LayoutDigit> digits) {
    os << name << " = [";
    llvm::interleaveComma(digits, os, [&](const LayoutDigit &digit) {
      os << digit.size << ':' << digit.dim << '*' << digit.stride;
    });
    os << ']';
  };
  print("registers", layout.registers);
  print(", lanes", layout.lanes);
  print(", subgroups", layout.subgroups);
  return os;
}
