//===- Launch.cpp - Runs the threads of a grid ----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Emulator/SIMT/Engine/Launch.h"

#include "Emulator/SIMT/Engine/Command.h"
#include "llvm/Support/FormatVariadic.h"

#include <bit>
#include <cstring>

using namespace mlir::tile;
using namespace mlir::tile::simt;
using llvm::formatv;
using llvm::Twine;

static bool waitTogether(const Thread &a, const Thread &b) {
  return a.state == b.state && a.site == b.site && a.iteration == b.iteration &&
         a.rendezvous == b.rendezvous;
}

/// Says what `other` does instead of joining `waiter`.
static std::string describeDivergence(const Thread &waiter,
                                      const Thread &other) {
  std::string start =
      formatv("divergent {0}: thread {1} ", waiter.site->what, other.index);
  if (other.state == Thread::State::Exited)
    return start + "has left the kernel without reaching it";
  if (other.site != waiter.site)
    return start + "waits at another " + other.site->what +
           describeLocation(*other.site);
  if (other.iteration != waiter.iteration)
    return start + "reaches it in another iteration";
  return start + "reaches it with other operands";
}

Launch::Launch(Machine &machine, const Program &program,
               std::array<uint32_t, 3> grid, void **arguments)
    : machine(machine), program(program), grid(grid), arguments(arguments),
      laneBits(llvm::Log2_64(machine.target.subgroupSize)),
      memory(program, arguments, machine.target, machine.memory,
             machine.statistics),
      threads(program.threads),
      subgroups(
          llvm::divideCeil(program.threads, machine.target.subgroupSize)) {
  for (auto [index, thread] : llvm::enumerate(threads)) {
    thread.launch = this;
    thread.index = index;
    getSubgroup(thread).present |= LaneMask{1} << getLane(thread);
  }
  for (auto [object, position] : program.argumentObjects)
    std::memcpy(object->contents.data(), arguments[position], object->bytes);
}

void Launch::report(const Thread &thread, const Site &site,
                    const Twine &message) {
  if (status.failed())
    return;
  status = {
      runtime::StatusCode::DeviceError,
      formatv("{0}{1}kernel '{2}', block ({3}, {4}, {5}), thread {6}: {7}",
              site.location, site.location.empty() ? "" : ": ", program.name,
              block[0], block[1], block[2], thread.index, message)};
}

//===----------------------------------------------------------------------===//
// Scheduling
//===----------------------------------------------------------------------===//

runtime::Status Launch::run() {
  ++machine.statistics.launches;
  machine.fibers.reset(program.stackBytes);
  for (block[2] = 0; block[2] < grid[2]; ++block[2]) {
    for (block[1] = 0; block[1] < grid[1]; ++block[1]) {
      for (block[0] = 0; block[0] < grid[0]; ++block[0]) {
        runBlock();
        if (status.failed())
          return status;
      }
    }
  }
  return status;
}

void Launch::wake(Thread &thread) {
  thread.state = Thread::State::Running;
  getSubgroup(thread).ready |= LaneMask{1} << getLane(thread);
}

void Launch::runBlock() {
  memory.startBlock();
  barriers = {};
  blockState.reset();
  for (Thread &thread : threads)
    wake(thread);

  for (bool progress = true; progress;) {
    progress = false;
    for (auto [index, subgroup] : llvm::enumerate(subgroups)) {
      while (subgroup.ready) {
        unsigned lane = std::countr_zero(subgroup.ready);
        subgroup.ready &= subgroup.ready - 1;
        runThread(threads[index << laneBits | lane]);
        if (status.failed())
          return;
        progress = true;
      }
      memory.flushTraffic();
    }
  }

  // Threads in each of these states may hold up those in the next.
  for (Thread::State state :
       {Thread::State::Parked, Thread::State::AtCollective,
        Thread::State::AtBarrier})
    for (const Thread &thread : threads)
      if (thread.state == state)
        return reportDeadlock(thread);
  if (blockState)
    blockState->checkEnd();
}

void Launch::runThread(Thread &thread) {
  if (!thread.fiber) {
    thread.fiber = machine.fibers.take();
    if (!thread.fiber) {
      status = {runtime::StatusCode::OutOfMemory,
                "the host has no memory for the stacks of emulated threads"};
      return;
    }
    memory.startThread(thread.index);
    thread.fiber->reset(
        [](void *data) {
          auto *self = static_cast<Thread *>(data);
          self->launch->program.entry(self, self->launch->arguments);
          self->state = Thread::State::Exited;
        },
        &thread);
  }
  thread.fiber->resume();
  if (thread.state == Thread::State::Exited)
    machine.fibers.release(std::exchange(thread.fiber, nullptr));
}

