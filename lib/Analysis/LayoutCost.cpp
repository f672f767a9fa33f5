//===- LayoutCost.cpp - What a layout costs one subgroup ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Analysis/LayoutCost.h"

#include "Analysis/Accesses.h"
#include "Analysis/IndexSteps.h"

#include <numeric>

using namespace mlir;
using namespace mlir::tile;

/// A global access takes a turn for each few lanes.
static constexpr int64_t kLanesPerGlobalTurn = 8;
static constexpr int64_t kMinGlobalInstructionCost = 4;
static constexpr int64_t kSectorCost = 1;
static constexpr int64_t kSharedRegisterCost = 2;
static constexpr int64_t kBarrierCost = 16;
static constexpr int64_t kShuffleCost = 3;

/// Past this, a stride puts every element in a sector of its own.
static constexpr int64_t kFarStride = int64_t{1} << 24;

/// `getStride` gives the stride along an axis of `tile`, if it is known.
static MemoryPattern
getPattern(Type tile, function_ref<std::optional<int64_t>(int64_t)> getStride) {
  MemoryPattern pattern;
  pattern.shape = llvm::to_vector(getShape(tile));
  pattern.elementBytes = getElementBytes(tile);
  for (int64_t axis : llvm::seq(std::ssize(pattern.shape))) {
    std::optional<int64_t> known = getStride(axis);
    // Of strides that are not known, later ones are likelier to be small.
    int64_t far = kFarStride * (std::ssize(pattern.shape) - axis) + 4096;
    pattern.strides.push_back(
        known && *known > -kFarStride && *known < kFarStride ? std::abs(*known)
                                                             : far);
  }
  return pattern;
}

MemoryPattern MemoryPattern::get(Bounds &bounds, BlockAccessOpInterface access,
                                 const TargetInfo &target) {
  Type tile = access.getValue().getType();
  SmallVector<Quantity> strides = getAxisStrides(access);
  MemoryPattern pattern = getPattern(
      tile, [&](int64_t axis) { return bounds.getConstant(strides[axis]); });
  if (std::optional<int64_t> axis = getContiguousAxis(bounds, access)) {
    pattern.contiguousAxis = *axis;
    pattern.alignedWidth = getAlignedWidth(bounds, access, *axis,
                                           getWidthLimit(tile, *axis, target));
  }
  return pattern;
}

MemoryPattern MemoryPattern::get(Bounds &bounds,
                                 IndexedAccessOpInterface access,
                                 const TargetInfo &target) {
  Type tile = access.getValue().getType();
  MemoryPattern pattern = getPattern(
      tile, [&](int64_t axis) { return getAxisStride(bounds, access, axis); });
  // Each run tests its own position, so only the buffer must be aligned.
  int64_t alignment = bounds.getAlignment(getRoot(access.getMemref()));
  for (int64_t axis : llvm::seq(std::ssize(pattern.shape))) {
    if (!isa<GatherOp, ScatterOp>(access) ||
        getAxisStride(bounds, access, axis) != 1)
      continue;
    pattern.contiguousAxis = axis;
    pattern.alignedWidth = std::min(getWidthLimit(tile, axis, target),
                                    alignment / pattern.elementBytes);
  }
  return pattern;
}

int64_t MemoryPattern::getWidth(const Layout &layout) const {
  if (layout.getRunDim() != contiguousAxis)
    return 1;
  return std::gcd(alignedWidth, layout.getRunLength());
}

int64_t MemoryPattern::getCost(const Layout &layout,
                               const TargetInfo &target) const {
  SmallVector<int64_t, 64> sectors;
  for (int64_t lane : llvm::seq(layout.getNumLanes())) {
    SmallVector<int64_t> at = layout.getCoordinates(shape.size(), 0, lane, 0);
    if (llvm::equal(at, shape, std::less<>()))
      sectors.push_back(std::inner_product(at.begin(), at.end(),
                                           strides.begin(), int64_t{0}) *
                        elementBytes / target.sectorBytes);
  }
  llvm::sort(sectors);
  int64_t touched = llvm::unique(sectors) - sectors.begin();
  int64_t issue = std::max(kMinGlobalInstructionCost,
                           layout.getNumLanes() / kLanesPerGlobalTurn);
  return layout.getNumRegisters() / getWidth(layout) *
         (issue + touched * kSectorCost);
}

