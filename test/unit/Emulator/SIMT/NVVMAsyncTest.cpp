//===- NVVMAsyncTest.cpp - Copies, mbarriers, named barriers --------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Harness.h"

using namespace mlir::tile;
using namespace mlir::tile::simt;
using llvm::formatv;

namespace {

struct NVVMAsync : EmulatorTest {
  NVVMAsync() {
    declarations = R"(
      @full = internal addrspace(3) global i64 poison, align 8
      @empty = internal addrspace(3) global i64 poison, align 8
      @box = internal addrspace(3) global [1024 x i32] poison, align 1024)";
  }

  static std::string call(const std::string &intrinsic) {
    return "call void @llvm.nvvm." + intrinsic + "\n";
  }
  static std::string init(const char *mbarrier, unsigned count) {
    return call(formatv("mbarrier.init.shared(ptr addrspace(3) @{0}, i32 {1})",
                        mbarrier, count));
  }
  static std::string arrive(const char *mbarrier) {
    return formatv("call i64 @llvm.nvvm.mbarrier.arrive.scope.cta.space.cta("
                   "ptr addrspace(3) @{0}, i32 1)\n",
                   mbarrier);
  }
  /// The loop has the shape of that of `nvvm.mbarrier.try_wait.parity`.
  static std::string wait(const char *mbarrier, unsigned parity) {
    return formatv(
        "call void asm sideeffect \"{{ .reg .pred p; POLL: "
        "mbarrier.try_wait.parity.shared.b64 p, [$0], $1, 1000; @p bra.uni "
        "END; "
        "bra.uni POLL; END: }\", \"r,r\"(ptr addrspace(3) @{0}, i32 {1})\n",
        mbarrier, parity);
  }

  /// Runs `body` where `condition`, a comparison of i32, holds.
  std::string when(const std::string &condition, const std::string &body) {
    return formatv(R"(%c{0} = icmp {1}
                      br i1 %c{0}, label %then{0}, label %end{0}
                      then{0}: {2}
                      br label %end{0}
                      end{0}:
                   )",
                   branches++, condition, body);
  }
  std::string in(unsigned thread, const std::string &body) {
    return when(formatv("eq i32 %t, {0}", thread), body);
  }
  std::string start(unsigned fullCount, unsigned emptyCount = 1) {
    return in(0, init("full", fullCount) + init("empty", emptyCount)) + kSync;
  }

  static inline const std::string
      kSync = "call void @sync()\n",
      kWrite = "store i32 1, ptr addrspace(3) @s\n",
      kRead = "load i32, ptr addrspace(3) @s\n",
      kCopy = call("cp.async.ca.shared.global.4(ptr addrspace(3) %st, "
                   "ptr addrspace(1) %at)"),
      kCommit = call("cp.async.commit.group()"),
      kWaitForAll = call("cp.async.wait.all()"),
      kReadOwn = "%r = load i32, ptr addrspace(3) %st\n";
  unsigned branches = 0;
};

TEST_F(NVVMAsync, CopiesEndAtTheirWait) {
  EXPECT_EQ(compute(kCopy + kWaitForAll + kReadOwn, 32)[7], 7U);
  Statistics statistics = device->getStatistics();
  EXPECT_EQ(statistics.globalBytes, 2U * 128);
  EXPECT_EQ(statistics.sectors, 2U * 4);

  std::string waitForOlder = call("cp.async.wait.group(i32 1)");
  EXPECT_EQ(run(kCopy + kCommit + kCommit + waitForOlder + kReadOwn), "");
  EXPECT_FINDING(run(kCopy + kCommit + waitForOlder + kSync + kReadOwn),
                 "memory in flight: load");
  EXPECT_FINDING(run(kCopy + call("cp.async.wait.group(i32 0)") + kReadOwn),
                 "memory in flight: load");
  EXPECT_FINDING(run(kCopy + kWaitForAll + kRead), "data race");
  EXPECT_FINDING(run(kCopy + kCopy + kWaitForAll),
                 "memory in flight: cp.async");
  EXPECT_FINDING(run(kCopy + kSync + "store i32 0, ptr addrspace(1) %at"),
                 "memory in flight: store");
  EXPECT_FINDING(run(kCopy + kCommit), "ends with no wait for this cp.async");
}

