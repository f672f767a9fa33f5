//===- Launch.h - Runs the threads of a grid ------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef TILE_LIB_EMULATOR_SIMT_ENGINE_LAUNCH_H
#define TILE_LIB_EMULATOR_SIMT_ENGINE_LAUNCH_H

#include "Emulator/SIMT/Engine/CheckedMemory.h"
#include "Emulator/SIMT/Engine/Fiber.h"
#include "Runtime/Device.h"

namespace mlir::tile::simt {

class Launch;

/// What outlasts a launch.
struct Machine {
  TargetInfo target;
  DeviceMemory memory;
  FiberPool fibers;
  Statistics statistics;
};

struct Thread {
  enum class State { Running, AtBarrier, AtCollective, Parked, Exited };

  Launch *launch = nullptr;
  unsigned index = 0;
  State state = State::Running;
  /// Null until the thread first runs.
  Fiber *fiber = nullptr;

  /// Where it waits.
  const Site *site = nullptr;
  Iteration iteration = 0;
  /// The barrier's number, or the lanes of the collective.
  uint64_t rendezvous = 0;
  /// How many threads voted yes at the last barrier.
  uint64_t votes = 0;
};

/// What the units of a target, such as its copy engines, know of one block.
class BlockState {
public:
  virtual ~BlockState() = default;

  /// The finding for a parked thread that nothing will wake.
  virtual std::string describeDeadlock(const Thread &thread) const = 0;
  /// Reports what is amiss now that all threads have left.
  virtual void checkEnd() = 0;
};

enum class ThreadId : uint64_t { Thread, Block, GridSize };

/// Runs blocks one after another, and in each the subgroups in turn, each until
/// none of its lanes can go on. The first finding ends the launch.
class Launch {
public:
  Launch(Machine &machine, const Program &program, std::array<uint32_t, 3> grid,
         void **arguments);

  runtime::Status run();

  // What commands use.

  const Program &getProgram() const { return program; }
  Order &getOrder() { return memory.getOrder(); }
  std::unique_ptr<BlockState> &getBlockState() { return blockState; }
  Thread &getThread(unsigned index) { return threads[index]; }
  /// Returns null after reporting an access that is wrong.
  char *resolve(const Access &access);
  /// Holds a thread after its command, until it is woken.
  void park(Thread &thread) { thread.state = Thread::State::Parked; }
  void wake(Thread &thread);
  /// A thread that has called this must suspend; it is never resumed.
  void report(const Thread &thread, const Site &site,
              const llvm::Twine &message);

  // What the machine code calls. Every parameter is 64 bits wide.

  static uint64_t getId(Thread &thread, ThreadId id, uint64_t axis);

  /// Returns where the host keeps the bytes. A null `site` is an access that is
  /// switched off, of at most `kMaxGuardedBytes`.
  static char *access(Thread &thread, const AccessSite *site,
                      Iteration iteration, uint64_t address, uint64_t bytes);
  static constexpr uint64_t kMaxGuardedBytes = 64;

  /// Waits until `count` threads have reached barrier `number`, and returns the
  /// sum of their votes.
  static uint64_t barrier(Thread &thread, const BarrierSite &site,
                          Iteration iteration, uint64_t number, uint64_t count,
                          uint64_t vote);

  static void release(Thread &thread, uint64_t space);
  static void fenceDevice(Thread &thread, uint64_t acquires, uint64_t releases);

  /// Waits for `lanes`, and has the site's combiner fill in `values`.
  static void collective(Thread &thread, const CollectiveSite &site,
                         Iteration iteration, LaneMask lanes, uint64_t *values);

  /// A null `site` is a command that is switched off.
  static void command(Thread &thread, const CommandSite *site,
                      Iteration iteration, uint64_t *values);

  static void failIf(Thread &thread, const Site &site, uint64_t condition);

private:
  struct Subgroup {
    LaneMask present = 0, ready = 0, atCollective = 0;
    std::array<uint64_t *, kMaxLanes> values{};
  };

  struct Barrier {
    uint64_t count = 0, votes = 0;
    std::vector<Thread *> waiting;
    /// The threads that have arrived and gone on.
    std::vector<unsigned> passed;
    Order::Signal arrivals;
  };

  unsigned getLane(const Thread &thread) const {
    return thread.index & ((1 << laneBits) - 1);
  }
  Subgroup &getSubgroup(const Thread &thread) {
    return subgroups[thread.index >> laneBits];
  }

  void runBlock();
  void runThread(Thread &thread);
  void arriveAtBarrier(Thread &thread, uint64_t count, uint64_t vote);
  void arriveAtCollective(Thread &thread, const CollectiveSite &site);
  void openBarrier(Barrier &barrier, const BarrierSite &site);
  void joinLanes(Thread *members, LaneMask lanes);
  void reportDeadlock(const Thread &stuck);

  Machine &machine;
  const Program &program;
  std::array<uint32_t, 3> grid, block{};
  void **arguments;
  unsigned laneBits;
  CheckedMemory memory;
  std::vector<Thread> threads;
  std::vector<Subgroup> subgroups;
  std::array<Barrier, 16> barriers;
  std::unique_ptr<BlockState> blockState;
  std::array<char, kMaxGuardedBytes> scratch{};
  runtime::Status status;
};

} // namespace mlir::tile::simt

#endif // TILE_LIB_EMULATOR_SIMT_ENGINE_LAUNCH_H