void Launch::reportDeadlock(const Thread &stuck) {
  if (stuck.state == Thread::State::Parked)
    return report(stuck, *stuck.site, blockState->describeDeadlock(stuck));
  if (stuck.state == Thread::State::AtBarrier) {
    const Barrier &barrier = barriers[stuck.rendezvous];
    if (barrier.count != threads.size() || !barrier.passed.empty())
      return report(stuck, *stuck.site,
                    formatv("deadlock: only {0} of {1} threads reach barrier "
                            "{2}",
                            barrier.waiting.size() + barrier.passed.size(),
                            barrier.count, stuck.rendezvous));
  }
  auto isMissing = [&](const Thread &other) {
    if (stuck.state == Thread::State::AtBarrier)
      return other.state != stuck.state || other.rendezvous != stuck.rendezvous;
    return &getSubgroup(other) == &getSubgroup(stuck) &&
           (stuck.rendezvous >> getLane(other) & 1) &&
           !waitTogether(stuck, other);
  };
  auto missing = llvm::find_if(threads, isMissing);
  assert(missing != threads.end() && "nothing holds the thread up");
  report(stuck, *stuck.site, describeDivergence(stuck, *missing));
}

//===----------------------------------------------------------------------===//
// Barriers and collectives
//===----------------------------------------------------------------------===//

void Launch::arriveAtBarrier(Thread &thread, uint64_t count, uint64_t vote) {
  const auto &site = static_cast<const BarrierSite &>(*thread.site);
  if (thread.rendezvous >= barriers.size())
    return report(thread, site,
                  formatv("there is no barrier {0}; the last is {1}",
                          thread.rendezvous, barriers.size() - 1));
  bool spansBlock = count == threads.size();
  if (!spansBlock && (count == 0 || count > threads.size() ||
                      count % machine.target.subgroupSize != 0))
    return report(thread, site,
                  formatv("a barrier for {0} threads does not span whole "
                          "subgroups of a block of {1}",
                          count, threads.size()));

  Barrier &barrier = barriers[thread.rendezvous];
  if (barrier.waiting.empty() && barrier.passed.empty())
    barrier.count = count;
  if (!barrier.waiting.empty())
    if (const Thread &first = *barrier.waiting.front();
        count != barrier.count ||
        (spansBlock && site.aligned && !waitTogether(thread, first)))
      return report(thread, site, describeDivergence(thread, first));
  if (count != barrier.count)
    return report(thread, site,
                  formatv("divergent barrier: it is for {0} threads, but "
                          "thread {1} arrived for {2}",
                          count, barrier.passed.front(), barrier.count));
  if (llvm::is_contained(barrier.passed, thread.index))
    return report(thread, site,
                  formatv("divergent barrier: it arrives at barrier {0} again "
                          "before the others have",
                          thread.rendezvous));

  barrier.votes += vote;
  if (site.waits) {
    barrier.waiting.push_back(&thread);
  } else {
    barrier.passed.push_back(thread.index);
    getOrder().release(thread.index, barrier.arrivals);
    wake(thread);
  }
  if (barrier.waiting.size() + barrier.passed.size() == count)
    openBarrier(barrier, site);
}

void Launch::openBarrier(Barrier &barrier, const BarrierSite &site) {
  ++machine.statistics.barriers;
  memory.flushTraffic();
  if (barrier.waiting.size() == threads.size()) {
    memory.joinBlock(site.needsRelease);
  } else {
    memory.getVisibility().joinThreads();
    for (const Thread *waiter : barrier.waiting)
      getOrder().release(waiter->index, barrier.arrivals);
    Order::Clock clock = barrier.arrivals.getClock();
    for (const Thread *waiter : barrier.waiting)
      getOrder().acquire(waiter->index, clock);
  }
  for (Thread *waiter : barrier.waiting) {
    waiter->votes = barrier.votes;
    wake(*waiter);
  }
  barrier = {};
}

void Launch::joinLanes(Thread *members, LaneMask lanes) {
  memory.getVisibility().joinThreads();
  Order::Signal arrivals;
  for (LaneMask rest = lanes; rest; rest &= rest - 1)
    getOrder().release(members[std::countr_zero(rest)].index, arrivals);
  Order::Clock clock = arrivals.getClock();
  for (LaneMask rest = lanes; rest; rest &= rest - 1)
    getOrder().acquire(members[std::countr_zero(rest)].index, clock);
}

