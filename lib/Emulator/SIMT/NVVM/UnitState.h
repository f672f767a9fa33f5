//===- UnitState.h - What a block has in flight ---------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef TILE_LIB_EMULATOR_SIMT_NVVM_UNITSTATE_H
#define TILE_LIB_EMULATOR_SIMT_NVVM_UNITSTATE_H

#include "Emulator/SIMT/Engine/Command.h"
#include "Emulator/SIMT/NVVM/Units.h"

#include <map>

namespace mlir::tile::simt::nvvm {

struct PendingOperation {
  AsyncOperation id;
  const Site *site;
  unsigned thread;
  /// How many groups had been committed when it began.
  uint64_t group = 0;
};

/// The operations that no wait for groups has covered yet, oldest first.
struct GroupQueue {
  std::vector<PendingOperation> operations;
  uint64_t committed = 0;

  AsyncOperation start(const Command &command);
  /// Ends all groups but the latest `pending`, in the sight of `threads`
  /// threads from that of `command` on.
  void wait(const Command &command, uint64_t pending, unsigned threads = 1);
};

class Mbarrier {
public:
  Mbarrier(Launch &launch, uint64_t count);

  void expect(const Command &command, uint64_t bytes);
  /// Without `releases`, waiters learn nothing of the thread's own accesses.
  void arrive(const Command &command, uint64_t count, bool releases);
  /// Lets the end of the current phase tell of that of `operation`.
  void track(const PendingOperation &operation) { copies.push_back(operation); }
  void deliver(const Command &command, uint64_t bytes);
  void wait(const Command &command, uint64_t parity);

  uint64_t getPhase() const { return phase; }
  /// A copy of whose end nobody has learnt, or null.
  const PendingOperation *findCopyInFlight() const;
  bool holds(const Thread &thread) const {
    return llvm::is_contained(parked, &thread);
  }
  std::string describePhase() const;

private:
  bool checkOpen(const Command &command);
  void advance(const Command &command);
  bool checkWaiters(const Command &command);
  void pass(Thread &thread);

  Launch &launch;
  unsigned agent;
  uint64_t count, arrivals = 0, expectedBytes = 0, deliveredBytes = 0;
  uint64_t phase = 0;
  /// Whether a wait has seen the last phase end.
  bool isObserved = true;
  /// Of the current phase, and of the last one until it is observed.
  std::vector<PendingOperation> copies, landed;
  /// What the arrivals make visible, and what they merely come after.
  Order::Signal released, causes;
  Order::Clock published;
  std::vector<Thread *> parked;
  /// When each thread saw the last phase end, or zero.
  std::vector<uint32_t> passTimes;
};

/// What the four warps of a warpgroup must all execute, in one order.
struct WarpgroupStep {
  const Site *site;
  std::array<uint64_t, 2> operands;
};

struct UnitState final : BlockState {
  struct ThreadState {
    GroupQueue copies, bulkReads, bulkWrites;
    /// Zero before `setmaxnreg`.
    uint64_t registers = 0;
    /// How many more it waits for.
    uint64_t wantedRegisters = 0;
  };
  struct WarpState {
    GroupQueue products;
    size_t steps = 0;
    /// Tells how far the warp has come, but nothing of its accesses.
    unsigned progressAgent = 0;
  };

  explicit UnitState(Launch &launch);

  /// Checks the access, and returns null after failing.
  Mbarrier *findMbarrier(const Command &command, const AccessSite &site,
                         uint64_t address);
  /// Notes that a warp executes a step, which if it `mayBeCopied` may stand
  /// elsewhere for the others. Returns false after failing.
  bool stepWarpgroup(const Command &command,
                     std::array<uint64_t, 2> operands = {},
                     bool mayBeCopied = false);

  std::string describeDeadlock(const Thread &thread) const override;
  void checkEnd() override;

  Launch &launch;
  std::vector<ThreadState> threads;
  std::vector<WarpState> warps;
  std::vector<std::vector<WarpgroupStep>> warpgroups;
  std::map<uint64_t, Mbarrier> mbarriers;
  /// What `setmaxnreg` has given up and not yet taken again.
  uint64_t freeRegisters = 0;
};

} // namespace mlir::tile::simt::nvvm

#endif // TILE_LIB_EMULATOR_SIMT_NVVM_UNITSTATE_H
