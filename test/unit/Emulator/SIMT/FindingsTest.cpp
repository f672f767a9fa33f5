//===- FindingsTest.cpp - The emulator's checks ---------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Harness.h"

using namespace mlir::tile::simt;

using SIMTFindings = EmulatorTest;

//===----------------------------------------------------------------------===//
// Bounds and alignment
//===----------------------------------------------------------------------===//

TEST_F(SIMTFindings, OutOfBoundsStoreSaysWhoAndWhere) {
  attributes = "!dbg !3";
  declarations = R"(
    !llvm.dbg.cu = !{!1}
    !1 = distinct !DICompileUnit(language: DW_LANG_C, file: !2)
    !2 = !DIFile(filename: "scale.mlir", directory: "")
    !3 = distinct !DISubprogram(name: "k", file: !2, unit: !1,
                                spFlags: DISPFlagDefinition)
    !4 = !DILocation(line: 12, column: 5, scope: !3))";
  std::string body = R"(
    %first = mul i32 %block, 500
    %p = getelementptr i32, ptr addrspace(1) %bt, i32 %first
    store i32 0, ptr addrspace(1) %p, !dbg !4)";
  EXPECT_EQ(run(body, {32, {2, 1, 1}}), "");
  EXPECT_EQ(run(body, {32, {3, 1, 1}}),
            "scale.mlir:12:5: kernel 'k', block (2, 0, 0), thread 24: "
            "out-of-bounds access: store of 4 bytes at offset 4096 of the "
            "buffer of kernel parameter 1 (4096 bytes)");
}

TEST_F(SIMTFindings, BoundsAreExactInEverySpace) {
  declarations = R"(
    @dynamic = external addrspace(3) global [0 x i8], align 16
    @table = addrspace(4) constant [7 x i8] c"abcdefg")";
  a = upload(std::vector<char>(7));
  struct {
    std::string setup, pointer, name;
  } spaces[] = {{"", "ptr addrspace(1) %a", "the buffer of kernel parameter 0"},
                {"store i56 0, ptr addrspace(3) @dynamic, align 1",
                 "ptr addrspace(3) @dynamic", "dynamic shared memory"},
                {"%tile = alloca [7 x i8]", "ptr %tile", "private array %tile"},
                {"", "ptr addrspace(4) @table", "table @table"}};
  for (const auto &space : spaces) {
    auto load = [&](int offset) {
      return run(space.setup + "\n%q = getelementptr i8, " + space.pointer +
                     ", i32 " + std::to_string(offset) + "\n%x = load i16, " +
                     space.pointer.substr(0, space.pointer.rfind(' ')) +
                     " %q, align 1",
                 {1, {1, 1, 1}, 7});
    };
    EXPECT_EQ(load(0), "");
    EXPECT_EQ(load(5), "");
    for (int offset : {-1, 6, 1 << 20})
      EXPECT_FINDING(load(offset),
                     "out-of-bounds access: load of 2 bytes at offset " +
                         std::to_string(offset) + " of " + space.name +
                         " (7 bytes)");
  }
}

TEST_F(SIMTFindings, ExcludedBytesAreOutOfBounds) {
  ASSERT_FALSE(device->excludeLeadingBytes(a, 12).failed());
  a += 12;
  EXPECT_EQ(compute("%r = load i32, ptr addrspace(1) %at", 2), (Words{3, 4}));
  EXPECT_FINDING(run(R"(%p = getelementptr i8, ptr addrspace(1) %a, i32 -1
                        %x = load i8, ptr addrspace(1) %p)"),
                 "at offset -1 of the buffer of kernel parameter 0 (4084");
}

TEST_F(SIMTFindings, WildPointers) {
  EXPECT_FINDING(run("store i8 0, ptr null"),
                 "store of 1 byte at address 0x0, which is near no buffer");
  EXPECT_FINDING(run(R"(%p = getelementptr i8, ptr addrspace(1) %a,
                                           i64 u0x10000000000
                        %x = load i8, ptr addrspace(1) %p)"),
                 "out-of-bounds access");
  EXPECT_FINDING(run(R"(%p = addrspacecast ptr addrspace(3) %st to ptr
                        %q = addrspacecast ptr %p to ptr addrspace(1)
                        store i32 0, ptr addrspace(1) %q)"),
                 "wrong address space");
  EXPECT_FINDING(run("call void @llvm.memset.p1.i64(ptr addrspace(1) %a, i8 0, "
                     "i64 4097, i1 false)"),
                 "store of 4097 bytes at offset 0");
  ASSERT_FALSE(device->deallocate(a, nullptr).failed());
  EXPECT_FINDING(run("%x = load i32, ptr addrspace(1) %at"), "use after free");
}

