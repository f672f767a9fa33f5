//===- NVVMMatrixTest.cpp - mma.sync, ldmatrix and wgmma ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

// test/Emulator/SIMT/triton-nvidia.py holds the layouts to another compiler's
// code. This covers the other spellings, and the rules.

#include "Harness.h"

#include <bit>

using namespace mlir::tile::simt;
using llvm::formatv;

namespace {

struct NVVMMatrix : EmulatorTest {
  NVVMMatrix() {
    declarations = R"(
      @m = internal addrspace(3) global [1024 x i32] poison, align 1024
      %sums = type {i32, i32, i32, i32})";
  }

  /// Fills `@m` with bytes of -1, for 128 threads.
  static inline const std::string kFill = R"(
    %mt = getelementptr i128, ptr addrspace(3) @m, i32 %t
    store i128 -1, ptr addrspace(3) %mt, align 16
    %address = ptrtoint ptr addrspace(3) @m to i64
    %chunk = lshr i64 %address, 4
    %d = and i64 %chunk, 16383
  )";
  static inline const std::string
      kPublish = "call void @llvm.nvvm.fence.proxy.async.shared_cta()\n"
                 "call void @sync()\n",
      kFence = "call void @llvm.nvvm.wgmma.fence.sync.aligned()\n",
      kCommit = "call void @llvm.nvvm.wgmma.commit_group.sync.aligned()\n",
      kWait = "call void @llvm.nvvm.wgmma.wait_group.sync.aligned(i64 0)\n",
      kUse = "%r = add i32 %sum, 0\n";

  /// `%sum` is `initial` plus a product of registers of `factor` and `%d`.
  static std::string multiply(const std::string &types = "s8.s8",
                              const std::string &initial = "%t",
                              const std::string &factor = "-1") {
    return formatv(R"(
      %p = call %sums asm sideeffect "wgmma.mma_async.sync.aligned.m64n8k32.s32.{0} {{$0, $1, $2, $3}, {{$4, $4, $4, $4}, $5, 1;",
          "=r,=r,=r,=r,r,l,0,1,2,3"(i32 {2}, i64 %d, i32 {1}, i32 0, i32 0, i32 0)
      %sum = extractvalue %sums %p, 0
    )",
                   types, initial, factor);
  }
};

TEST_F(NVVMMatrix, IntegersOfEachSignedness) {
  auto inWarpgroup = [&](const char *types) {
    return compute(kFill + kPublish + kFence + multiply(types) + kCommit +
                       kWait + kUse,
                   128);
  };
  for (auto [types, sum] : {std::pair{"s8.s8", 32},
                            {"s8.u8", -32 * 255},
                            {"u8.s8", -32 * 255},
                            {"u8.u8", 32 * 255 * 255}}) {
    llvm::StringRef suffix = types;
    if (suffix[0] == suffix[3])
      suffix = suffix.take_front(2);
    EXPECT_EQ(compute(formatv(R"(
      %p = call %sums @llvm.nvvm.mma.m16n8k32.row.col.{0}(i32 -1, i32 -1, i32 -1,
          i32 -1, i32 -1, i32 -1, i32 0, i32 0, i32 0, i32 %t)
      %r = extractvalue %sums %p, 3)",
                              suffix),
                      32)[5],
              static_cast<uint32_t>(sum + 5));
    EXPECT_EQ(inWarpgroup(types)[100], static_cast<uint32_t>(sum + 100));
  }
}

