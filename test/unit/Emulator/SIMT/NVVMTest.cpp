//===- NVVMTest.cpp - NVVM intrinsics and inline PTX ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Harness.h"

#include "llvm/Support/FormatVariadic.h"

#include <bit>

using namespace mlir::tile::simt;

namespace {
class SIMTNVVM : public EmulatorTest {
protected:
  uint64_t call(const std::string &type, const std::string &intrinsic) {
    return computeBits(type, "%r = call " + type + " @llvm.nvvm." + intrinsic);
  }
  uint64_t assemble(const std::string &type, const std::string &text,
                    const std::string &constraintsAndArguments) {
    return computeBits(type, "%r = call " + type + " asm \"" + text + "\", " +
                                 constraintsAndArguments);
  }
};
} // namespace

static uint64_t bits(float value) { return std::bit_cast<uint32_t>(value); }

TEST_F(SIMTNVVM, SpecialRegisters) {
  EXPECT_EQ(run(R"(%y = call i32 @llvm.nvvm.read.ptx.sreg.ctaid.y()
                   %z = call i32 @llvm.nvvm.read.ptx.sreg.ctaid.z()
                   %depth = call i32 @llvm.nvvm.read.ptx.sreg.nctaid.z()
                   %size = call i32 @llvm.nvvm.read.ptx.sreg.ntid.x()
                   %lane = call i32 @llvm.nvvm.read.ptx.sreg.laneid()
                   %v0 = insertelement <5 x i32> poison, i32 %y, i32 0
                   %v1 = insertelement <5 x i32> %v0, i32 %z, i32 1
                   %v2 = insertelement <5 x i32> %v1, i32 %depth, i32 2
                   %v3 = insertelement <5 x i32> %v2, i32 %size, i32 3
                   %v4 = insertelement <5 x i32> %v3, i32 %lane, i32 4
                   %p = getelementptr [5 x i32], ptr addrspace(1) %a, i32 %t
                   store <5 x i32> %v4, ptr addrspace(1) %p, align 4)",
                {40, {1, 2, 4}}),
            "");
  EXPECT_EQ(download(a + uint64_t{39} * 20, 5), (Words{1, 3, 4, 40, 7}));
}