TEST_F(NVVMAsync, ShortSourcesAreFilledWithZeros) {
  auto copy = [&](unsigned word, unsigned bytes) {
    return formatv(R"(%from = getelementptr i32, ptr addrspace(1) %a, i32 {0}
      call void @llvm.nvvm.cp.async.cg.shared.global.16.s(ptr addrspace(3) @s,
          ptr addrspace(1) %from, i32 {1})
      {2}
      %v = load i128, ptr addrspace(3) @s
      store i128 %v, ptr addrspace(1) %b)",
                   word, bytes, kWaitForAll)
        .str();
  };
  EXPECT_EQ(run(copy(1020, 5), {1}), "");
  EXPECT_EQ(download(b, 4), (Words{1020, 1021 % 256, 0, 0}));
  EXPECT_EQ(run(copy(2048, 0), {1}), "");
  EXPECT_FINDING(run(copy(1024, 1), {1}), "out-of-bounds");
  EXPECT_FINDING(run(copy(2, 16), {1}), "misaligned");
  EXPECT_FINDING(run(copy(0, 17), {1}), "has a source of 17");
}

TEST_F(NVVMAsync, MbarriersTellOfCopies) {
  std::string signal =
      call("cp.async.mbarrier.arrive.noinc.shared(ptr addrspace(3) @full)");
  EXPECT_EQ(run(start(32) + kCopy + signal + wait("full", 0) + kRead), "");
  EXPECT_FINDING(
      run(start(32) + kCopy + arrive("full") + wait("full", 0) + kRead),
      "memory in flight");
  EXPECT_FINDING(
      run(start(32) + in(0, kWrite) + signal + wait("full", 0) + kRead),
      "data race");

  // Warp 0 fills one stage twice for warp 1.
  std::string fill = kCopy + signal, drain = kRead + arrive("empty");
  EXPECT_EQ(run(start(32, 32) +
                    when("ult i32 %t, 32",
                         wait("empty", 1) + fill + wait("empty", 0) + fill) +
                    when("uge i32 %t, 32",
                         wait("full", 0) + drain + wait("full", 1) + drain),
                {64}),
            "");
}

TEST_F(NVVMAsync, MbarriersOrderThoseWhoTakePart) {
  // Thread 0 produces twice. Four more warps read, and `releasers` release.
  auto pipeline = [&](unsigned releasers, const std::string &release) {
    return run(start(1, releasers) +
                   in(0, kWrite + arrive("full") + wait("empty", 0) + kWrite) +
                   when("uge i32 %t, 32", wait("full", 0) + kRead + release),
               {160});
  };
  EXPECT_EQ(pipeline(128, arrive("empty")), "");
  EXPECT_FINDING(pipeline(96, when("ult i32 %t, 128", arrive("empty"))),
                 "data race: store");
  EXPECT_FINDING(pipeline(129, arrive("empty")),
                 "deadlock: it waits for phase 0 of an mbarrier, which has had "
                 "128 of 129 arrivals");

  std::string elected = R"(%e = call {i32, i1} @llvm.nvvm.elect.sync(i32 -1)
                           %leads = extractvalue {i32, i1} %e, 1
                        )" +
                        when("eq i1 %leads, true", arrive("empty"));
  EXPECT_FINDING(pipeline(4, elected), "data race: store");
  EXPECT_EQ(pipeline(4, call("bar.warp.sync(i32 -1)") + elected), "");
}

TEST_F(NVVMAsync, WrongPhases) {
  auto consume = [&](const std::string &consumer) {
    return run(start(1) + in(0, kWrite + arrive("full")) + in(32, consumer),
               {64});
  };
  EXPECT_EQ(consume(wait("full", 0) + kRead), "");
  EXPECT_FINDING(consume(wait("full", 1) + kRead), "a barrier is missing");
  EXPECT_FINDING(consume(wait("full", 0) + wait("full", 1)), "deadlock");
  EXPECT_FINDING(run(start(1) + in(0, arrive("full") + arrive("full"))),
                 "no thread has waited for phase 0");
  // Nothing keeps the producer from ending two phases before warp 1 looks.
  EXPECT_FINDING(run(start(1) + in(32, wait("full", 0)) +
                         in(0, arrive("full") + arrive("full")),
                     {64}),
                 "phase 1 may end before warp 1 has finished waiting");
  EXPECT_FINDING(run(start(1) + wait("full", 2)), "a parity of 2");
}

