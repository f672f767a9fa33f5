//===- StatisticsTest.cpp - What the emulator counts ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Harness.h"

#include "llvm/Support/FormatVariadic.h"

using namespace mlir::tile::simt;

namespace {
class SIMTStatistics : public EmulatorTest {
protected:
  /// Accesses, bytes, sectors and ideal sectors.
  using Traffic = std::array<uint64_t, 4>;

  Traffic measure(const std::string &body, LaunchShape shape = {}) {
    Statistics before = device->getStatistics();
    EXPECT_EQ(run(body, shape), "");
    Statistics after = device->getStatistics();
    return {after.globalAccesses - before.globalAccesses,
            after.globalBytes - before.globalBytes,
            after.sectors - before.sectors,
            after.idealSectors - before.idealSectors};
  }

  /// Thread `t` loads `type` at byte `t * stride + start`.
  Traffic measureLoad(const char *type, int alignment, int stride,
                      int start = 0, LaunchShape shape = {}) {
    return measure(llvm::formatv(R"(
      %scaled = mul i32 %t, {0}
      %offset = add i32 %scaled, {1}
      %p = getelementptr i8, ptr addrspace(1) %a, i32 %offset
      %x = load {2}, ptr addrspace(1) %p, align {3})",
                                 stride, start, type, alignment),
                   shape);
  }

  /// Thread `t` loads element `(t & mask) * stride` of shared memory.
  uint64_t countConflicts(int bytes, int stride, int mask = 31) {
    uint64_t before = device->getStatistics().bankConflicts;
    EXPECT_EQ(run(llvm::formatv(R"(
      store i32 0, ptr addrspace(3) %st
      call void @sync()
      %masked = and i32 %t, {0}
      %index = mul i32 %masked, {1}
      %p = getelementptr i8, ptr addrspace(3) @s, i32 %index
      %x = load <{2} x i8>, ptr addrspace(3) %p, align {2})",
                                mask, stride * bytes, bytes),
                  {1024}),
              "");
    // All 32 warps do the same.
    return (device->getStatistics().bankConflicts - before) / 32;
  }
};
} // namespace

TEST_F(SIMTStatistics, Sectors) {
  EXPECT_EQ(measureLoad("i32", 4, 4), (Traffic{32, 128, 4, 4}));
  EXPECT_EQ(measureLoad("i32", 4, 4, 4), (Traffic{32, 128, 5, 4}));
  EXPECT_EQ(measureLoad("i32", 4, -4, 124), (Traffic{32, 128, 4, 4}));
  EXPECT_EQ(measureLoad("i32", 4, 8), (Traffic{32, 128, 8, 4}));
  EXPECT_EQ(measureLoad("i16", 2, 128), (Traffic{32, 64, 32, 2}));
  EXPECT_EQ(measureLoad("i32", 4, 0), (Traffic{32, 128, 1, 1}));
  EXPECT_EQ(measureLoad("<4 x i32>", 16, 16), (Traffic{32, 512, 16, 16}));
  // Warps and blocks count apart; the second warp has 8 lanes.
  EXPECT_EQ(measureLoad("i8", 1, 0, 0, {40, {3, 1, 1}}),
            (Traffic{120, 120, 6, 6}));
}

TEST_F(SIMTStatistics, AccessesAreSplitAsHardwareNeeds) {
  EXPECT_EQ(measureLoad("<4 x i32>", 4, 16), (Traffic{128, 512, 64, 16}));
  EXPECT_EQ(measureLoad("<8 x i32>", 32, 32), (Traffic{64, 1024, 64, 32}));
  EXPECT_EQ(measureLoad("<3 x i32>", 16, 16), (Traffic{64, 384, 32, 12}));
}

TEST_F(SIMTStatistics, OnlyGlobalMemoryCounts) {
  EXPECT_EQ(measure(R"(%p = alloca i32
                       store i32 0, ptr %p
                       store i32 0, ptr addrspace(3) %st
                       atomicrmw add ptr addrspace(1) %at, i32 1 monotonic)"),
            (Traffic{32, 128, 4, 4}));
}