void Launch::arriveAtCollective(Thread &thread, const CollectiveSite &site) {
  Subgroup &subgroup = getSubgroup(thread);
  LaneMask lanes = thread.rendezvous;
  unsigned ownLane = getLane(thread);
  if (!(lanes >> ownLane & 1))
    return report(thread, site,
                  formatv("divergent {0}: its mask {1:x} leaves out this lane",
                          site.what, lanes));
  subgroup.atCollective |= LaneMask{1} << ownLane;
  if (lanes & ~subgroup.atCollective)
    return;

  Thread *members = &thread - ownLane;
  for (LaneMask rest = lanes; rest; rest &= rest - 1)
    if (!waitTogether(thread, members[std::countr_zero(rest)]))
      return;

  Exchange exchange = {lanes, site.parameter, subgroup.values};
  for (LaneMask rest = lanes; rest; rest &= rest - 1) {
    unsigned lane = std::countr_zero(rest);
    if (site.combiner)
      site.combiner(exchange, lane);
    wake(members[lane]);
  }
  if (exchange.strayReader >= 0)
    return report(members[exchange.strayReader], site,
                  formatv("divergent {0}: it reads lane {1}, which takes no "
                          "part",
                          site.what, exchange.strayLane));
  subgroup.atCollective &= ~lanes;
  if (lanes == subgroup.present)
    memory.flushTraffic();
  if (site.action && std::popcount(lanes) != machine.target.subgroupSize)
    report(thread, site,
           formatv("divergent {0}: it needs a whole subgroup", site.what));
  else if (site.action)
    site.action({*this, *members, site, thread.iteration, subgroup.values[0],
                 llvm::ArrayRef(subgroup.values).take_front(1 << laneBits)});
  else if (!site.combiner)
    joinLanes(members, lanes);
}

//===----------------------------------------------------------------------===//
// Calls from the machine code
//===----------------------------------------------------------------------===//

uint64_t Launch::getId(Thread &thread, ThreadId id, uint64_t axis) {
  switch (id) {
  case ThreadId::Thread:
    return axis == 0 ? thread.index : 0;
  case ThreadId::Block:
    return thread.launch->block[axis];
  case ThreadId::GridSize:
    return thread.launch->grid[axis];
  }
  llvm_unreachable("unknown id");
}

char *Launch::resolve(const Access &access) {
  char *data = memory.resolve(access);
  if (!data)
    report(threads[access.thread], access.site, memory.getFinding());
  return data;
}

char *Launch::access(Thread &thread, const AccessSite *site,
                     Iteration iteration, uint64_t address, uint64_t bytes) {
  Launch &launch = *thread.launch;
  if (!site || bytes == 0)
    return launch.scratch.data();
  char *data = launch.resolve({*site, thread.index, iteration, address, bytes});
  if (!data)
    thread.fiber->suspend();
  return data;
}

static void markWaiting(Thread &thread, Thread::State state, const Site &site,
                        Iteration iteration, uint64_t rendezvous) {
  thread.state = state;
  thread.site = &site;
  thread.iteration = iteration;
  thread.rendezvous = rendezvous;
}

uint64_t Launch::barrier(Thread &thread, const BarrierSite &site,
                         Iteration iteration, uint64_t number, uint64_t count,
                         uint64_t vote) {
  markWaiting(thread, Thread::State::AtBarrier, site, iteration, number);
  thread.launch->arriveAtBarrier(thread, count, vote);
  thread.fiber->suspend();
  return thread.votes;
}

void Launch::release(Thread &thread, uint64_t space) {
  thread.launch->memory.release(thread.index, static_cast<Space>(space));
}

void Launch::fenceDevice(Thread &thread, uint64_t acquires, uint64_t releases) {
  Visibility &visibility = thread.launch->memory.getVisibility();
  if (acquires)
    visibility.acquire(thread.index);
  if (releases)
    visibility.release();
}

void Launch::collective(Thread &thread, const CollectiveSite &site,
                        Iteration iteration, LaneMask lanes, uint64_t *values) {
  Launch &launch = *thread.launch;
  Subgroup &subgroup = launch.getSubgroup(thread);
  subgroup.values[launch.getLane(thread)] = values;
  markWaiting(thread, Thread::State::AtCollective, site, iteration,
              lanes & subgroup.present);
  launch.arriveAtCollective(thread, site);
  thread.fiber->suspend();
}

void Launch::command(Thread &thread, const CommandSite *site,
                     Iteration iteration, uint64_t *values) {
  if (!site)
    return;
  thread.site = site;
  site->action({*thread.launch, thread, *site, iteration, values});
  if (thread.state == Thread::State::Parked || thread.launch->status.failed())
    thread.fiber->suspend();
}

void Launch::failIf(Thread &thread, const Site &site, uint64_t condition) {
  if (!condition)
    return;
  thread.launch->report(thread, site, site.what);
  thread.fiber->suspend();
}
