//===- PolynomialTest.cpp - Polynomials of addresses ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Conversion/TritonToTile/Raise/Polynomial.h"

#include "gtest/gtest.h"

using namespace mlir::tile;

static const Polynomial kX = Polynomial::of(0), kY = Polynomial::of(1);

static bool isX(Variable variable) { return variable == 0; }

TEST(Polynomial, CancelsTerms) {
  EXPECT_EQ((kX + kY) * (kX - kY), kX * kX - kY * kY);
  EXPECT_EQ((kX * kY - kY * kX + 3).getConstant(), 3);
  EXPECT_EQ((kX * kX * kY + kY).getDegree(), 3U);
}

TEST(Polynomial, CollectsAndSubstitutes) {
  Polynomial address = kX * kY * 4 + kX * 2 + kY + 7;
  auto groups = address.collect(isX);
  EXPECT_EQ(groups.at({}), kY + 7);
  EXPECT_EQ(groups.at({0}), kY * 4 + 2);
  EXPECT_EQ(address.substitute([](Variable each) { return isX(each) ? 3 : 5; }),
            78);
}

TEST(Polynomial, FindsMultiplesAndParts) {
  EXPECT_EQ((kX * 6 + 9).getMultipleOf(kX * 2 + 3), 3);
  EXPECT_EQ((kX * 6 + 8).getMultipleOf(kX * 2 + 3), std::nullopt);
  EXPECT_EQ((kX * 6 - 9).getCommonFactor(), 3U);
  EXPECT_TRUE((kX * 6 - kY).covers(kX * 2 - kY));
  EXPECT_FALSE((kX * 6 - kY).covers(kY));
}

TEST(Polynomial, RemembersThatItWrapped) {
  Polynomial large = kX * (int64_t{1} << 40);
  EXPECT_FALSE((large * 1024).hasWrapped());
  Polynomial wrapped = large * large + 1;
  EXPECT_TRUE(wrapped.hasWrapped());
  EXPECT_EQ(wrapped.getConstant(), std::nullopt);
  EXPECT_TRUE((wrapped * 0).divideBy(2).hasWrapped());
  EXPECT_TRUE((Polynomial(INT64_MAX) + 1).hasWrapped());
}