SmallVector<int64_t> MemoryPattern::getOrder() const {
  auto order = llvm::to_vector(llvm::seq<int64_t>(shape.size()));
  auto getRank = [&](int64_t axis) {
    bool moves = shape[axis] > 1 && strides[axis] != 0;
    return std::tuple(axis != contiguousAxis, moves ? strides[axis] : INT64_MAX,
                      -axis);
  };
  llvm::sort(order, [&](int64_t lhs, int64_t rhs) {
    return getRank(lhs) < getRank(rhs);
  });
  return order;
}

SmallVector<Layout, 0>
MemoryPattern::getCoalescedLayouts(int64_t numLanes,
                                   int64_t numSubgroups) const {
  SmallVector<Layout, 0> layouts;
  for (int64_t run = alignedWidth; run >= 1; run /= 2)
    layouts.push_back(
        Layout::getBlocked(shape, getOrder(), run, numLanes, numSubgroups));
  return layouts;
}

Layout MemoryPattern::getStagingLayout(int64_t numSubgroups,
                                       const TargetInfo &target) const {
  std::optional<Layout> best;
  for (int64_t run = alignedWidth; run >= 1; run /= 2) {
    Layout layout = Layout::getBlocked(
        shape, getOrder(), run, target.subgroupSize, numSubgroups,
        target.sharedBanks * kBankBytes / (run * elementBytes));
    if (!best || getCost(layout, target) < getCost(*best, target))
      best = layout;
  }
  return *best;
}

int64_t tile::getTripCost(const Layout &from, const Layout &to) {
  return kBarrierCost +
         kSharedRegisterCost * (from.getNumRegisters() + to.getNumRegisters());
}

static std::optional<int64_t> getRouteCost(const Move &move,
                                           int64_t elementBytes) {
  if (!move.map && move.from.layout == move.to.layout)
    return 0;
  std::optional<Route> route = Route::find(move);
  if (!route)
    return std::nullopt;
  int64_t cost =
      route->countSelects() + route->countShuffles() * kShuffleCost *
                                  llvm::divideCeilSigned(elementBytes, 4);
  if (cost > getTripCost(move.from.layout, move.to.layout))
    return std::nullopt;
  return cost;
}

bool tile::staysInSubgroups(const Move &move, int64_t elementBytes) {
  return getRouteCost(move, elementBytes).has_value();
}

int64_t tile::getMoveCost(const Move &move, int64_t elementBytes) {
  return getRouteCost(move, elementBytes)
      .value_or(getTripCost(move.from.layout, move.to.layout));
}

int64_t tile::getReductionCost(const Layout &layout, int64_t axis) {
  Layout partial = layout.reduceWithinSubgroups(axis);
  int64_t steps = 0;
  for (const LayoutDigit &digit : layout.lanes)
    if (digit.movesAlong(axis))
      steps += llvm::Log2_64(digit.size);
  int64_t cost = partial.getNumRegisters() * steps * kShuffleCost;
  if (int64_t parts = partial.getCoverage(axis); parts > 1)
    cost += getTripCost(partial, partial.gatherAxis(axis, parts, 1));
  return cost;
}

int64_t tile::getScanCost(const Layout &layout, int64_t axis) {
  if (layout.getCoverage(axis) == 1)
    return 0;
  Segment segment = layout.getSegment(axis);
  if (segment.getLength() == 1) {
    Layout gathered =
        layout.gatherAxis(axis, layout.getCoverage(axis), /*maxLanes=*/1);
    return getTripCost(layout, gathered);
  }
  Layout totals = *layout.coarsen(axis, segment.getLength());
  int64_t shuffles =
      segment.lanes.count == 1 ? 0 : llvm::Log2_64(segment.lanes.count) + 2;
  return totals.getNumRegisters() * shuffles * kShuffleCost +
         getScanCost(totals, axis);
}

int64_t tile::getDotStepCost(const Layout &layout, int64_t rank) {
  int64_t reads = 0;
  for (int64_t axis : {rank - 2, rank - 1}) {
    Layout line = layout.dropDim(rank, axis);
    reads += line.getNumRegisters() / std::gcd(line.getRunLength(), 4);
  }
  return reads * kSharedRegisterCost + layout.getNumRegisters();
}