TEST_F(SIMTFindings, MisalignedAccesses) {
  EXPECT_EQ(run("%x = load <4 x float>, ptr addrspace(1) %at, align 4"), "");
  EXPECT_EQ(run("%x = load <4 x float>, ptr addrspace(1) %at, align 16"),
            "kernel 'k', block (0, 0, 0), thread 1: misaligned access: load of "
            "16 bytes at offset 4 of the buffer of kernel parameter 0 (4096 "
            "bytes) states an alignment of 16");
  // An object has no more alignment than it declares.
  EXPECT_FINDING(run(R"(%p = alloca [4 x i32], align 8
                        store i128 0, ptr %p, align 16)"),
                 "misaligned access");
}

//===----------------------------------------------------------------------===//
// Races
//===----------------------------------------------------------------------===//

/// Each thread has `%mine`, and `%theirs` of the thread `distance` away by xor.
static std::string pairUp(bool inShared, int distance) {
  std::string pointer = inShared ? "ptr addrspace(3)" : "ptr addrspace(1)";
  return "%base = addrspacecast " + pointer + (inShared ? " @s" : " %a") +
         " to ptr\n%other = xor i32 %t, " + std::to_string(distance) + R"(
    %mine = getelementptr i32, ptr %base, i32 %t
    %theirs = getelementptr i32, ptr %base, i32 %other
    store i32 0, ptr %mine
    call void @sync()
  )";
}

TEST_F(SIMTFindings, MissingBarrier) {
  std::string store = "store i32 %t, ptr %mine\n";
  std::string load = "%r = load i32, ptr %theirs\n";
  std::string overwrite = "store i32 %t, ptr %theirs\n";
  std::string atomic = "atomicrmw add ptr %theirs, i32 1 monotonic\n";
  for (bool inShared : {true, false}) {
    for (int distance : {1, 32}) {
      for (const auto &[first, second] : {std::pair{store, load},
                                          {load, store},
                                          {store, overwrite},
                                          {store, atomic}}) {
        std::string start = pairUp(inShared, distance) + first;
        EXPECT_FINDING(run(start + second, {64}), "data race");
        EXPECT_EQ(run((start + "call void @sync()\n").append(second), {64}),
                  "");
      }
    }
  }
  EXPECT_EQ(
      run(pairUp(true, 1) + store + load),
      "kernel 'k', block (0, 0, 0), thread 1: data race: store of 4 bytes "
      "at offset 4 of shared array @s (4096 bytes) follows the load of "
      "thread 0 with no barrier between");
}

TEST_F(SIMTFindings, AWriterThatAlsoReadHidesNoOtherReader) {
  for (std::string writer : {"0", "1", "63"})
    EXPECT_FINDING(run(R"(%x = load i32, ptr addrspace(1) %a
                          %y = call i32 @llvm.nvvm.redux.sync.add(i32 0, i32 -1)
                          %writes = icmp eq i32 %t, )" +
                           writer + R"(
                          br i1 %writes, label %write, label %end
                        write:
                          store i32 0, ptr addrspace(1) %a
                          br label %end
                        end:)",
                       {64}),
                   "data race");
}

TEST_F(SIMTFindings, WhatIsNoRace) {
  EXPECT_EQ(run("store i32 %block, ptr addrspace(1) %at", {32, {4, 1, 1}}), "");
  EXPECT_EQ(run(R"(%p = getelementptr i8, ptr addrspace(1) %a, i32 %t
                   store i8 0, ptr addrspace(1) %p)"),
            "");
  EXPECT_EQ(run(R"(atomicrmw add ptr addrspace(1) %a, i32 1 monotonic
                   store atomic i32 0, ptr addrspace(1) %a unordered, align 4)"),
            "");
  EXPECT_FINDING(run(R"(atomicrmw add ptr addrspace(1) %a, i32 1 monotonic
                        %x = load i32, ptr addrspace(1) %a)"),
                 "data race");
}

