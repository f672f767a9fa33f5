//===- AMDGPUTest.cpp - AMD's memory and arithmetic -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Harness.h"

#include <bit>

using namespace mlir::tile::simt;
using llvm::formatv;

namespace {
class SIMTAMDGPU : public EmulatorTest {
protected:
  SIMTAMDGPU() : EmulatorTest("gfx942") {}

  uint64_t call(const std::string &type, const std::string &intrinsic) {
    return computeBits(type, "%r = call " + type + " @llvm." + intrinsic);
  }
  /// Each thread writes a word, runs `wait` and a bare barrier, and reads the
  /// word of thread 0.
  std::string communicate(bool shared, const std::string &wait) {
    return run(formatv(R"(store i32 1, ptr {0}
                          {1}
                          call void @llvm.amdgcn.s.barrier()
                          fence syncscope("workgroup") acquire
                          %r = load i32, ptr {2})",
                       shared ? "addrspace(3) %st" : "addrspace(1) %at", wait,
                       shared ? "addrspace(3) @s" : "addrspace(1) %a"),
               {128});
  }
};
} // namespace

static uint64_t bits(float value) { return std::bit_cast<uint32_t>(value); }
static uint64_t bits(double value) { return std::bit_cast<uint64_t>(value); }

/// `%buffer` covers `bytes` bytes of `%a`.
static std::string makeBuffer(int bytes, int stride = 0) {
  return formatv("%buffer = call ptr addrspace(8) "
                 "@llvm.amdgcn.make.buffer.rsrc.p8.p1(ptr addrspace(1) %a, "
                 "i16 {0}, i64 {1}, i32 u0x27000)\n",
                 stride, bytes);
}

TEST_F(SIMTAMDGPU, BarriersOrderOnlyWhatWasReleased) {
  declarations = R"(!0 = !{!"amdgpu-synchronize-as", !"local"})";
  const std::string release = R"(fence syncscope("workgroup") release)";
  const char *race = "with no barrier between that has a release fence";
  for (bool shared : {true, false}) {
    EXPECT_EQ(communicate(shared, release), "");
    EXPECT_EQ(communicate(shared, "fence seq_cst"), "");
    EXPECT_FINDING(communicate(shared, ""), race);
    EXPECT_FINDING(communicate(shared, "fence acquire"), race);
    EXPECT_FINDING(
        communicate(shared, R"(fence syncscope("wavefront") release)"), race);
  }
  for (const std::string &sharedOnly :
       {release + ", !mmra !0",
        std::string("call void @llvm.amdgcn.s.waitcnt(i32 u0xC07F)")}) {
    EXPECT_EQ(communicate(true, sharedOnly), "");
    EXPECT_FINDING(communicate(false, sharedOnly), race);
  }
  EXPECT_FINDING(
      communicate(true, R"(fence syncscope("agent-one-as") release)"), race);
  EXPECT_FINDING(
      communicate(true, release + "\nstore i32 2, ptr addrspace(3) %st"), race);
}

TEST_F(SIMTAMDGPU, BuffersCheckEachWord) {
  EXPECT_EQ(run(makeBuffer(20) + R"(
      %v = call <4 x i32> @llvm.amdgcn.raw.ptr.buffer.load.v4i32(
          ptr addrspace(8) %buffer, i32 12, i32 40, i32 0)
      store <4 x i32> %v, ptr addrspace(1) %b
      call void @llvm.amdgcn.raw.ptr.buffer.store.v4i16(
          <4 x i16> <i16 9, i16 1, i16 9, i16 9>, ptr addrspace(8) %buffer,
          i32 16, i32 0, i32 0)
      call void @llvm.amdgcn.raw.ptr.buffer.store.i32(
          i32 9, ptr addrspace(8) %buffer, i32 -4, i32 0, i32 0))",
                {1}),
            "");
  EXPECT_EQ(download(b, 4), (Words{13, 14, 0, 0}));
  EXPECT_EQ(download(a, 6), (Words{0, 1, 2, 3, 0x10009, 5}));

  EXPECT_FINDING(run(makeBuffer(8192) + R"(
      %v = call i16 @llvm.amdgcn.raw.ptr.buffer.load.i16(
          ptr addrspace(8) %buffer, i32 4096, i32 0, i32 0))"),
                 "out-of-bounds access: load of 2 bytes at offset 4096");
  EXPECT_FINDING(run(makeBuffer(20, 4)), "unsupported buffer resource");
  // On RDNA, these flags ask for another kind of check.
  useChip("gfx1100");
  EXPECT_FINDING(run(makeBuffer(20)), "unsupported buffer resource");
}