TEST_F(NVVMAsync, LivesOfMbarriers) {
  std::string inval = call("mbarrier.inval.shared(ptr addrspace(3) @full)");
  EXPECT_FINDING(run(in(0, init("full", 32)) + arrive("full")), "data race");
  EXPECT_FINDING(run(init("full", 1) + inval + arrive("full"), {1}),
                 "it is not initialised");
  EXPECT_FINDING(run(init("full", 1) + init("full", 1), {1}), "again");
  EXPECT_EQ(run(init("full", 1) + inval + init("full", 1), {1}), "");
  EXPECT_FINDING(run(init("full", 0), {1}), "its count is 0");
  EXPECT_FINDING(run(init("full", 1) + "store i32 0, ptr addrspace(3) @full\n" +
                         arrive("full"),
                     {1}),
                 "overwritten");
}

TEST_F(NVVMAsync, NamedBarriers) {
  std::string pass = call("barrier.cta.arrive.aligned.count(i32 3, i32 64)");
  std::string meet = call("barrier.cta.sync.aligned.count(i32 3, i32 64)");
  auto warps = [&](const std::string &first, const std::string &second) {
    return run(when("ult i32 %t, 32", first) + when("uge i32 %t, 32", second),
               {64});
  };
  EXPECT_EQ(warps(in(5, kWrite) + pass, meet + kRead), "");
  EXPECT_EQ(warps(meet + kRead, in(37, kWrite) + meet), "");
  EXPECT_FINDING(warps(pass + in(5, kWrite), meet + kRead), "data race");
  EXPECT_FINDING(warps(in(5, kWrite) + meet, pass + kRead), "data race");
  EXPECT_FINDING(warps(pass + pass, meet), "arrives at barrier 3 again");
  EXPECT_FINDING(run(meet, {96}), "deadlock: only 32 of 64 threads");
}

struct NVVMTensor : NVVMAsync {
  /// Words of `a` in rows of eight, with two of everything in further axes.
  void describe(unsigned rank) {
    info = {.address = a, .elementBytes = 4, .rank = rank};
    info.sizes = {6, 2, 2, 2, 2};
    info.byteStrides = {4, 32, 64, 128, 256};
    info.box = {8, 2, 2, 2, 2};
  }

  std::string runOnMap(const std::string &body) {
    runtime::TensorMap map;
    if (runtime::Status status = device->encodeTensorMap(info, map);
        status.failed())
      return status.message;
    return launch(declarations + R"(
      define ptx_kernel void @k(ptr byval([128 x i8]) align 64 "nvvm.grid_constant" %map,
                                ptr addrspace(1) %b) {)" +
                      body + "\nret void }",
                  "k", {1}, {&map, &b});
  }

  std::string copy(bool loads, const std::vector<int> &at,
                   unsigned offset = 0) {
    std::string coordinates;
    for (int coordinate : at)
      coordinates += formatv("i32 {0}, ", coordinate);
    return call(formatv("cp.async.bulk.tensor.{0}.tile.{1}d(ptr addrspace(3) "
                        "getelementptr (i8, ptr addrspace(3) @box, i32 {2}), "
                        "{3} ptr %map, {4} i64 0, i1 false)",
                        loads ? "g2s.cta" : "s2g", at.size(), offset,
                        loads ? "ptr addrspace(3) @full," : "", coordinates));
  }
  std::string load(const std::vector<int> &at, unsigned offset = 0) {
    return init("full", 1) +
           formatv("call i64 @llvm.nvvm.mbarrier.arrive.expect.tx.scope.cta."
                   "space.cta(ptr addrspace(3) @full, i32 {0})\n",
                   16 << at.size())
               .str() +
           copy(/*loads=*/true, at, offset);
  }

  runtime::TensorMapInfo info;
};