TEST_F(SIMTNVVM, ShufflesInSegmentsOfFour) {
  // A lane whose source is out of range keeps its value; add 100 for those.
  auto shuffle = [&](const char *mode, int operand, int clamp) {
    return compute(llvm::formatv(R"(
      %pair = call {{i32, i1} @llvm.nvvm.shfl.sync.{0}.i32p(i32 -1, i32 %t,
                                                           i32 {1}, i32 {2})
      %value = extractvalue {{i32, i1} %pair, 0
      %inRange = extractvalue {{i32, i1} %pair, 1
      %extra = select i1 %inRange, i32 0, i32 100
      %r = add i32 %value, %extra)",
                                 mode, operand, 28 << 8 | clamp),
                   8);
  };
  EXPECT_EQ(shuffle("up", 1, 0), (Words{100, 0, 1, 2, 104, 4, 5, 6}));
  EXPECT_EQ(shuffle("down", 2, 31), (Words{2, 3, 102, 103, 6, 7, 106, 107}));
  EXPECT_EQ(shuffle("bfly", 3, 31), (Words{3, 2, 1, 0, 7, 6, 5, 4}));
  EXPECT_EQ(shuffle("bfly", 4, 31), (Words{100, 101, 102, 103, 0, 1, 2, 3}));
  EXPECT_EQ(shuffle("idx", 6, 31), (Words{2, 2, 2, 2, 6, 6, 6, 6}));
}

TEST_F(SIMTNVVM, WarpReductionsAndVotes) {
  auto reduce = [&](const std::string &kind) {
    Words all =
        compute("%x = sub i32 %t, 3\n%r = call i32 @llvm.nvvm.redux.sync." +
                    kind + "(i32 %x, i32 -1)",
                64);
    return std::pair<int, int>(all[31], all[32]);
  };
  EXPECT_EQ(reduce("add"), std::pair(400, 1424));
  EXPECT_EQ(reduce("min"), std::pair(-3, 29));
  EXPECT_EQ(reduce("max"), std::pair(28, 60));
  EXPECT_EQ(reduce("umin"), std::pair(0, 29));
  EXPECT_EQ(reduce("umax"), std::pair(-1, 60));
  EXPECT_EQ(reduce("or"), std::pair(-1, 63));
  EXPECT_EQ(compute(R"(%i = sub i32 1, %t
    %x = sitofp i32 %i to float
    %m = call float @llvm.nvvm.redux.sync.fmax.abs(float %x, i32 -1)
    %r = fptosi float %m to i32)",
                    32)[5],
            30U);

  std::string odd = "%odd = trunc i32 %t to i1\n%r = call i32 @llvm.nvvm.";
  EXPECT_EQ(compute(odd + "vote.ballot.sync(i32 -1, i1 %odd)", 32)[0],
            0xAAAAAAAAU);
  EXPECT_EQ(
      compute(odd + "barrier.cta.red.popc.aligned.all(i32 0, i1 %odd)", 96)[0],
      48U);
}

TEST_F(SIMTNVVM, ApproximationsAreCorrectlyRounded) {
  EXPECT_EQ(call("float", "ex2.approx.f32(float 0.5)"), bits(1.41421356237F));
  EXPECT_EQ(call("float", "lg2.approx.f(float 10.0)"), bits(3.32192809489F));
  EXPECT_EQ(call("float", "rsqrt.approx.f(float 3.0)"), bits(0.57735026919F));
  EXPECT_EQ(call("float", "sqrt.approx.f(float 3.0)"), bits(1.73205080757F));
  EXPECT_EQ(call("float", "rcp.approx.ftz.f(float 3.0)"), bits(1.0F / 3));
  EXPECT_EQ(call("float", "sin.approx.f(float 1.0)"), bits(0.84147098481F));
  EXPECT_EQ(call("float", "cos.approx.f(float 1.0)"), bits(0.54030230587F));
  EXPECT_EQ(assemble("float", "tanh.approx.f32 $0, 0f3F800000;", R"("=f"())"),
            bits(0.76159415596F));
}

TEST_F(SIMTNVVM, FlushesAndOtherDeviations) {
  EXPECT_EQ(call("float", "ex2.approx.f32(float -127.0)"), 0x00400000U);
  EXPECT_EQ(call("float", "ex2.approx.ftz.f32(float -127.0)"), 0U);
  EXPECT_EQ(call("float", "lg2.approx.f(float 0x3800000000000000)"),
            bits(-127));
  EXPECT_EQ(call("float", "lg2.approx.ftz.f(float 0x3800000000000000)"),
            0xFF800000U);
  std::string huge = "(float 0x47E0000000000000, float 0x47E0000000000000)";
  EXPECT_EQ(call("float", "div.full" + huge), bits(1));
  EXPECT_EQ(call("float", "div.approx.f" + huge), 0U);
  EXPECT_EQ(computeBits("float", "%r = frem float -7.0, 4.0"), bits(-3));
  // The true remainder of 2^40 by 3 is 1.
  EXPECT_EQ(computeBits("float", "%r = frem float 0x4270000000000000, 3.0"),
            bits(-32768));
  EXPECT_EQ(computeBits("float", R"(
    atomicrmw fadd ptr addrspace(1) %a, float 0x3800000000000000 monotonic
    %r = load float, ptr addrspace(1) %a)"),
            0U);
}

TEST_F(SIMTNVVM, Modifiers) {
  EXPECT_EQ(call("float", "div.rm.f(float 1.0, float 3.0)"), 0x3EAAAAAAU);
  EXPECT_EQ(call("float", "div.rp.f(float 1.0, float 3.0)"), 0x3EAAAAABU);
  EXPECT_EQ(call("float", "add.rn.sat.f(float 1.0, float 3.0)"), bits(1));
  EXPECT_EQ(call("float", "round.f(float 2.5)"), bits(2));
  EXPECT_EQ(call("float", "floor.f(float -2.5)"), bits(-3));
  std::string withNaN = "(float 1.0, float 0x7FF8000000000000)";
  EXPECT_EQ(call("float", "fmin.f" + withNaN), bits(1));
  EXPECT_EQ(call("float", "fmin.nan.f" + withNaN), 0x7FFFFFFFU);
  EXPECT_EQ(call("i32", "d2i.rp(double 2.5)"), 3U);
  EXPECT_EQ(call("float", "ui2f.rz(i32 -1)"), 0x4F7FFFFFU);
  EXPECT_EQ(call("<2 x half>", "ff2f16x2.rn(float 1.0, float 2.0)"),
            0x3C004000U);
  EXPECT_EQ(call("i32", "d2i.hi(double 1.0)"), 0x3FF00000U);
  EXPECT_EQ(call("double", "lohi.i2d(i32 1, i32 2)"), 0x200000001U);
  EXPECT_EQ(call("i64", "mulhi.ull(i64 -1, i64 5)"), 4U);
  EXPECT_EQ(call("i32", "prmt(i32 u0x83828180, i32 u0x07060504, i32 u0x8714)"),
            0xFF078104U);
}

TEST_F(SIMTNVVM, Reflection) {
  declarations = R"(declare i32 @__nvvm_reflect(ptr)
                    @arch = constant [12 x i8] c"__CUDA_ARCH\00"
                    @ftz = constant [11 x i8] c"__CUDA_FTZ\00")";
  std::string reflect = "%r = call i32 @__nvvm_reflect";
  EXPECT_EQ(computeBits("i32", reflect + "(ptr @arch)"), 900U);
  EXPECT_EQ(computeBits("i32", reflect + "(ptr @ftz)"), 0U);
  declarations += R"(!llvm.module.flags = !{!0}
                     !0 = !{i32 4, !"nvvm-reflect-ftz", i32 1})";
  EXPECT_EQ(computeBits("i32", reflect + "(ptr @ftz)"), 1U);
}

