//===- AMDGPUMatrixTest.cpp - MFMA and WMMA -------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

// Where the elements lie is proven on Triton's code, in triton-amd.py.

#include "Harness.h"

#include <bit>

using namespace mlir::tile::simt;
using llvm::formatv;

namespace {
class SIMTAMDGPUMatrix : public EmulatorTest {
protected:
  SIMTAMDGPUMatrix() : EmulatorTest("gfx942") {}

  /// Multiplies a matrix of `left` by one of ones, into the bits `%r`.
  static std::string getMFMA(const char *left, int blgp = 0) {
    return formatv(R"(%d = call <4 x float> @llvm.amdgcn.mfma.f32.16x16x16f16(
          <4 x half> splat (half {0}), <4 x half> splat (half 1.0),
          <4 x float> zeroinitializer, i32 0, i32 0, i32 {1})
        %sum = extractelement <4 x float> %d, i32 3
        %r = bitcast float %sum to i32)",
                   left, blgp);
  }

  /// Multiplies a matrix with the word `left` by one of the byte 0xFE.
  static std::string getWMMA(bool leftIsSigned, bool rightIsSigned,
                             const char *left = "-1") {
    return formatv(R"(%left = insertelement <4 x i32> splat (i32 -1), i32 {2},
          i32 0
        %d = call <8 x i32> @llvm.amdgcn.wmma.i32.16x16x16.iu8(i1 {0},
          <4 x i32> %left, i1 {1}, <4 x i32> splat (i32 u0xFEFEFEFE),
          <8 x i32> zeroinitializer, i1 false)
        %r = extractelement <8 x i32> %d, i32 7)",
                   leftIsSigned, rightIsSigned, left);
  }
};
} // namespace

TEST_F(SIMTAMDGPUMatrix, OnlyGfx90aFlushesSubnormals) {
  EXPECT_EQ(compute(getMFMA("0xH0200"), 64)[0],
            std::bit_cast<uint32_t>(0x1p-11F));
  useChip("gfx90a");
  EXPECT_EQ(compute(getMFMA("0xH0200"), 64)[0], 0U);
  EXPECT_EQ(compute(getMFMA("0xH0400"), 64)[0],
            std::bit_cast<uint32_t>(0x1p-10F));
}

TEST_F(SIMTAMDGPUMatrix, RefusesWhatItDoesNotModel) {
  EXPECT_FINDING(run(getMFMA("1.0", /*blgp=*/1), {64}), "must be zero");
  EXPECT_FINDING(run(getWMMA(true, true), {64}), "llvm.amdgcn.wmma");
  useChip("gfx906");
  EXPECT_FINDING(run(getMFMA("1.0"), {64}), "llvm.amdgcn.mfma");
}

TEST_F(SIMTAMDGPUMatrix, TheWholeWaveTakesPart) {
  EXPECT_FINDING(run(getMFMA("1.0"), {48}), "divergent matrix product");
}

TEST_F(SIMTAMDGPUMatrix, EachFactorOfWMMAHasItsSignedness) {
  useChip("gfx1100");
  for (int left : {-1, 255})
    for (int right : {-2, 254})
      EXPECT_EQ(compute(getWMMA(left < 0, right < 0), 32),
                Words(32, 16 * left * right));
}

TEST_F(SIMTAMDGPUMatrix, HalvesOfAWaveMustAgreeInWMMA) {
  useChip("gfx1100");
  EXPECT_EQ(run("%row = and i32 %t, 15\n" + getWMMA(true, true, "%row")), "");
  EXPECT_FINDING(run(getWMMA(true, true, "%t")), "different copies");
}

TEST_F(SIMTAMDGPUMatrix, PermutesBytes) {
  auto permute = [&](const std::string &selectors) {
    return computeBits("i32", "%r = call i32 @llvm.amdgcn.perm(i32 u0x77668544,"
                              "i32 u0xB3221100, i32 u0x" +
                                  selectors + ")");
  };
  EXPECT_EQ(permute("07040301"), 0x7744B311U);
  EXPECT_EQ(permute("0B0A0908"), 0x00FFFF00U);
  EXPECT_EQ(permute("FF0D0C02"), 0xFFFF0022U);
}
