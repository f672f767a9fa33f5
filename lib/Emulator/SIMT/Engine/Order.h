//===- Order.h - What comes before what in a block ------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef TILE_LIB_EMULATOR_SIMT_ENGINE_ORDER_H
#define TILE_LIB_EMULATOR_SIMT_ENGINE_ORDER_H

#include "llvm/ADT/ArrayRef.h"

#include <array>
#include <cstdint>
#include <memory>
#include <vector>

namespace mlir::tile::simt {

/// One access of the running block.
struct AccessRecord {
  /// Zero if there was no access. For an asynchronous one, its operation.
  uint32_t time : 29 = 0;
  uint32_t atomic : 1 = 0;
  uint32_t asynchronous : 1 = 0;
  uint32_t shared : 1 = 0;
  uint32_t thread : 11 = 0;
  /// An index into `Program::accesses`.
  uint32_t site : 21 = 0;

  static constexpr uint32_t kMaxSites = 1 << 21;
};

/// Names something that goes on beside the threads, such as a copy. Never zero.
using AsyncOperation = uint32_t;

/// The happens-before order of a block, as a vector clock for each thread.
/// Threads that know the same share one clock. An agent is a thread, or
/// something that tells threads of the end of asynchronous operations.
class Order {
public:
  /// For each agent, the time before which all that it did is known.
  using Clock = std::shared_ptr<const std::vector<uint32_t>>;

  /// Something that each of `agents` consecutive agents saw happen.
  struct Event {
    uint32_t time = UINT32_MAX;
    uint32_t firstAgent = 0, agents = 1;
  };

  /// Gathers what the threads that arrive somewhere have done and know.
  class Signal {
  public:
    Clock getClock() const {
      return std::make_shared<std::vector<uint32_t>>(times);
    }

  private:
    friend class Order;
    std::vector<uint32_t> times;
    Clock lastAdded;
  };

  Order(unsigned threads, unsigned subgroupSize, unsigned programThreads);

  void startBlock();
  uint32_t getTime() const { return now; }
  unsigned getSubgroup(unsigned thread) const { return thread >> laneBits; }
  bool isSameProgram(AccessRecord past, unsigned thread) const {
    return past.thread / programThreads == thread / programThreads;
  }

  //===--- Synchronisation ------------------------------------------------===//

  /// Orders all accesses so far to shared, or to global, memory.
  void joinBlock(bool shared) { blockTimes[shared] = ++now; }
  void release(unsigned agent, Signal &signal);
  void acquire(unsigned thread, const Clock &clock);
  /// Lets asynchronous units see the writes that precede `thread`.
  void fenceProxy(unsigned thread, bool shared);

  unsigned addAgent() { return agents++; }
  AsyncOperation startOperation();
  /// An operation may be seen to end in two ways.
  void endOperation(AsyncOperation operation, unsigned firstAgent,
                    unsigned agents = 1);

  //===--- Questions ------------------------------------------------------===//

  bool hasEnded(AsyncOperation operation) const {
    return endings[operation][0].time != UINT32_MAX;
  }
  /// Whether `past` comes before whatever any thread does next.
  bool precedesAll(AccessRecord past) const {
    return (past.asynchronous ? endings[past.time][0].time : past.time) <
           blockTimes[past.shared];
  }
  /// Whether `past` comes before whatever `thread` does next.
  bool precedes(AccessRecord past, unsigned thread) const {
    if (past.asynchronous)
      return endPrecedes(past, thread);
    return past.time < blockTimes[past.shared] || past.thread == thread ||
           knows(clocks[thread].get(), {past.time, past.thread});
  }
  /// Whether `event` comes before some arrival at `signal`, the latest of which
  /// is now.
  bool precedes(Event event, const Signal &signal) const {
    return event.time < blockTimes[true] || knows(&signal.times, event);
  }
  /// Whether a proxy fence lies between `write` and what `thread` does next.
  bool isFenced(AccessRecord write, unsigned thread) const;

private:
  /// A proxy fence, and what its thread knew then.
  struct Fence {
    uint32_t time, blockTime;
    Clock clock;
  };

  static bool knows(const std::vector<uint32_t> *times, Event event);
  bool precedes(Event event, bool shared, unsigned thread) const;
  bool endPrecedes(AccessRecord past, unsigned thread) const;
  bool isFencedBy(unsigned fencer, AccessRecord write, unsigned thread) const;

  unsigned laneBits, programThreads, agents = 0;
  uint32_t now = 1;
  /// These two are indexed by whether the memory is shared.
  std::array<uint32_t, 2> blockTimes{};
  std::array<std::vector<std::vector<Fence>>, 2> fences;
  /// Null while a thread knows no more than barriers of the block tell.
  std::vector<Clock> clocks;
  std::vector<std::array<Event, 2>> endings;
  /// The lanes of a subgroup mostly make the same join, one after another.
  struct {
    Clock known, acquired, result;
  } lastJoin;
};

} // namespace mlir::tile::simt

#endif // TILE_LIB_EMULATOR_SIMT_ENGINE_ORDER_H