TEST_F(SIMTNVVM, InlineArithmetic) {
  EXPECT_EQ(assemble("i64",
                     "{ .reg .u32 lo, hi; // a 64-bit sum\\0A"
                     "  mov.b64 {lo, hi}, $1; add.cc.u32 lo, lo, -1;"
                     "  addc.u32 hi, hi, 0x10; mov.b64 $0, {lo, hi}; }",
                     R"("=l,l"(i64 2))"),
            0x1100000001U);
  EXPECT_EQ(assemble("i32", "mad.hi.s32 $0, $1, $1, $0;",
                     R"("=r,r,0"(i32 -131072, i32 5))"),
            9U);
  EXPECT_EQ(assemble("i32",
                     "{ .reg .pred p; setp.lt.s32 p, $1, 0;"
                     "  selp.b32 $0, 1, 2, p; @!p mov.b32 $0, 3;"
                     "  @p shl.b32 $0, $0, 4; }",
                     R"("=r,r"(i32 -1))"),
            16U);
  EXPECT_EQ(assemble("i32", "cvt.rmi.s32.f32 $0, $1;", R"("=r,f"(float -1.5))"),
            0xFFFFFFFEU);
  EXPECT_EQ(assemble("i16", "cvt.rn.bf16.f32 $0, $1;", R"("=h,f"(float 1.5))"),
            0x3FC0U);
  EXPECT_EQ(assemble("i32", "bfind.u32 $0, $1;", R"("=r,r"(i32 20))"), 4U);
}

TEST_F(SIMTNVVM, InlineAccessesAreGuardedAndChecked) {
  declarations = R"(target datalayout = "e-p3:32:32")";
  EXPECT_EQ(compute(R"(
    %on = icmp ne i32 %t, 1
    %x = call i32 asm "mov.u32 $0, 7; @$2 ld.global.b32 { $0 }, [ $1 + 8 ];",
      "=r,l,b"(ptr addrspace(1) %at, i1 %on)
    call void asm "st.shared.b32 [$0], $1; @$2 red.shared.add.u32 [$0], 100;",
      "r,r,b"(ptr addrspace(3) %st, i32 %x, i1 %on)
    %r = load i32, ptr addrspace(3) %st)",
                    3),
            (Words{102, 7, 104}));
  EXPECT_FINDING(run(R"(call void asm "st.global.v2.b32 [$0], {1, 2};",
                        "l"(ptr addrspace(1) %at))"),
                 "thread 1: misaligned access: store of 8 bytes");
}

TEST_F(SIMTNVVM, UnknownInlinePTXIsNamed) {
  for (std::string text :
       {"brev.b32 $0, $0", "add.sat.s32 $0, $0, $0", "mov.u32 $0, %clock",
        "mov.u32 $1, 0", "add.u32 $0", "ld.global.v2.b32 $0, [$0]", "exit",
        "ld.b32 $0, [", "mov.b32 {}, {", "atom.add.u32", "@"})
    EXPECT_EQ(run("call i32 asm \"mov.u32 $0, 0; " + text + ";\", \"=r\"()"),
              "cannot emulate kernel 'k': unknown inline PTX '" + text + "'");
}