TEST_F(NVVMMatrix, FloatIntrinsics) {
  auto product = [&](const char *name, const char *a, const char *b) {
    return std::bit_cast<float>(compute(formatv(R"(
      %p = call {{float, float, float, float} @llvm.nvvm.mma.{0}({1}, {1}, {1},
          {1}, {2}, {2}, float 1.0, float 0.0, float 0.0, float 0.0)
      %f = extractvalue {{float, float, float, float} %p, 0
      %r = bitcast float %f to i32)",
                                                name, a, b),
                                        32)[9]);
  };
  EXPECT_EQ(product("m16n8k16.row.col.f32.f32",
                    "<2 x half> <half 1.0, half 2.0>",
                    "<2 x half> <half 3.0, half 5.0>"),
            1 + 8 * 13);
  EXPECT_EQ(
      product("m16n8k16.row.col.bf16", "i32 u0x40003F80", "i32 u0x3F804000"),
      1 + 8 * 4);
  // The low 13 bits of a tf32 are ignored.
  EXPECT_EQ(
      product("m16n8k8.row.col.tf32", "i32 u0x3F801FFF", "i32 u0x40000000"),
      1 + 8 * 2);
}

TEST_F(NVVMMatrix, RoundingToTF32) {
  auto round = [&](const char *mode, uint32_t bits) {
    return compute(formatv("%f = bitcast i32 {1} to float\n"
                           "%r = call i32 @llvm.nvvm.f2tf32.{0}(float %f)",
                           mode, bits),
                   1)[0];
  };
  EXPECT_EQ(round("rna", 0xBF801000), 0xBF802000);
  EXPECT_EQ(round("rn", 0x3F801000), 0x3F800000U);
  EXPECT_EQ(round("rn", 0x3F803000), 0x3F804000U);
  EXPECT_EQ(round("rz", 0x3F801FFF), 0x3F800000U);
  EXPECT_EQ(round("rna", 0x7F7FFFFF), 0x7F800000U);
  EXPECT_EQ(round("rna.satfinite", 0x7F7FFFFF), 0x7F7FE000U);
  EXPECT_EQ(round("rna", 0x7F800001), 0x7FFFE000U);
  EXPECT_EQ(compute(R"(%r = call i32 asm "cvt.rna.tf32.f32 $0, $1;", "=r,r"(
                           i32 u0x3F801000))",
                    1)[0],
            0x3F802000U);
}

TEST_F(NVVMMatrix, RowsAndTheirBanks) {
  // Lane t stores (2t, 2t + 1) to the rows `stride` words apart.
  auto transpose = [&](unsigned stride) {
    useChip("sm_90");
    return compute(formatv(R"(
      %word = mul i32 %t, {0}
      %row = getelementptr i32, ptr addrspace(3) @m, i32 %word
      %twice = mul i32 %t, u0x20002
      %pair = add i32 %twice, u0x10000
      call void @llvm.nvvm.stmatrix.sync.aligned.m8n8.x1.trans.b16(
          ptr addrspace(3) %row, i32 %pair)
      call void @llvm.nvvm.bar.warp.sync(i32 -1)
      %r = call i32 asm "ldmatrix.sync.aligned.m8n8.x1.shared.b16 {{$0}, [$1];",
          "=r,r"(ptr addrspace(3) %row))",
                           stride),
                   32);
  };
  // Lane 6 has row 1, columns 4 and 5.
  EXPECT_EQ(transpose(4)[6], 41U << 16 | 33);
  EXPECT_EQ(device->getStatistics().bankConflicts, 0U);
  transpose(128);
  EXPECT_EQ(device->getStatistics().bankConflicts, 2U * 7);
  EXPECT_FINDING(run("call i32 @llvm.nvvm.ldmatrix.sync.aligned.m8n8.x1.b16("
                     "ptr addrspace(3) %st)"),
                 "uninitialised shared memory");
}

TEST_F(NVVMMatrix, FactorsWithoutSwizzle) {
  // Element i of `@m` is i. Cores lie 64 elements apart along K, and 256 along
  // N. Lane 1 gets minus the sum of column 11 over k = 8 to 15.
  auto sum = [&](bool transposes) {
    return std::bit_cast<float>(
        compute(formatv(R"(
      %mt = getelementptr half, ptr addrspace(3) @m, i32 %t
      %value = uitofp i32 %t to half
      store half %value, ptr addrspace(3) %mt
      %address = ptrtoint ptr addrspace(3) @m to i64
      %chunk = lshr i64 %address, 4
      %start = and i64 %chunk, 16383
      %d = or i64 %start, u0x2000080000
      {0}
      %r = call i32 asm sideeffect "wgmma.fence.sync.aligned; .reg .f32 x; wgmma.mma_async.sync.aligned.m64n16k16.f32.f16.f16 {{x, x, x, x, x, $0, x, x}, {{0, 0, 0x3C003C00, 0}, $1, 0, -1, 1, {1}; wgmma.commit_group.sync.aligned;",
          "=r,l"(i64 %d)
      {2})",
                        kPublish, transposes ? 1 : 0, kWait),
                512)[1]);
  };
  EXPECT_EQ(sum(false), -(8 * (3 * 8 + 256 + 64) + 28));
  EXPECT_EQ(sum(true), -(8 * (3 + 256 + 64) + 28 * 8));
}