TEST_F(SIMTFindings, BlocksSeeEachOtherOnlyThroughFences) {
  // Returns what the last thread of block 1 finds where block 0 stored a 7.
  auto pass = [&](const std::string &before, const std::string &after) {
    useChip("sm_90");
    EXPECT_EQ(
        run(R"(%own = getelementptr [64 x i32], ptr addrspace(1) %at, i32 %block
                     store i32 7, ptr addrspace(1) %own
                  )" +
                before + R"(
                     %first = icmp eq i32 %t, 0
                     br i1 %first, label %signal, label %rest
                   signal:
                     atomicrmw add ptr addrspace(1) %b, i32 0 monotonic
                     br label %rest
                   rest:
                  )" +
                after + R"(
                     %x = load i32, ptr addrspace(1) %at
                     %result = getelementptr i32, ptr addrspace(1) %bt, i32 1
                     store i32 %x, ptr addrspace(1) %result)",
            {.threads = 64, .grid = {2, 1, 1}}),
        "");
    return download(b, 65).back();
  };
  std::string sync = "\ncall void @sync()\n";
  std::string release = R"(fence syncscope("device") release)";
  std::string acquire = R"(fence syncscope("device") acquire)";
  EXPECT_EQ(pass(release + sync, acquire + sync), 7u);
  EXPECT_EQ(pass(sync, acquire + sync), 63u);
  EXPECT_EQ(pass(release + sync, sync), 63u);
  EXPECT_EQ(pass(release, acquire + sync), 63u);
  EXPECT_EQ(pass(release + sync + acquire + sync, ""), 63u);
}

TEST_F(SIMTFindings, PartialBarriersOrderOnlyTheirThreads) {
  auto exchange = [&](int distance, const std::string &barrier) {
    return run(pairUp(true, distance) + "store i32 %t, ptr %mine\n" + barrier +
                   "\n%r = load i32, ptr %theirs",
               {128});
  };
  std::string warp = "call void @llvm.nvvm.bar.warp.sync(i32 -1)";
  EXPECT_EQ(exchange(1, warp), "");
  EXPECT_FINDING(exchange(32, warp), "data race");
  std::string halves = R"(%half = lshr i32 %t, 6
    %id = add i32 %half, 1
    call void @llvm.nvvm.barrier.cta.sync.aligned.count(i32 %id, i32 64))";
  EXPECT_EQ(exchange(32, halves), "");
  EXPECT_FINDING(exchange(64, halves), "data race");
}

TEST_F(SIMTFindings, UninitialisedSharedMemory) {
  EXPECT_FINDING(run(R"(store i24 0, ptr addrspace(3) %st, align 4
                        %x = load i32, ptr addrspace(3) %st)"),
                 "thread 0: uninitialised shared memory: load of 4 bytes");
  // Nothing is left over from an earlier block.
  EXPECT_FINDING(run(R"(%first = icmp eq i32 %block, 0
                        br i1 %first, label %write, label %read
                      write:
                        store i32 0, ptr addrspace(3) %st
                        br label %read
                      read:
                        %x = load i32, ptr addrspace(3) %st)",
                     {32, {2, 1, 1}}),
                 "block (1, 0, 0), thread 0: uninitialised");
}

TEST_F(SIMTFindings, WritesToInvariantMemory) {
  std::string copy = R"(%x = load i32, ptr addrspace(1) %at
                        store i32 %x, ptr addrspace(1) %bt)";
  b = a;
  attributesOfA = "readonly";
  EXPECT_EQ(run(copy), "");
  EXPECT_FINDING(run("store i32 0, ptr addrspace(1) %at"),
                 "write through a readonly parameter");
  attributesOfA = "noalias readonly";
  EXPECT_FINDING(run(copy), "invariant memory changes: store");
  b = a + 128;
  EXPECT_EQ(run(copy), "");

  attributesOfA = "";
  EXPECT_FINDING(run(R"(%p = getelementptr i32, ptr addrspace(1) %a, i32 %block
                        %q = getelementptr i32, ptr addrspace(1) %p, i32 1
                        %x = load i32, ptr addrspace(1) %p, !invariant.load !{}
                        store i32 0, ptr addrspace(1) %q)",
                     {1, {2, 1, 1}}),
                 "block (1, 0, 0), thread 0: invariant memory changes: load");
  declarations = "@table = addrspace(1) constant i32 0";
  EXPECT_FINDING(run("store i32 1, ptr addrspace(1) @table"),
                 "write to a table");
}

