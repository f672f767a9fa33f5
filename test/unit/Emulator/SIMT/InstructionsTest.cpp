//===- InstructionsTest.cpp - LLVM's own instructions ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Harness.h"

using namespace mlir::tile::simt;

using SIMTInstructions = EmulatorTest;

TEST_F(SIMTInstructions, NoIntegerOperationTraps) {
  auto byMinusOneZeroOne = [&](const std::string &opcode) {
    return compute(
        "%d = sub i32 %t, 1\n%r = " + opcode + " i32 -2147483648, %d", 3);
  };
  constexpr uint32_t min = 0x80000000, ones = UINT32_MAX;
  EXPECT_EQ(byMinusOneZeroOne("sdiv"), (Words{min, ones, min}));
  EXPECT_EQ(byMinusOneZeroOne("srem"), (Words{0, ones, 0}));
  EXPECT_EQ(byMinusOneZeroOne("udiv"), (Words{0, ones, min}));
  EXPECT_EQ(byMinusOneZeroOne("urem"), (Words{min, ones, 0}));
  EXPECT_EQ(byMinusOneZeroOne("lshr"), (Words{0, min, min / 2}));
  EXPECT_EQ(byMinusOneZeroOne("ashr"), (Words{ones, min, 0xC0000000}));
}

TEST_F(SIMTInstructions, IntegerIntrinsics) {
  EXPECT_EQ(compute("%r = call i32 @llvm.ctlz.i32(i32 %t, i1 true)", 3),
            (Words{32, 31, 30}));
  EXPECT_EQ(
      compute(R"(%p = call {i32, i1} @llvm.usub.with.overflow(i32 1, i32 %t)
                       %value = extractvalue {i32, i1} %p, 0
                       %wraps = extractvalue {i32, i1} %p, 1
                       %r = select i1 %wraps, i32 9, i32 %value)",
              3),
      (Words{1, 0, 9}));
  EXPECT_EQ(compute(R"(%v = insertelement <3 x i32> <i32 7, i32 -1, i32 5>,
                                          i32 0, i32 %t
                       %r = call i32 @llvm.vector.reduce.smax(<3 x i32> %v))",
                    3),
            (Words{5, 7, 7}));
}

TEST_F(SIMTInstructions, VectorsAndAggregates) {
  EXPECT_EQ(compute(R"(%w = load <2 x i32>, ptr addrspace(1) %at, align 4
                       %h = bitcast <2 x i32> %w to <4 x half>
                       %s = shufflevector <4 x half> %h, <4 x half> poison,
                                          <2 x i32> <i32 2, i32 0>
                       %r = bitcast <2 x half> %s to i32)",
                    2),
            (Words{0x00000001, 0x00010002}));
  EXPECT_EQ(compute(R"(%v = load <4 x i32>, ptr addrspace(1) %at, align 4
                       %m = icmp ugt <4 x i32> %v, splat (i32 2)
                       %bits = bitcast <4 x i1> %m to i4
                       %r = zext i4 %bits to i32)",
                    3),
            (Words{0b1000, 0b1100, 0b1110}));
  EXPECT_EQ(compute(R"(%s = insertvalue {i8, [2 x <2 x i32>]} zeroinitializer,
                                        <2 x i32> <i32 5, i32 6>, 1, 1
                       %v = extractvalue {i8, [2 x <2 x i32>]} %s, 1, 1
                       %r = extractelement <2 x i32> %v, i32 %t)",
                    2),
            (Words{5, 6}));
}

TEST_F(SIMTInstructions, ControlFlowAndTables) {
  declarations = R"(@table = addrspace(1) constant [2 x {i8, i32}]
    [{i8, i32} {i8 1, i32 20}, {i8, i32} {i8 3, i32 40}])";
  EXPECT_EQ(compute(R"(
      switch i32 %t, label %end [i32 0, label %indexed
                                 i32 1, label %indexed
                                 i32 2, label %end]
    indexed:
      %p = getelementptr {i8, i32}, ptr addrspace(1) @table, i32 %t, i32 1
      br label %end
    end:
      %q = phi ptr addrspace(1) [%p, %indexed],
        [getelementptr (i8, ptr addrspace(1) @table, i64 8), %entry],
        [getelementptr (i8, ptr addrspace(1) @table, i64 8), %entry]
      %r = load i32, ptr addrspace(1) %q)",
                    4),
            (Words{20, 40, 3, 3}));
}

TEST_F(SIMTInstructions, PrivateMemoryIsPerThread) {
  EXPECT_EQ(compute(R"(
    %tile = alloca [2 x i32]
    call void @llvm.memset(ptr %tile, i8 1, i64 8, i1 false)
    call void @llvm.memcpy(ptr %tile, ptr addrspace(1) %at, i64 2, i1 false)
    call void @sync()
    %r = load i32, ptr %tile)",
                    2),
            (Words{0x01010000, 0x01010001}));
  EXPECT_EQ(compute("%p = alloca i32\n%r = load i32, ptr %p", 1)[0],
            UINT32_MAX);
}

