//===- BFloat16Test.cpp - Rounding to bf16 on the host --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Runtime/BFloat16.h"

#include "llvm/ADT/APFloat.h"
#include "gtest/gtest.h"

#include <limits>

using llvm::APFloat;
using mlir::tile::runtime::roundToBFloat16;

static uint16_t getRoundedBits(double value) {
  return std::bit_cast<uint16_t>(roundToBFloat16(value));
}

static uint16_t getExpectedBits(double value) {
  APFloat exact(value);
  bool losesInfo = false;
  exact.convert(APFloat::BFloat(), APFloat::rmNearestTiesToEven, &losesInfo);
  return exact.bitcastToAPInt().getZExtValue();
}

TEST(BFloat16, RoundsOnceAroundEveryValueAndTie) {
  for (uint32_t halfSteps = 0; halfSteps < 1 << 17; ++halfSteps) {
    double center = std::bit_cast<float>(halfSteps << 15);
    if (std::isnan(center))
      continue;
    for (double value : {std::nextafter(center, -HUGE_VAL), center,
                         std::nextafter(center, HUGE_VAL)})
      ASSERT_EQ(getRoundedBits(value), getExpectedBits(value)) << value;
  }
}

TEST(BFloat16, KeepsNaN) {
  EXPECT_GT(getRoundedBits(std::numeric_limits<double>::signaling_NaN()) &
                0x7fff,
            0x7f80);
}
