//===- MatrixPlan.cpp - Tiling a product by an instruction ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Analysis/MatrixPlan.h"

#include "llvm/Support/MathExtras.h"

#include <numeric>

using namespace mlir;
using namespace mlir::tile;

/// Reading an element of a factor takes about as long as this many of the
/// matrix unit's multiply-adds.
static constexpr int64_t kReadCost = 16;
/// The most neighbours that a thread collects for one transposed store.
static constexpr int64_t kMaxTransposedRun = 4;

std::optional<MatrixPlan> MatrixPlan::get(const MatrixInstruction &instruction,
                                          ArrayRef<int64_t> shape,
                                          ArrayRef<int64_t> subgroups,
                                          int64_t numSubgroups) {
  if (subgroups[0] % instruction.subgroups != 0 ||
      numSubgroups % subgroups[0] != 0 ||
      numSubgroups / subgroups[0] % subgroups[1] != 0)
    return std::nullopt;
  MatrixPlan plan = {.instruction = instruction,
                     .subgroups = {subgroups[0], subgroups[1]},
                     .repeats = {llvm::divideCeilSigned(
                                     shape[0], instruction.m * subgroups[0]),
                                 llvm::divideCeilSigned(
                                     shape[1], instruction.n * subgroups[1])},
                     .replicas = numSubgroups / (subgroups[0] * subgroups[1])};
  if (instruction.maxColumns == 0)
    return plan;

  int64_t fragments = plan.repeats[1];
  plan.repeats[1] =
      llvm::divideCeilSigned(fragments * instruction.n, instruction.maxColumns);
  fragments = llvm::divideCeilSigned(fragments, plan.repeats[1]);
  plan.instruction.rhs.registers.push_back({fragments, 1, instruction.n});
  plan.instruction.acc.registers.push_back({fragments, 1, instruction.n});
  plan.instruction.n *= fragments;
  return plan;
}

std::optional<MatrixPlan>
MatrixPlan::choose(const MatrixInstruction &instruction,
                   ArrayRef<int64_t> shape, int64_t numSubgroups,
                   int64_t registers, bool wantsWholeRows) {
  std::optional<MatrixPlan> best;
  int64_t bestCost = INT64_MAX;
  for (int64_t across = 1; across <= numSubgroups; ++across) {
    for (int64_t down = 1; down * across <= numSubgroups; ++down) {
      std::optional<MatrixPlan> plan =
          get(instruction, shape, {down, across}, numSubgroups);
      if (!plan || plan->getSumLayout().getNumRegisters() > registers)
        continue;
      int64_t rows = plan->getCoverage(0) / down,
              columns = plan->getCoverage(1) / across;
      // Registers keep a fragment for several instructions. Otherwise each
      // reads both its factors, once for the subgroups that share it.
      int64_t reads = instruction.access == FactorAccess::Direct
                          ? rows * plan->repeats[1] + columns *
                                                          plan->repeats[0] /
                                                          instruction.subgroups
                          : rows + columns;
      int64_t cost = rows * columns + kReadCost * reads;
      if (wantsWholeRows && across > 1)
        cost *= 2;
      if (cost < bestCost) {
        bestCost = cost;
        best = std::move(plan);
      }
    }
  }
  return best;
}

int64_t MatrixPlan::getCoverage(int64_t axis) const {
  return (axis == 0 ? instruction.m : instruction.n) * subgroups[axis] *
         repeats[axis];
}

Layout MatrixPlan::getSumLayout() const {
  Layout layout = instruction.acc;
  layout.subgroups = {{subgroups[0], 0, instruction.m},
                      {subgroups[1], 1, instruction.n},
                      {replicas, 0, 0}};
  for (int64_t axis : {1, 0})
    layout.registers.push_back(
        {repeats[axis], axis, getCoverage(axis) / repeats[axis]});
  return layout.canonicalize();
}