TEST_F(SIMTInstructions, MaskedAccessesTouchOnlyTheirElements) {
  a = upload(Words{10, 11, 12});
  EXPECT_EQ(run(R"(
    %v = call <4 x i32> @llvm.masked.load(ptr addrspace(1) align 16 %a,
      <4 x i1> <i1 1, i1 0, i1 1, i1 0>, <4 x i32> splat (i32 7))
    %m = icmp ne <4 x i32> %v, splat (i32 10)
    call void @llvm.masked.store(<4 x i32> %v, ptr addrspace(1) align 4 %b,
                                 <4 x i1> %m)
    %p = getelementptr i32, ptr addrspace(1) %a, <2 x i32> <i32 99, i32 0>
    call void @llvm.masked.scatter(<2 x i32> <i32 1, i32 2>,
      <2 x ptr addrspace(1)> align 4 %p, <2 x i1> <i1 0, i1 1>))",
                {1}),
            "");
  EXPECT_EQ(download(b, 4), (Words{0, 7, 12, 7}));
  EXPECT_EQ(download(a, 3), (Words{2, 11, 12}));
}

TEST_F(SIMTInstructions, Atomics) {
  EXPECT_EQ(run(R"(
    atomicrmw umax ptr addrspace(1) %a, i32 %t monotonic
    %sum = getelementptr i32, ptr addrspace(1) %a, i32 1
    atomicrmw fadd ptr addrspace(1) %sum, float 1.0 monotonic
    %slot = getelementptr i32, ptr addrspace(1) %a, i32 2
    %pair = cmpxchg ptr addrspace(1) %slot, i32 2, i32 99 monotonic monotonic
    %won = extractvalue {i32, i1} %pair, 1
    %count = zext i1 %won to i32
    atomicrmw add ptr addrspace(1) %b, i32 %count monotonic)",
                {64}),
            "");
  EXPECT_EQ(download(a, 3), (Words{63, 0x42800000, 99}));
  EXPECT_EQ(download(b, 1)[0], 1U);
}

TEST_F(SIMTInstructions, NarrowFloatsRoundAfterEachOperation) {
  EXPECT_EQ(computeBits("half", R"(%x = fadd half 2048.0, 1.0
                                   %r = fadd half %x, 1.0)"),
            0x6800U);
  // By way of f32, this would be a tie and round down.
  EXPECT_EQ(
      computeBits("bfloat", "%r = fptrunc double 0x3FF0100000000001 to bfloat"),
      0x3F81U);
  EXPECT_EQ(computeBits("float", "%r = fpext bfloat 0xR0001 to float"),
            0x10000U);
  EXPECT_EQ(computeBits("half", "%r = sitofp i1 true to half"), 0xBC00U);
  EXPECT_EQ(computeBits("i8", "%r = fptosi half -300.0 to i8"), 0x80U);
  EXPECT_EQ(computeBits("float", "%r = fdiv float 0.0, 0.0"), 0x7FFFFFFFU);
}

TEST_F(SIMTInstructions, FloatIntrinsicsAndComparisons) {
  EXPECT_EQ(computeBits("<2 x half>", R"(
    %x = call <2 x half> @llvm.round(<2 x half> <half 2.5, half -0.5>)
    %r = call <2 x half> @llvm.copysign(<2 x half> %x,
                                        <2 x half> <half -1.0, half 0.0>))"),
            0x3C00C200U);
  EXPECT_EQ(computeBits("i3", R"(
    %m = fcmp ult <3 x half> <half 1.0, half 2.0, half 0xH7E00>, splat (half 2.0)
    %r = bitcast <3 x i1> %m to i3)"),
            0b101U);
  EXPECT_EQ(computeBits("i2", R"(
    %m = call <2 x i1> @llvm.is.fpclass(<2 x half> <half 0xH7C00, half 0xHFC00>,
                                        i32 4)
    %r = bitcast <2 x i1> %m to i2)"),
            0b10U);
}

TEST_F(SIMTInstructions, FusesOnlyIfBothContract) {
  // (1 + 2^-10)^2 - (1 + 2^-9) is 2^-20, or zero if the square is rounded.
  auto square = [&](const std::string &flag, const std::string &rest) {
    return computeBits("half",
                       "%p = fmul " + flag + " half 0xH3C01, 0xH3C01\n" + rest);
  };
  EXPECT_EQ(square("contract", "%r = fsub contract half %p, 0xH3C02"), 0x0010U);
  EXPECT_EQ(square("contract", "%r = fsub contract half 0xH3C02, %p"), 0x8010U);
  EXPECT_EQ(square("contract", R"(%n = fneg half %p
                                  %r = fadd contract half 0xH3C02, %n)"),
            0x8010U);
  EXPECT_EQ(square("contract", "%r = fsub half %p, 0xH3C02"), 0U);
  EXPECT_EQ(square("", "%r = fsub contract half %p, 0xH3C02"), 0U);
}

TEST_F(SIMTInstructions, HonoursTheDenormalMode) {
  std::string body = "%r = fmul float 0x3810000000000000, -0.5";
  EXPECT_EQ(computeBits("float", body), 0x80400000U);
  attributes = R"("denormal-fp-math-f32"="preserve-sign,preserve-sign")";
  EXPECT_EQ(computeBits("float", body), 0x80000000U);
}
