//===- AMDGPULanesTest.cpp - Operations across a wave ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Harness.h"

using namespace mlir::tile::simt;
using llvm::formatv;

namespace {
/// Lane `%t` holds `%v = %t + 100`, and the old value is 7.
class SIMTAMDGPULanes : public EmulatorTest {
protected:
  SIMTAMDGPULanes() : EmulatorTest("gfx942") {}

  static std::string getBody(const std::string &call) {
    return "%v = add i32 %t, 100\n%r = call i32 @llvm.amdgcn." + call;
  }
  static std::string getDPP(int control, int rows = 15, int banks = 15,
                            bool bound = false) {
    return formatv("update.dpp.i32(i32 7, i32 %v, i32 {0}, i32 {1}, i32 {2}, "
                   "i1 {3})",
                   control, rows, banks, bound);
  }
  /// The results of `lanes`.
  Words sample(const std::string &call, Words lanes, uint32_t threads = 64) {
    Words results = compute(getBody(call), threads);
    for (uint32_t &lane : lanes)
      lane = results[lane];
    return lanes;
  }
};
} // namespace

TEST_F(SIMTAMDGPULanes, DPPWithinRows) {
  const Words lanes = {0, 1, 2, 15, 16, 46, 63};
  auto move = [&](int control) { return sample(getDPP(control), lanes); };
  EXPECT_EQ(move(0b00'00'11'10), (Words{102, 103, 100, 112, 118, 144, 160}));
  EXPECT_EQ(move(0x102), (Words{102, 103, 104, 7, 118, 7, 7}));
  EXPECT_EQ(move(0x112), (Words{7, 7, 100, 113, 7, 144, 161}));
  EXPECT_EQ(move(0x122), (Words{114, 115, 100, 113, 130, 144, 161}));
  EXPECT_EQ(move(0x140), (Words{115, 114, 113, 100, 131, 133, 148}));
  EXPECT_EQ(move(0x141), (Words{107, 106, 105, 108, 123, 141, 156}));
  EXPECT_EQ(move(0x153), (Words{103, 103, 103, 103, 119, 135, 151}));
}

TEST_F(SIMTAMDGPULanes, DPPAcrossRows) {
  const Words lanes = {0, 15, 16, 32, 63};
  auto move = [&](int control) { return sample(getDPP(control), lanes); };
  EXPECT_EQ(move(0x130), (Words{101, 116, 117, 133, 7}));
  EXPECT_EQ(move(0x134), (Words{101, 116, 117, 133, 100}));
  EXPECT_EQ(move(0x138), (Words{7, 114, 115, 131, 162}));
  EXPECT_EQ(move(0x13C), (Words{163, 114, 115, 131, 162}));
  EXPECT_EQ(move(0x142), (Words{~0U, ~0U, 115, 131, 147}));
  EXPECT_EQ(move(0x143), (Words{~0U, ~0U, ~0U, 131, 131}));
}

TEST_F(SIMTAMDGPULanes, DPPMasksAndBoundControl) {
  EXPECT_EQ(sample(getDPP(0x142, 0b1010), {0, 16, 32, 48}),
            (Words{7, 115, 7, 147}));
  EXPECT_EQ(sample(getDPP(0x140, 15, 0b0100), {7, 8, 11, 12, 24}),
            (Words{7, 107, 104, 7, 123}));
  // A mask wins over bound control.
  EXPECT_EQ(sample(getDPP(0x111, 0b0001, 15, true), {0, 1, 16, 17}),
            (Words{0, 100, 7, 7}));
  // A lane that the block lacks is out of bounds.
  EXPECT_EQ(sample(getDPP(0x101), {2, 3}, 4), (Words{103, 7}));
  EXPECT_EQ(sample(getDPP(0x101, 15, 15, true), {2, 3}, 4), (Words{103, 0}));
}

TEST_F(SIMTAMDGPULanes, ChipsDiffer) {
  EXPECT_FINDING(run(getBody(getDPP(0x161))),
                 "gfx942 has no DPP control 0x161");
  EXPECT_FINDING(run(getBody(getDPP(0x110))), "has no DPP control 0x110");
  EXPECT_FINDING(run(getBody("permlane16.i32(i32 7, i32 %v, i32 0, i32 0, "
                             "i1 false, i1 false)")),
                 "unknown intrinsic @llvm.amdgcn.permlane16");
  useChip("gfx906");
  EXPECT_FINDING(run(getBody(getDPP(0x153))), "has no DPP control 0x153");
  useChip("gfx1100");
  EXPECT_FINDING(run(getBody(getDPP(0x142))), "has no DPP control 0x142");
  EXPECT_FINDING(run(getBody(getDPP(0x130))), "has no DPP control 0x130");
  EXPECT_EQ(sample(getDPP(0x165), {0, 7, 17, 63}), (Words{105, 102, 120, 158}));
  // Threads 32 to 63 are another wave, with rows 0 and 1.
  EXPECT_EQ(sample(getDPP(0x161, 0b0001), {0, 16, 32}), (Words{101, 7, 133}));
}

TEST_F(SIMTAMDGPULanes, Permlane) {
  useChip("gfx1100");
  const std::string operands =
      "(i32 7, i32 %v, i32 u0x000000F3, i32 u0x20000009, i1 false, i1 false)";
  const Words lanes = {0, 1, 8, 15, 16, 33};
  EXPECT_EQ(sample("permlane16.i32" + operands, lanes),
            (Words{103, 115, 109, 102, 119, 147}));
  EXPECT_EQ(sample("permlanex16.i32" + operands, lanes),
            (Words{119, 131, 125, 118, 103, 163}));
  EXPECT_EQ(sample("permlanex16.i32" + operands, {0, 1}, 20), (Words{119, 7}));
}

TEST_F(SIMTAMDGPULanes, Swizzle) {
  auto swizzle = [&](int pattern) {
    return sample(formatv("ds.swizzle(i32 %v, i32 {0})", pattern),
                  {0, 5, 31, 32, 50});
  };
  EXPECT_EQ(swizzle(16 << 10 | 31), (Words{116, 121, 115, 148, 134}));
  EXPECT_EQ(swizzle(1 << 10 | 3 << 5 | 24), (Words{102, 102, 126, 134, 150}));
  EXPECT_EQ(swizzle(0x8000 | 0b00'01'10'11), (Words{103, 106, 128, 135, 149}));
  EXPECT_FINDING(run(getBody("ds.swizzle(i32 %v, i32 u0xC020)")),
                 "unsupported swizzle 0xc020");
}

TEST_F(SIMTAMDGPULanes, BackwardPermuteWrapsRoundTheWave) {
  // Lane 1 gives the address 101, lane 63 the address 163.
  const std::string permute = "ds.bpermute(i32 %v, i32 %v)";
  EXPECT_EQ(sample(permute, {1, 63}), (Words{125, 140}));
  EXPECT_EQ(sample(permute, {3, 4}, 26), (Words{125, 0}));
  EXPECT_EQ(sample("ds.bpermute(i32 260, i32 %v)", {0, 64}, 128),
            (Words{101, 165}));
  useChip("gfx1100");
  EXPECT_EQ(sample(permute, {1, 31, 63}), (Words{125, 100, 140}));
}

TEST_F(SIMTAMDGPULanes, ReadLane) {
  EXPECT_EQ(sample("readlane.i32(i32 %v, i32 63)", {0, 64}, 128),
            (Words{163, 227}));
  EXPECT_EQ(sample("readfirstlane.i32(i32 %v)", {63, 70}, 128),
            (Words{100, 164}));
  EXPECT_EQ(computeBits("<2 x float>",
                        "%r = call <2 x float> @llvm.amdgcn.readfirstlane.v2f32"
                        "(<2 x float> <float 1.0, float 2.0>)"),
            0x400000003F800000U);
  EXPECT_FINDING(run(getBody("readlane.i32(i32 %v, i32 63)"), {32}),
                 "it reads lane 63, which takes no part");
}

TEST_F(SIMTAMDGPULanes, BallotAndCounts) {
  // The odd lanes before each one.
  const std::string body = R"(
    %odd = trunc i32 %t to i1
    %mask = call i64 @llvm.amdgcn.ballot.i64(i1 %odd)
    %halves = bitcast i64 %mask to <2 x i32>
    %low = extractelement <2 x i32> %halves, i32 0
    %high = extractelement <2 x i32> %halves, i32 1
    %first = call i32 @llvm.amdgcn.mbcnt.lo(i32 %low, i32 100)
    %r = call i32 @llvm.amdgcn.mbcnt.hi(i32 %high, i32 %first))";
  Words counts = compute(body, 128);
  EXPECT_EQ((Words{counts[1], counts[2], counts[32], counts[63], counts[68]}),
            (Words{100, 101, 116, 131, 102}));
  useChip("gfx1100");
  counts = compute(body, 64);
  EXPECT_EQ((Words{counts[31], counts[32], counts[63]}),
            (Words{115, 100, 115}));
}

TEST_F(SIMTAMDGPULanes, TheWholeWaveMustTakePart) {
  const std::string body = R"(
      %low = icmp ult i32 %t, 32
      br i1 %low, label %then, label %end
    then:
      )" + getBody(getDPP(0x140)) +
                           "\nbr label %end\nend:";
  EXPECT_FINDING(run(body, {64}), "divergent DPP move: thread 32 has left");
  useChip("gfx1100");
  EXPECT_EQ(run(body, {64}), "");
}