TEST_F(NVVMMatrix, MissingFencesAndWaits) {
  std::string ready = kFill + kPublish, end = kCommit + kWait;
  auto check = [&](const std::string &body) { return run(body, {128}); };
  EXPECT_FINDING(
      check(kFill + "call void @sync()\n" + kFence + multiply() + end),
      "missing proxy fence: wgmma");
  // The fence may be the reader's.
  EXPECT_EQ(check(kFill + "call void @sync()\n" +
                  "call void @llvm.nvvm.fence.proxy.async()\n" + kFence +
                  multiply() + end),
            "");
  EXPECT_FINDING(check(ready + kFence + "%late = add i32 %t, 1\n" +
                       multiply("s8.s8", "%late") + end),
                 "missing wgmma.fence: a register");
  EXPECT_FINDING(check(ready + kFence + multiply() + kCommit + kUse + kWait),
                 "register in flight: it uses an accumulator");
  EXPECT_FINDING(check(ready + kFence + multiply() + kWait + kUse),
                 "register in flight");
  EXPECT_FINDING(check(ready + kFence + multiply() + kCommit),
                 "the block ends with no wait for this wgmma");

  // A wait tells only of the warp's own part.
  std::string overwrite = "store i128 0, ptr addrspace(3) %mt, align 16\n";
  EXPECT_FINDING(check(ready + kFence + multiply() + end + overwrite),
                 "data race");
  EXPECT_FINDING(check(ready + kFence + multiply() + kCommit +
                       "call void @sync()\n" + overwrite + kWait),
                 "the wgmma of thread");
  EXPECT_EQ(check(ready + kFence + multiply() + end + "call void @sync()\n" +
                  overwrite),
            "");
}

TEST_F(NVVMMatrix, FactorsInRegistersOutliveTheirProduct) {
  auto loop = [&](const std::string &inside) {
    return run(kFill + kPublish + R"(br label %loop
      loop:
        %i = phi i32 [0, %entry], [%next, %loop]
        %next = add i32 %i, 1
      )" + kFence + multiply("s8.s8", "0", "%next") +
                   kCommit + inside + R"(
        %again = icmp ult i32 %next, 2
        br i1 %again, label %loop, label %exit
      exit:
      )" + kWait,
               {128});
  };
  EXPECT_EQ(loop(kWait), "");
  EXPECT_FINDING(loop(""), "register in flight: it overwrites a factor");
}

TEST_F(NVVMMatrix, WarpgroupsAndDescriptors) {
  std::string product = kFence + multiply() + kCommit + kWait;
  auto describe = [&](const std::string &change) {
    std::string fill = kFill;
    fill.replace(fill.find("%d = "), 2, "%plain");
    return run(fill + change + "\n" + kPublish + product, {128});
  };
  EXPECT_FINDING(describe("%d = add i64 %plain, u0x4000000000000008"),
                 "does not start in the first row of a swizzle pattern");
  EXPECT_FINDING(describe("%d = or i64 %plain, 16384"), "reserved bits");
  EXPECT_FINDING(describe("%d = add i64 %plain, 256"), "out-of-bounds");
  EXPECT_FINDING(describe("%w = zext i32 %t to i64\n%d = add i64 %plain, %w"),
                 "its lanes have different descriptors");
  EXPECT_FINDING(describe("%w = zext i32 %t to i64\n%v = lshr i64 %w, 5\n"
                          "%d = add i64 %plain, %v"),
                 "another warp of its warpgroup has other operands");
  EXPECT_FINDING(run(kFill + kPublish + product, {64}),
                 "fewer than four warps");
  useChip("sm_100");
  EXPECT_FINDING(run(kFill + product, {128}), "sm_100 has no wgmma");
}

TEST_F(NVVMMatrix, RegisterCounts) {
  // Three warpgroups start with 168 registers each.
  auto trade = [&](unsigned producer, unsigned consumer) {
    return run(formatv(R"(
        %produces = icmp uge i32 %t, 256
        br i1 %produces, label %producer, label %consumer
      producer:
        call void @llvm.nvvm.setmaxnreg.dec.sync.aligned.u32(i32 {0})
        ret void
      consumer:
        call void @llvm.nvvm.setmaxnreg.inc.sync.aligned.u32(i32 {1}))",
                       producer, consumer),
               {384});
  };
  EXPECT_EQ(trade(40, 232), "");
  EXPECT_FINDING(trade(40, 240), "deadlock: it waits for 72 more registers");
  EXPECT_FINDING(trade(40, 160), "cannot raise 168 registers to 160");
  EXPECT_FINDING(
      run(R"(call void asm "setmaxnreg.dec.sync.aligned.u32 44;", ""())"),
      "a multiple of 8");
}

} // namespace
