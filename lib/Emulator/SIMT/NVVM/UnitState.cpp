//===- UnitState.cpp - What a block has in flight -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Emulator/SIMT/NVVM/UnitState.h"

#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using namespace mlir::tile::simt;
using namespace mlir::tile::simt::nvvm;

//===----------------------------------------------------------------------===//
// Groups
//===----------------------------------------------------------------------===//

AsyncOperation GroupQueue::start(const Command &command) {
  AsyncOperation id = command.launch.getOrder().startOperation();
  operations.push_back({id, &command.site, command.thread.index, committed});
  return id;
}

void GroupQueue::wait(const Command &command, uint64_t pending,
                      unsigned threads) {
  auto next = operations.begin();
  for (; next != operations.end() && next->group + pending < committed; ++next)
    command.launch.getOrder().endOperation(next->id, command.thread.index,
                                           threads);
  operations.erase(operations.begin(), next);
}

void nvvm::commitGroup(Emitter &emitter, GroupKind kind, Value *guard) {
  auto commit = [kind](const Command &command) {
    auto &state = command.getState<UnitState>();
    UnitState::ThreadState &thread = state.threads[command.thread.index];
    if (kind == GroupKind::Copies) {
      ++thread.copies.committed;
    } else if (kind != GroupKind::Products) {
      ++thread.bulkReads.committed;
      ++thread.bulkWrites.committed;
    } else if (state.stepWarpgroup(command)) {
      ++state.warps[command.thread.index / kWarpSize].products.committed;
    }
  };
  if (kind == GroupKind::Products)
    runInWarp(emitter, "wgmma.commit_group", commit);
  else
    emitter.command("commit", commit, {}, guard);
}

void nvvm::waitForGroups(Emitter &emitter, GroupKind kind, Value *pending,
                         Value *guard) {
  auto wait = [kind](const Command &command) {
    auto &state = command.getState<UnitState>();
    UnitState::ThreadState &thread = state.threads[command.thread.index];
    uint64_t pending = command.values[0];
    switch (kind) {
    case GroupKind::Copies:
      return thread.copies.wait(command, pending);
    case GroupKind::BulkCopies:
      thread.bulkWrites.wait(command, pending);
      [[fallthrough]];
    case GroupKind::BulkReads:
      return thread.bulkReads.wait(command, pending);
    case GroupKind::Products:
      if (state.stepWarpgroup(command))
        state.warps[command.thread.index / kWarpSize].products.wait(
            command, pending, kWarpSize);
    }
  };
  if (kind == GroupKind::Products)
    runInWarp(emitter, "wgmma.wait_group", wait, pending);
  else
    emitter.command("wait", wait, pending, guard);
}

//===----------------------------------------------------------------------===//
// The block
//===----------------------------------------------------------------------===//

UnitState::UnitState(Launch &launch)
    : launch(launch), threads(launch.getProgram().threads),
      warps(divideCeil(threads.size(), kWarpSize)),
      warpgroups(threads.size() / kWarpgroupSize) {
  for (WarpState &warp : warps)
    warp.progressAgent = launch.getOrder().addAgent();
}

bool UnitState::stepWarpgroup(const Command &command,
                              std::array<uint64_t, 2> operands,
                              bool mayBeCopied) {
  auto diverge = [&](const Twine &how) {
    command.fail("divergent " + command.site.what + ": " + how);
    return false;
  };
  unsigned thread = command.thread.index;
  if (thread / kWarpgroupSize >= warpgroups.size())
    return diverge("its warpgroup has fewer than four warps");
  std::vector<WarpgroupStep> &steps = warpgroups[thread / kWarpgroupSize];
  size_t position = warps[thread / kWarpSize].steps++;
  if (position == steps.size())
    steps.push_back({&command.site, operands});
  if (const Site &other = *steps[position].site;
      &other != &command.site &&
      !(mayBeCopied && other.what == command.site.what))
    return diverge("another warp of its warpgroup executes the " + other.what +
                   describeLocation(other) + " instead");
  return steps[position].operands == operands ||
         diverge("another warp of its warpgroup has other operands");
}

std::string UnitState::describeDeadlock(const Thread &thread) const {
  for (const Mbarrier &mbarrier : make_second_range(mbarriers))
    if (mbarrier.holds(thread))
      return "deadlock: it waits for " + mbarrier.describePhase();
  return formatv("deadlock: it waits for {0} more registers, which no warp "
                 "gives up",
                 threads[thread.index].wantedRegisters);
}

void UnitState::checkEnd() {
  auto checkEnded = [&](const PendingOperation &operation) {
    if (!launch.getOrder().hasEnded(operation.id))
      launch.report(launch.getThread(operation.thread), *operation.site,
                    "memory in flight: the block ends with no wait for this " +
                        operation.site->what);
  };
  // A bulk copy may go on writing global memory.
  for (const ThreadState &thread : threads) {
    for_each(thread.copies.operations, checkEnded);
    for_each(thread.bulkReads.operations, checkEnded);
  }
  for (const Mbarrier &mbarrier : make_second_range(mbarriers))
    if (const PendingOperation *copy = mbarrier.findCopyInFlight())
      checkEnded(*copy);
  for (auto [index, warp] : enumerate(warps)) {
    for_each(warp.products.operations, checkEnded);
    size_t thread = index * kWarpSize, group = thread / kWarpgroupSize;
    if (group < warpgroups.size() && warp.steps < warpgroups[group].size()) {
      const Site &site = *warpgroups[group][warp.steps].site;
      launch.report(launch.getThread(thread), site,
                    "divergent " + site.what +
                        ": it has left the kernel without reaching it");
    }
  }
}