//===----------------------------------------------------------------------===//
// Divergence
//===----------------------------------------------------------------------===//

/// Threads below `count` run `low`, and the others `high`.
static std::string branch(int count, const std::string &low,
                          const std::string &high) {
  return "%isLow = icmp ult i32 %t, " + std::to_string(count) +
         "\nbr i1 %isLow, label %low, label %high\nlow:\n" + low +
         "\nbr label %end\nhigh:\n" + high + "\nbr label %end\nend:\n";
}

static std::string shuffle(int mask, int distance) {
  return "call i32 @llvm.nvvm.shfl.sync.bfly.i32(i32 " + std::to_string(mask) +
         ", i32 %t, i32 " + std::to_string(distance) + ", i32 31)";
}

TEST_F(SIMTFindings, DivergentBarriers) {
  std::string sync = "call void @sync()";
  EXPECT_EQ(run(branch(64, sync, ""), {64}), "");
  EXPECT_EQ(run(branch(40, sync, ""), {64}),
            "kernel 'k', block (0, 0, 0), thread 0: divergent barrier: thread "
            "40 has left the kernel without reaching it");
  EXPECT_FINDING(run(branch(32, sync, sync), {64}),
                 "thread 32: divergent barrier: thread 0 waits at another");
  EXPECT_FINDING(run(R"(%warp = lshr i32 %t, 5
                        br label %loop
                      loop:
                        %i = phi i32 [0, %entry], [%next, %latch]
                        %now = icmp eq i32 %i, %warp
                        br i1 %now, label %wait, label %latch
                      wait:
                        call void @sync()
                        br label %latch
                      latch:
                        %next = add i32 %i, 1
                        %done = icmp eq i32 %next, 2
                        br i1 %done, label %end, label %loop
                      end:)",
                     {64}),
                 "reaches it in another iteration");
  EXPECT_FINDING(
      run("call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 16)"),
      "there is no barrier 16");
  EXPECT_FINDING(
      run("call void @llvm.nvvm.barrier.cta.sync.count(i32 1, i32 64)"),
      "a barrier for 64 threads");
}

TEST_F(SIMTFindings, DivergentShuffles) {
  EXPECT_EQ(run(branch(16, shuffle(0xFFFF, 1), "") + shuffle(-1, 16)), "");
  EXPECT_FINDING(run(branch(16, shuffle(-1, 1), "")),
                 "thread 0: divergent shuffle: thread 16 has left the kernel");
  EXPECT_FINDING(run(branch(16, "", shuffle(-1, 1)) + "call void @sync()"),
                 "thread 16: divergent shuffle: thread 0 waits at another "
                 "barrier");
  EXPECT_FINDING(run(branch(16, shuffle(-1, 1), shuffle(-1, 1))),
                 "thread 16 waits at another shuffle");
  EXPECT_FINDING(run(branch(16, shuffle(0xFFFF, 16), "")),
                 "it reads lane 16, which takes no part");
  EXPECT_FINDING(run(shuffle(0xFFFF, 1)),
                 "thread 16: divergent shuffle: its mask 0xffff leaves out");
}

TEST_F(SIMTFindings, BrokenPromises) {
  EXPECT_FINDING(run(branch(3, "", "call void @llvm.trap()")),
                 "thread 3: reached a trap");
  EXPECT_FINDING(run(branch(3, "", "unreachable\ndead:")),
                 "thread 3: reached unreachable code");
  EXPECT_FINDING(run(branch(3, "", "") + "call void @llvm.assume(i1 %isLow)"),
                 "thread 3: reached a false assumption");
}
