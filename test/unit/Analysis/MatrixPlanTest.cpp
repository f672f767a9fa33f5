//===- MatrixPlanTest.cpp - Tests of matrix plans and panels --------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Analysis/MatrixPlan.h"

#include "gtest/gtest.h"

using namespace mlir;
using namespace mlir::tile;

static bool isValid(const Layout &layout, ArrayRef<int64_t> shape) {
  return !llvm::errorToBool(layout.verify(shape));
}

/// Calls `check` with plans of every instruction, for round and ragged shapes.
static void forEachPlan(
    function_ref<void(const TargetInfo &, const MatrixPlan &, int64_t)> check) {
  for (const TargetInfo &target : getTargets())
    for (const MatrixInstruction &instruction : getMatrixInstructions(target))
      for (int64_t rows : {1, 37, 64, 192})
        for (int64_t columns : {8, 51, 96, 272})
          for (int64_t subgroups : {1, 3, 4, 8})
            if (std::optional<MatrixPlan> plan = MatrixPlan::choose(
                    instruction, {rows, columns}, subgroups, 256, false)) {
              SCOPED_TRACE(instruction.name.str());
              EXPECT_TRUE(isValid(plan->getSumLayout(), {rows, columns}));
              check(target, *plan, subgroups);
            }
}

TEST(MatrixPlan, LayoutsFitTheProgram) {
  int64_t count = 0;
  forEachPlan(
      [&](const TargetInfo &target, const MatrixPlan &plan, int64_t subgroups) {
        ++count;
        int64_t depth = 3 * plan.instruction.k;
        Layout lhs = plan.getFactorLayout(Factor::Lhs, depth),
               rhs = plan.getFactorLayout(Factor::Rhs, depth);
        EXPECT_TRUE(isValid(lhs, {plan.getCoverage(0), depth}));
        EXPECT_TRUE(isValid(rhs, {depth, plan.getCoverage(1)}));
        for (const Layout &layout : {lhs, rhs, plan.getSumLayout()}) {
          EXPECT_EQ(layout.getNumLanes(), target.subgroupSize);
          EXPECT_EQ(layout.getNumSubgroups(), subgroups);
        }
      });
  EXPECT_GT(count, 1000);
}

TEST(MatrixPlan, PanelsHoldTheirFactor) {
  forEachPlan(
      [](const TargetInfo &target, const MatrixPlan &plan, int64_t subgroups) {
        int64_t depth = 3 * plan.instruction.k;
        for (int64_t axis : {0, 1}) {
          Panels panels = Panels::get(plan, Factor::Rhs, depth, axis, target);
          std::array<int64_t, 2> shape = panels.getTileShape();
          EXPECT_EQ(shape, (std::array{depth, plan.getCoverage(1)}));
          // The swizzle stays within a row of a panel.
          EXPECT_LT(panels.swizzleMask, panels.width);
          for (int64_t runAxis : {0, 1})
            EXPECT_TRUE(
                isValid(panels.getFillLayout(shape, runAxis, 2,
                                             target.subgroupSize, subgroups),
                        shape));
        }
      });
}

static MatrixPlan planFor(StringRef chip, ArrayRef<int64_t> shape,
                          int64_t subgroups, bool wantsWholeRows) {
  return *MatrixPlan::choose(getMatrixInstructions(*lookupTarget(chip)).front(),
                             shape, subgroups, 256, wantsWholeRows);
}

TEST(MatrixPlan, SubgroupsReadAsLittleAsTheyCan) {
  using Pair = std::array<int64_t, 2>;
  EXPECT_EQ(planFor("sm_80", {128, 256}, 8, false).subgroups, (Pair{2, 4}));
  MatrixPlan wide = planFor("sm_90", {128, 256}, 8, false);
  EXPECT_EQ(wide.subgroups, (Pair{8, 1}));
  EXPECT_EQ(wide.instruction.n, 256);
  EXPECT_EQ(planFor("sm_90", {64, 272}, 4, false).instruction.n, 144);
}

TEST(MatrixPlan, WholeRowsFeedTheNextProductInPlace) {
  for (StringRef chip : {"sm_80", "sm_90"}) {
    MatrixPlan first = planFor(chip, {128, 64}, 8, true),
               second = planFor(chip, {128, 96}, 8, true);
    EXPECT_EQ(first.getSumLayout(), second.getFactorLayout(Factor::Lhs, 64));
  }
}

TEST(MatrixPlan, RefusesWhatDoesNotFit) {
  const MatrixInstruction &wgmma =
      getMatrixInstructions(*lookupTarget("sm_90")).front();
  EXPECT_FALSE(MatrixPlan::choose(wgmma, {64, 64}, 2, 256, false));
  EXPECT_FALSE(MatrixPlan::choose(wgmma, {256, 256}, 8, 223, false));
}
