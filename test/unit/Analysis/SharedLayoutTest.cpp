//===- SharedLayoutTest.cpp - Placement in shared memory ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Analysis/SharedLayout.h"

#include "llvm/ADT/Sequence.h"
#include "gtest/gtest.h"

#include <set>

using namespace mlir;
using namespace mlir::tile;

TEST(SharedLayout, CountsTheConflictsOfAColumn) {
  const TargetInfo &target = *lookupTarget("sm_90");
  Layout down = Layout::getBlocked({32, 32}, {0, 1}, 1, 32, 32);
  auto countTurns = [&](const SharedLayout &shared) {
    return countSharedTurns(shared, {32, 32}, 4, down, target);
  };
  EXPECT_EQ(countTurns({.strides = {32, 1}}), 32);
  EXPECT_EQ(countTurns({.strides = {33, 1}}), 1);
  EXPECT_EQ(countTurns({{32, 1}, /*swizzleMask=*/31, /*swizzleShift=*/5}), 1);
}

TEST(SharedLayout, TransposesWithoutConflictsOrCollisions) {
  const TargetInfo &target = *lookupTarget("sm_90");
  for (int64_t size : {32, 64, 128}) {
    for (int64_t run : {1, 2, 4}) {
      SmallVector<int64_t> shape = {size, size};
      Layout from = Layout::getBlocked(shape, {1, 0}, run, 32, 4),
             to = Layout::getBlocked(shape, {0, 1}, run, 32, 4, 32 / run);
      SharedLayout shared = chooseSharedLayout(shape, 4, from, to, target);
      // A turn moves one word of each lane at best.
      for (const Layout *layout : {&from, &to})
        EXPECT_EQ(countSharedTurns(shared, shape, 4, *layout, target),
                  layout->getNumRegisters())
            << size << ", " << run;

      std::set<int64_t> positions;
      for (int64_t row : llvm::seq(size))
        for (int64_t column : llvm::seq(size))
          positions.insert(shared.getPosition({row, column}));
      EXPECT_EQ(std::ssize(positions), size * size);
    }
  }
}

TEST(SharedLayout, NarrowsAnAccessThatPaddingOrASwizzleWouldBreak) {
  Layout rows = Layout::getBlocked({8, 16}, {1, 0}, 4, 32, 1);
  auto getWidth = [&](const SharedLayout &shared) {
    return shared.getAccessWidth({8, 16}, rows, /*limit=*/4);
  };
  EXPECT_EQ(getWidth({.strides = {16, 1}}), 4);
  EXPECT_EQ(getWidth({.strides = {18, 1}}), 2);
  EXPECT_EQ(getWidth({.strides = {1, 8}}), 1);
  EXPECT_EQ(getWidth({{16, 1}, /*swizzleMask=*/6, /*swizzleShift=*/4}), 2);
}