Layout MatrixPlan::getFactorLayout(Factor factor, int64_t depth) const {
  int64_t summed = getSummedAxis(factor), kept = 1 - summed;
  Layout layout = factor == Factor::Lhs ? instruction.lhs : instruction.rhs;
  layout.subgroups = {{subgroups[0], 0, kept == 0 ? instruction.m : 0},
                      {subgroups[1], 1, kept == 1 ? instruction.n : 0},
                      {replicas, 0, 0}};
  layout.registers.push_back({depth / instruction.k, summed, instruction.k});
  layout.registers.push_back(
      {repeats[kept], kept, getCoverage(kept) / repeats[kept]});
  return layout.canonicalize();
}

std::optional<int64_t> MatrixPlan::getRequiredAxis(Factor factor) const {
  if (instruction.access != FactorAccess::Loads)
    return instruction.getElementBytes() == 2
               ? std::nullopt
               : std::optional(getSummedAxis(factor));
  int64_t axis = getFactorLayout(factor, instruction.k).getRunDim();
  return axis == Layout::kDropped ? getSummedAxis(factor) : axis;
}

Panels Panels::get(const MatrixPlan &plan, Factor factor, int64_t depth,
                   int64_t contiguousAxis, const TargetInfo &target) {
  const MatrixInstruction &instruction = plan.instruction;
  int64_t summed = getSummedAxis(factor), kept = 1 - summed;
  int64_t rows = plan.getCoverage(kept), columns = depth;
  if (contiguousAxis == kept)
    std::swap(rows, columns);

  int64_t bytes = instruction.getElementBytes();
  int64_t bankRow = target.sharedBanks * kBankBytes / bytes;
  int64_t width = std::gcd(columns, bankRow);
  // An instruction that reads the buffer itself starts where a panel does.
  if (instruction.access == FactorAccess::Direct && contiguousAxis == kept)
    width = std::gcd(width, kept == 0 ? instruction.m * instruction.subgroups
                                      : instruction.n);

  Panels panels = {.count = columns / width,
                   .rows = rows,
                   .width = width,
                   .isTransposed = contiguousAxis == 0};
  // The pattern repeats after as many rows as the banks hold pieces.
  int64_t piece = instruction.swizzleBytes / bytes;
  if (width > piece && rows % (bankRow / piece) == 0) {
    panels.swizzleMask = width - piece;
    panels.swizzleShift = llvm::Log2_64(bankRow / piece);
  }
  return panels;
}

std::array<int64_t, 2> Panels::getTileShape() const {
  if (isTransposed)
    return {count * width, rows};
  return {rows, count * width};
}

int64_t Panels::getRunLimit() const {
  return swizzleMask == 0 ? width : swizzleMask & -swizzleMask;
}

Layout Panels::getFillLayout(ArrayRef<int64_t> shape, int64_t axis, int64_t run,
                             int64_t numLanes, int64_t numSubgroups) const {
  int64_t along = getContiguousAxis(), across = 1 - along;
  std::array<int64_t, 2> block = {1, 1};
  block[axis] = run;
  if (axis == across)
    block[along] = std::gcd(
        std::gcd(kMaxTransposedRun, shape[along]),
        llvm::bit_floor<uint64_t>(std::max<int64_t>(
            shape[0] * shape[1] / (run * numLanes * numSubgroups), 1)));

  // Lanes first fill a row of a panel, which is at most one of the banks.
  Layout layout =
      Layout::getBlocked({llvm::divideCeilSigned(shape[0], block[0]),
                          llvm::divideCeilSigned(shape[1], block[1])},
                         {along, across}, /*run=*/1, numLanes, numSubgroups,
                         std::max<int64_t>(width / block[along], 1));
  for (LayoutDigit &digit : layout.getDigits())
    digit.stride *= block[digit.dim];
  layout.registers.insert(layout.registers.begin(),
                          {{run, axis, 1}, {block[1 - axis], 1 - axis, 1}});
  return layout.canonicalize();
}
