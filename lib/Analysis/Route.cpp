//===- Route.cpp - Moving elements within a subgroup ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Analysis/Route.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/MathExtras.h"

using namespace mlir;
using namespace mlir::tile;

/// A route is straight code, with one instruction or more for each of these.
static constexpr int64_t kMaxReads = 256;

int64_t tile::evaluate(AffineExpr expr, ArrayRef<int64_t> coordinates) {
  if (auto dim = dyn_cast<AffineDimExpr>(expr))
    return coordinates[dim.getPosition()];
  if (auto constant = dyn_cast<AffineConstantExpr>(expr))
    return constant.getValue();
  auto binary = cast<AffineBinaryOpExpr>(expr);
  int64_t lhs = evaluate(binary.getLHS(), coordinates),
          rhs = evaluate(binary.getRHS(), coordinates);
  switch (expr.getKind()) {
  case AffineExprKind::Add:
    return lhs + rhs;
  case AffineExprKind::Mul:
    return lhs * rhs;
  case AffineExprKind::Mod:
    return llvm::mod(lhs, rhs);
  default:
    return llvm::divideFloorSigned(lhs, rhs);
  }
}

namespace {
/// What an expression does over an aligned run of a dimension.
enum class Course { Stays, CountsAligned, Unknown };
} // namespace

static Course getCourse(AffineExpr expr, int64_t dim, int64_t length) {
  if (!expr.isFunctionOfDim(dim))
    return Course::Stays;
  auto binary = dyn_cast<AffineBinaryOpExpr>(expr);
  if (!binary)
    return Course::CountsAligned;
  AffineExpr lhs = binary.getLHS(), rhs = binary.getRHS();
  Course left = getCourse(lhs, dim, length),
         right = getCourse(rhs, dim, length);
  if (right != Course::Stays) {
    std::swap(lhs, rhs);
    std::swap(left, right);
  }
  if (left == Course::Stays)
    return Course::Stays;
  if (left == Course::Unknown || right != Course::Stays ||
      expr.getKind() == AffineExprKind::Mul || !rhs.isMultipleOf(length))
    return Course::Unknown;
  return expr.getKind() == AffineExprKind::FloorDiv ? Course::Stays
                                                    : Course::CountsAligned;
}

int64_t tile::findRunDim(AffineMap map, int64_t dim, int64_t length) {
  int64_t found = Layout::kDropped;
  for (auto [result, expr] : llvm::enumerate(map.getResults())) {
    Course course = getCourse(expr, dim, length);
    if (course == Course::Stays)
      continue;
    if (course == Course::Unknown || found != Layout::kDropped)
      return Layout::kDropped;
    found = static_cast<int64_t>(result);
  }
  return found;
}

/// The number, in `digits`, of the slot at `coordinates`. Digits that replicate
/// keep the value that they have in `own`.
static int64_t locate(ArrayRef<LayoutDigit> digits,
                      ArrayRef<int64_t> coordinates, int64_t own) {
  int64_t number = 0, weight = 1;
  for (const LayoutDigit &digit : digits) {
    int64_t value = digit.replicates() ? own / weight
                                       : coordinates[digit.dim] / digit.stride;
    number += value % digit.size * weight;
    weight *= digit.size;
  }
  return number;
}

/// Fills in what `route` says of the dimensions that symbols move.
static void findMovingParts(const Move &move, Route &route) {
  if (!move.map)
    return;
  for (auto [dim, expr] : llvm::enumerate(move.map.getResults())) {
    if (llvm::none_of(
            llvm::seq(move.map.getNumSymbols()),
            [&](unsigned symbol) { return expr.isFunctionOfSymbol(symbol); }))
      continue;
    route.movingDims.push_back(dim);
    route.picksAlike &= expr.isSymbolicOrConstant();
  }
  int64_t weight = 1;
  for (const LayoutDigit &digit : move.from.layout.registers) {
    if (llvm::is_contained(route.movingDims, digit.dim))
      for (int64_t lower : SmallVector<int64_t>(route.movingRegisters))
        for (int64_t value : llvm::seq<int64_t>(1, digit.size))
          route.movingRegisters.push_back(lower + value * weight);
    weight *= digit.size;
  }
}

/// The element that a slot needs, with zero where symbols move it; or nothing
/// if any will do.
static std::optional<SmallVector<int64_t>> findSource(const Move &move,
                                                      const Route &route,
                                                      int64_t reg, int64_t lane,
                                                      int64_t subgroup) {
  SmallVector<int64_t> at =
      move.to.layout.getCoordinates(move.to.shape.size(), reg, lane, subgroup);
  if (!llvm::equal(at, move.to.shape, std::less<>()))
    return std::nullopt;
  if (!move.map)
    return at;
  SmallVector<int64_t> source;
  for (auto [dim, expr] : llvm::enumerate(move.map.getResults())) {
    source.push_back(
        llvm::is_contained(route.movingDims, dim) ? 0 : evaluate(expr, at));
    if (source.back() < 0 || source.back() >= move.from.shape[dim])
      return std::nullopt;
  }
  return source;
}

std::optional<Route> Route::find(const Move &move) {
  const Layout &from = move.from.layout, &to = move.to.layout;
  if (std::max(from.getNumRegisters(), to.getNumRegisters()) > kMaxReads)
    return std::nullopt;
  Route route;
  findMovingParts(move, route);
  auto movesAcross = [&](ArrayRef<LayoutDigit> digits) {
    return llvm::any_of(route.movingDims,
                        [&](int64_t dim) { return getReach(digits, dim) > 0; });
  };
  if (movesAcross(from.subgroups))
    return std::nullopt;

  route.steps.assign(to.getNumRegisters(), {{}, movesAcross(from.lanes)});
  int64_t reads = 0;
  for (auto [reg, step] : llvm::enumerate(route.steps)) {
    for (int64_t subgroup : llvm::seq(to.getNumSubgroups())) {
      for (int64_t lane : llvm::seq(to.getNumLanes())) {
        std::optional<SmallVector<int64_t>> source =
            findSource(move, route, reg, lane, subgroup);
        if (!source)
          continue;
        if (locate(from.subgroups, *source, subgroup) != subgroup)
          return std::nullopt;
        step.crossesLanes |= locate(from.lanes, *source, lane) != lane;
        if (int64_t number = locate(from.registers, *source, 0);
            !llvm::is_contained(step.registers, number))
          step.registers.push_back(number);
      }
    }
    if (step.registers.empty())
      step = {{0}};
    reads += std::ssize(step.registers) * std::ssize(route.movingRegisters);
    if (reads > kMaxReads)
      return std::nullopt;
  }
  return route;
}

int64_t Route::countShuffles() const {
  int64_t count = 0;
  for (const Step &step : steps)
    if (step.crossesLanes)
      count += std::ssize(step.registers);
  return picksAlike ? count : count * std::ssize(movingRegisters);
}

int64_t Route::countSelects() const {
  int64_t count = 0;
  for (const Step &step : steps)
    count += std::ssize(step.registers) * std::ssize(movingRegisters) - 1;
  return count;
}