TEST_F(SIMTAMDGPU, NativeApproximationsFlushF32Subnormals) {
  const std::string tiny = "float 0x37D0000000000000"; // 2^-130
  const std::string huge = "float 0x47E0000000000000"; // 2^127
  EXPECT_EQ(call("float", "amdgcn.rcp.f32(float 4.0)"), bits(0.25F));
  EXPECT_EQ(call("float", "amdgcn.rcp.f32(" + huge + ")"), 0U);
  EXPECT_EQ(call("float", "amdgcn.rsq.f32(" + tiny + ")"), bits(INFINITY));
  EXPECT_EQ(call("float", "amdgcn.sqrt.f32(" + tiny + ")"), 0U);
  EXPECT_EQ(call("float", "amdgcn.log.f32(float 8.0)"), bits(3.0F));
  EXPECT_EQ(call("float", "amdgcn.log.f32(" + tiny + ")"), bits(-INFINITY));
  EXPECT_EQ(call("float", "amdgcn.exp2.f32(float -130.0)"), 0U);
  EXPECT_EQ(call("half", "amdgcn.exp2.f16(half -24.0)"), 1U);

  // LLVM's own operations keep them, unless they may be approximate.
  EXPECT_EQ(call("float", "exp2.f32(float -130.0)"), bits(0x1p-130F));
  EXPECT_EQ(call("float", "sqrt.f32(" + tiny + ")"), bits(0x1p-65F));
  EXPECT_EQ(
      computeBits("float", "%r = call afn float @llvm.sqrt.f32(" + tiny + ")"),
      0U);
  const std::string operands = " float 2.0, 0x47E0000000000000";
  EXPECT_EQ(computeBits("float", "%r = fdiv" + operands), bits(0x1p-126F));
  EXPECT_EQ(computeBits("float", "%r = fdiv afn" + operands), 0U);
}

TEST_F(SIMTAMDGPU, AnglesAreInTurns) {
  EXPECT_EQ(call("float", "amdgcn.sin.f32(float 1000.75)"), bits(-1.0F));
  EXPECT_EQ(call("float", "amdgcn.cos.f32(float 0.125)"), bits(0.70710678F));
}

TEST_F(SIMTAMDGPU, PartsOfFloats) {
  EXPECT_EQ(call("float", "ldexp.f32.i32(float 3.0, i32 -150)"), 2U);
  EXPECT_EQ(call("float", "ldexp.f32.i16(float 3.0, i16 -1)"), bits(1.5F));
  EXPECT_EQ(call("{float, i32}", "frexp.f32.i32(float -0.1875)"),
            uint64_t{0xFFFFFFFE} << 32 | bits(-0.75F));
  EXPECT_EQ(call("double", "amdgcn.frexp.mant.f64(double 24.0)"), bits(0.75));
  EXPECT_EQ(call("i32", "amdgcn.frexp.exp.i32.f64(double 24.0)"), 5U);
  EXPECT_EQ(call("i32", "amdgcn.frexp.exp.i32.f16(half 0xH7C00)"), 0U);
  EXPECT_EQ(call("float", "amdgcn.fract.f32(float -2.25)"), bits(0.75F));
  EXPECT_EQ(call("half", "amdgcn.fract.f16(half 0xH8001)"), 0x3BFFU);
  EXPECT_EQ(call("i1", "amdgcn.class.f32(float -0.0, i32 32)"), 1U);
  EXPECT_EQ(call("i1", "amdgcn.class.f32(float -0.0, i32 64)"), 0U);
  EXPECT_EQ(call("half", "amdgcn.fmed3.f16(half 4.0, half 1.0, half 2.0)"),
            0x4000U);
  EXPECT_EQ(call("half", "amdgcn.fmed3.f16(half 4.0, half 0xH7E00, half 2.0)"),
            0x4000U);
  EXPECT_EQ(call("double", "amdgcn.trig.preop.f64(double 1.0, i32 0)"),
            bits(0x1.45F306DC9C882p-1));
  // 2^100 is 2 more than a multiple of 7.
  EXPECT_EQ(computeBits("float", "%r = frem float 0xC630000000000000, 7.0"),
            bits(-2.0F));
}

TEST_F(SIMTAMDGPU, RefusesLaunchesThatTheChipWould) {
  EXPECT_FINDING(run("", {256, {1 << 24, 1, 1}}),
                 "gfx942 allows 1 to 16777215");
  attributes = R"("amdgpu-flat-work-group-size"="64,128")";
  EXPECT_EQ(run("", {128}), "");
  EXPECT_FINDING(run("", {32}), "amdgpu-flat-work-group-size is 64 to 128");
  EXPECT_FINDING(run("", {256}), "amdgpu-flat-work-group-size is 64 to 128");
  attributes = "!reqd_work_group_size !{i32 64, i32 1, i32 1}";
  EXPECT_EQ(run("", {64}), "");
  EXPECT_FINDING(run("", {128}), "reqd_work_group_size has 64 along axis 0");
  EXPECT_FINDING(
      launch("define ptx_kernel void @k() { ret void }", "k", {}, {}),
      "it is not an amdgpu_kernel");
}