// In iteration i of the outer loop, lane t loads word t once in each of the
// first (t / 2 + i) % 2 + 1 iterations of the inner loop. Grouping the nth
// accesses of all lanes would find three full accesses.
TEST_F(SIMTStatistics, LanesAreGroupedByIteration) {
  EXPECT_EQ(measure(R"(
      %group = lshr i32 %t, 1
      br label %outer
    outer:
      %i = phi i32 [0, %entry], [%nextI, %latch]
      %sum = add i32 %group, %i
      %last = and i32 %sum, 1
      br label %inner
    inner:
      %j = phi i32 [0, %outer], [%nextJ, %inner]
      %x = load i32, ptr addrspace(1) %at
      %nextJ = add i32 %j, 1
      %innerDone = icmp eq i32 %j, %last
      br i1 %innerDone, label %latch, label %inner
    latch:
      %nextI = add i32 %i, 1
      %done = icmp eq i32 %i, 1
      br i1 %done, label %end, label %outer
    end:
      store i32 0, ptr addrspace(1) %bt)"),
            (Traffic{96 + 32, 512, 4 * 4 + 4, 2 * (4 + 2) + 4}));
}

TEST_F(SIMTStatistics, CallsFromTwoBranchesAreTwoAccesses) {
  declarations = R"(
    define void @touch(ptr addrspace(1) %p) noinline {
      store i32 0, ptr addrspace(1) %p
      ret void
    })";
  EXPECT_EQ(measure(R"(%odd = trunc i32 %t to i1
                       br i1 %odd, label %left, label %right
                     left:
                       call void @touch(ptr addrspace(1) %at)
                       ret void
                     right:
                       call void @touch(ptr addrspace(1) %at))"),
            (Traffic{32, 128, 8, 4}));
}

TEST_F(SIMTStatistics, BankConflicts) {
  EXPECT_EQ(countConflicts(4, 1), 0U);
  EXPECT_EQ(countConflicts(4, 2), 1U);
  EXPECT_EQ(countConflicts(4, 32), 31U);
  EXPECT_EQ(countConflicts(4, 33), 0U);
  // One word serves any number of lanes, whichever of its bytes they want.
  EXPECT_EQ(countConflicts(4, 0), 0U);
  EXPECT_EQ(countConflicts(4, 32, 3), 3U);
  EXPECT_EQ(countConflicts(1, 1), 0U);
  EXPECT_EQ(countConflicts(2, 64), 31U);
  // Half and quarter warps.
  EXPECT_EQ(countConflicts(8, 1), 0U);
  EXPECT_EQ(countConflicts(8, 2), 2U * 1);
  EXPECT_EQ(countConflicts(16, 1), 0U);
  EXPECT_EQ(countConflicts(16, 8), 4U * 7);
  EXPECT_EQ(countConflicts(16, 8, 8), 0U);
}

TEST_F(SIMTStatistics, TotalsAsJSON) {
  for (uint32_t blocks : {1, 4})
    EXPECT_EQ(run(R"(%index = mul i32 %t, 2
                     %p = getelementptr i32, ptr addrspace(3) @s, i32 %index
                     %q = getelementptr i32, ptr addrspace(1) %a, i32 %index
                     store i32 0, ptr addrspace(3) %p
                     call void @sync()
                     store i32 0, ptr addrspace(1) %q
                     call void @sync()
                     call void @sync())",
                  {64, {blocks, 1, 1}}),
              "");
  EXPECT_EQ(llvm::formatv("{0}", toJSON(device->getStatistics())).str(),
            R"({"bank_conflicts":10,"barriers":15,"global_accesses":320,)"
            R"("global_bytes":1280,"ideal_sectors":40,"launches":2,)"
            R"("sectors":80})");
}
