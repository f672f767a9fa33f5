//===- StridesTest.cpp - Where the elements of an array go ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Runner/Strides.h"
#include "Launch/Strides.h"

#include "gtest/gtest.h"

#include <set>

using namespace mlir;
using namespace mlir::tile;
using namespace mlir::tile::launch;
using Numbers = std::vector<int64_t>;

static constexpr int64_t kAny = ShapedType::kDynamic;

static Numbers complete(Numbers strides, const Numbers &shape,
                        bool columnMajor = false) {
  completeStrides(strides, shape, columnMajor);
  return strides;
}

TEST(Strides, FollowTheOrderOfTheFile) {
  EXPECT_EQ(complete({kAny, kAny, kAny}, {2, 3, 4}), (Numbers{12, 4, 1}));
  EXPECT_EQ(complete({kAny, kAny, kAny}, {2, 3, 4}, true), (Numbers{1, 2, 6}));
  EXPECT_EQ(complete({kAny, 1}, {1, 4}), (Numbers{4, 1}));
}

TEST(Strides, UseTheRoomBelowAFixedStride) {
  EXPECT_EQ(complete({64, kAny}, {3, 64}), (Numbers{64, 1}));
  EXPECT_EQ(complete({64, kAny}, {3, 65}), (Numbers{64, 192}));
}

TEST(Strides, KeepElementsApartAndWithinReach) {
  Numbers shape{2, 3, 4};
  for (int64_t fixed : {-7, -1, 1, 2, 3, 4, 5, 8, 12, 13}) {
    for (int variant = 0; variant < 6; ++variant) {
      Numbers strides(3, kAny);
      strides[variant % 3] = fixed;
      strides = complete(strides, shape, variant >= 3);
      std::set<int64_t> offsets;
      forEachRun(strides, shape, [&](int64_t offset, int64_t count) {
        for (int64_t i = 0; i < count; ++i)
          offsets.insert(offset + i);
      });
      EXPECT_EQ(offsets.size(), 24U) << fixed << ' ' << variant;
      Reach reach = getReach(strides, shape);
      EXPECT_EQ(-*offsets.begin(), static_cast<int64_t>(reach.below));
      EXPECT_EQ(*offsets.rbegin() + 1, static_cast<int64_t>(reach.above));
    }
  }
}

TEST(Strides, ReachSaturates) {
  EXPECT_EQ(getReach(Numbers{INT64_MAX, 1}, Numbers{5, 2}).above, UINT64_MAX);
}