TEST_F(NVVMTensor, LoadsOfEachRankFillWithZeros) {
  for (unsigned rank = 1; rank <= 5; ++rank) {
    describe(rank);
    std::vector<int> at(rank, 0);
    at.back() = rank == 1 ? 0 : -1;
    unsigned words = 4 << rank;
    EXPECT_EQ(runOnMap(load(at) + wait("full", 0) +
                       formatv("%v = load [{0} x i32], ptr addrspace(3) @box\n"
                               "store [{0} x i32] %v, ptr addrspace(1) %b",
                               words)
                           .str()),
              "");
    Words expected(words);
    unsigned skipped = rank == 1 ? 0 : words / 2;
    for (unsigned word = 0; word + skipped < words; ++word)
      expected[word + skipped] = word % 8 < 6 ? word : 0;
    EXPECT_EQ(download(b, words), expected) << rank;
  }
}

TEST_F(NVVMTensor, StoresWriteWholeChunks) {
  describe(2);
  info.sizes[0] = 3;
  std::string fill = "store <16 x i32> splat (i32 99), ptr addrspace(3) @box\n";
  std::string store = call("fence.proxy.async()") +
                      copy(/*loads=*/false, {0, 1}) +
                      call("cp.async.bulk.commit.group()");
  std::string waitForReads = call("cp.async.bulk.wait.group.read(i32 0)");
  EXPECT_EQ(runOnMap(fill + store + waitForReads + fill), "");
  EXPECT_EQ(download(a + 28, 6), (Words{7, 99, 99, 99, 99, 12}));
  EXPECT_EQ(download(a + 64, 1), Words{16});
  EXPECT_FINDING(runOnMap(fill + store + fill), "memory in flight");

  info.address = b - 32;
  std::string read = "load i32, ptr addrspace(1) %b";
  EXPECT_FINDING(runOnMap(fill + store + waitForReads + read),
                 "memory in flight");
  EXPECT_EQ(
      runOnMap(fill + store + call("cp.async.bulk.wait.group(i32 0)") + read),
      "");
}

TEST_F(NVVMTensor, RulesOfCopies) {
  describe(2);
  EXPECT_FINDING(runOnMap(load({0, 0})), "no wait for this tensor load");
  EXPECT_FINDING(runOnMap(load({0})), "its map has rank 2");
  EXPECT_FINDING(runOnMap(load({2, 0})), "starts at element 2 of a row");
  EXPECT_FINDING(runOnMap(load({0, 0}, 64)), "aligned to 128 bytes");
  EXPECT_FINDING(runOnMap(copy(/*loads=*/false, {0, -1})), "negative");
  info.swizzleBytes = 32;
  EXPECT_FINDING(runOnMap(load({0, 0}, 128)), "aligned to 256 bytes");
  info.address = b;
  EXPECT_FINDING(runOnMap("store i32 0, ptr addrspace(1) %b\n" +
                          call("fence.proxy.async.shared_cta()") +
                          load({0, 0})),
                 "missing proxy fence: tensor load");
  info.byteStrides[1] = 4096;
  EXPECT_FINDING(runOnMap(load({0, 0})), "out-of-bounds");
}

TEST_F(NVVMTensor, RulesOfMaps) {
  auto change = [&](uint64_t &field, uint64_t value) {
    describe(2);
    field = value;
    return runOnMap("");
  };
  EXPECT_FINDING(change(info.rank, 6), "its rank is 6");
  EXPECT_FINDING(change(info.address, a + 8), "not aligned");
  EXPECT_FINDING(change(info.sizes[1], 0), "a size of 0");
  EXPECT_FINDING(change(info.sizes[0], (1ULL << 32) + 1),
                 "a size of 4294967297");
  EXPECT_FINDING(change(info.byteStrides[0], 8), "not contiguous");
  EXPECT_FINDING(change(info.byteStrides[1], 40), "a stride of 40");
  EXPECT_FINDING(change(info.byteStrides[1], -32), "a stride of -32");
  EXPECT_FINDING(change(info.box[1], 257), "its box has a size of 257");
  EXPECT_FINDING(change(info.box[0], 6), "no multiple of 16");
  info.box[0] = 16;
  info.swizzleBytes = 32;
  EXPECT_FINDING(runOnMap(""), "its swizzle spans 32");
  useChip("sm_80");
  EXPECT_FINDING(runOnMap(""), "has no tensor maps");
}

} // namespace
