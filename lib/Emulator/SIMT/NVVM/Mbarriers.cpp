//===- Mbarriers.cpp - Barriers in shared memory --------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Emulator/SIMT/NVVM/UnitState.h"
#include "llvm/Support/FormatVariadic.h"

#include <cstring>

using namespace llvm;
using namespace mlir::tile::simt;
using namespace mlir::tile::simt::nvvm;

/// What the memory of a valid mbarrier holds.
static constexpr uint64_t kSignature = 0xFFFF'BA77'FFFF'BA77;
/// The most arrivals, and the most bytes, of one phase.
static constexpr uint64_t kMaxCount = (1 << 20) - 1;

static unsigned getProgressAgent(const Command &command, unsigned thread) {
  return command.getState<UnitState>().warps[thread / kWarpSize].progressAgent;
}

static void misuse(const Command &command, const Twine &how) {
  command.fail("wrong use of an mbarrier: " + how);
}

//===----------------------------------------------------------------------===//
// Phases
//===----------------------------------------------------------------------===//

Mbarrier::Mbarrier(Launch &launch, uint64_t count)
    : launch(launch), agent(launch.getOrder().addAgent()), count(count),
      passTimes(launch.getProgram().threads) {}

std::string Mbarrier::describePhase() const {
  return formatv("phase {0} of an mbarrier, which has had {1} of {2} arrivals "
                 "and {3} of {4} bytes",
                 phase, arrivals, count, deliveredBytes, expectedBytes);
}

const PendingOperation *Mbarrier::findCopyInFlight() const {
  for (const auto *operations : {&landed, &copies})
    for (const PendingOperation &operation : *operations)
      if (!launch.getOrder().hasEnded(operation.id))
        return &operation;
  return nullptr;
}

/// Until a wait has seen a phase end, it may not have ended.
bool Mbarrier::checkOpen(const Command &command) {
  if (!isObserved)
    misuse(command, formatv("this {0} is for phase {1}, but no thread has "
                            "waited for phase {2}",
                            command.site.what, phase, phase - 1));
  return isObserved;
}

void Mbarrier::expect(const Command &command, uint64_t bytes) {
  expectedBytes += bytes;
  if (checkOpen(command) && expectedBytes > kMaxCount)
    misuse(command, formatv("it expects {0} bytes, but the limit is {1}",
                            expectedBytes, kMaxCount));
}

void Mbarrier::arrive(const Command &command, uint64_t newArrivals,
                      bool releases) {
  if (!checkOpen(command))
    return;
  if (newArrivals == 0 || newArrivals > count - arrivals)
    return misuse(command, formatv("it arrives {0} times at {1}", newArrivals,
                                   describePhase()));
  arrivals += newArrivals;
  unsigned thread = command.thread.index;
  launch.getOrder().release(
      releases ? thread : getProgressAgent(command, thread), released);
  advance(command);
}

void Mbarrier::deliver(const Command &command, uint64_t bytes) {
  if (!checkOpen(command))
    return;
  deliveredBytes += bytes;
  advance(command);
}

/// A parity names only the last phase, so a warp that has yet to see that one
/// end would hang if the next one ended too.
bool Mbarrier::checkWaiters(const Command &command) {
  for (unsigned first = 0; first < passTimes.size(); first += kWarpSize) {
    bool waits = false, isAwaited = false;
    unsigned end = std::min<size_t>(first + kWarpSize, passTimes.size());
    for (unsigned thread = first; thread < end && !isAwaited; ++thread) {
      uint32_t time = passTimes[thread];
      if (time == 0)
        continue;
      waits = true;
      for (unsigned witness : {thread, getProgressAgent(command, thread)})
        isAwaited |= launch.getOrder().precedes({time, witness}, causes);
    }
    if (waits && !isAwaited) {
      misuse(command, formatv("phase {0} may end before warp {1} has finished "
                              "waiting for the one before",
                              phase, first / kWarpSize));
      return false;
    }
  }
  return true;
}

void Mbarrier::advance(const Command &command) {
  launch.getOrder().release(command.thread.index, causes);
  if (arrivals < count || deliveredBytes < expectedBytes)
    return;
  if (deliveredBytes > expectedBytes)
    return misuse(command, "too many bytes come in " + describePhase());
  if (!checkWaiters(command))
    return;
  ++phase;
  arrivals = expectedBytes = deliveredBytes = 0;
  isObserved = false;
  landed = std::exchange(copies, {});
  fill(passTimes, 0);
  for (Thread *thread : std::exchange(parked, {})) {
    pass(*thread);
    launch.wake(*thread);
  }
}

void Mbarrier::pass(Thread &thread) {
  Order &order = launch.getOrder();
  if (!std::exchange(isObserved, true)) {
    for (const PendingOperation &copy : std::exchange(landed, {}))
      order.endOperation(copy.id, agent);
    order.release(agent, released);
    published = released.getClock();
  }
  order.acquire(thread.index, published);
  passTimes[thread.index] = order.getTime();
}

void Mbarrier::wait(const Command &command, uint64_t parity) {
  if (parity > 1)
    return misuse(command, "it waits for a parity of " + Twine(parity));
  if (parity != phase % 2)
    return pass(command.thread);
  parked.push_back(&command.thread);
  launch.park(command.thread);
}

//===----------------------------------------------------------------------===//
// Instructions
//===----------------------------------------------------------------------===//

Mbarrier *UnitState::findMbarrier(const Command &command,
                                  const AccessSite &site, uint64_t address) {
  const char *data = command.access(site, address, sizeof(kSignature));
  if (!data)
    return nullptr;
  auto found = mbarriers.find(address);
  if (found == mbarriers.end())
    misuse(command, "it is not initialised");
  else if (std::memcmp(data, &kSignature, sizeof(kSignature)) != 0)
    misuse(command, "it has been overwritten");
  else
    return &found->second;
  return nullptr;
}

const AccessSite &nvvm::addMbarrierSite(Emitter &emitter, Pointer mbarrier,
                                        StringRef what, bool writes) {
  mbarrier.space = Space::Shared;
  mbarrier.alignment = sizeof(kSignature);
  mbarrier.atomic = !writes;
  AccessSite &site = emitter.addAccessSite(mbarrier, what, sizeof(kSignature),
                                           /*reads=*/!writes, writes);
  site.unit = Unit::Synchronizer;
  return site;
}

/// Runs `action(mbarrier, command)`, in which `operands` start at index 1.
template <typename MbarrierAction>
static Value *useMbarrier(Emitter &emitter, const Pointer &pointer,
                          StringRef what, Scalars operands,
                          MbarrierAction action, bool writes = false) {
  const AccessSite &site = addMbarrierSite(emitter, pointer, what, writes);
  operands.insert(operands.begin(), pointer.address);
  auto use = [&site, action](const Command &command) {
    if (Mbarrier *mbarrier = command.getState<UnitState>().findMbarrier(
            command, site, command.values[0]))
      action(*mbarrier, command);
  };
  return emitter.command(what, use, operands, pointer.guard);
}

void nvvm::initMbarrier(Emitter &emitter, const Pointer &mbarrier,
                        Value *count) {
  const AccessSite &site =
      addMbarrierSite(emitter, mbarrier, "mbarrier.init", /*writes=*/true);
  auto init = [&site](const Command &command) {
    uint64_t address = command.values[0], count = command.values[1];
    char *data = command.access(site, address, sizeof(kSignature));
    if (!data)
      return;
    if (count == 0 || count > kMaxCount)
      return misuse(command, formatv("its count is {0}, but must be 1 to {1}",
                                     count, kMaxCount));
    if (!command.getState<UnitState>()
             .mbarriers.try_emplace(address, command.launch, count)
             .second)
      return misuse(command, "it is initialised again while it is valid");
    std::memcpy(data, &kSignature, sizeof(kSignature));
  };
  emitter.command(site.what, init, {mbarrier.address, count}, mbarrier.guard);
}

void nvvm::invalidateMbarrier(Emitter &emitter, const Pointer &mbarrier) {
  auto invalidate = [](Mbarrier &mbarrier, const Command &command) {
    if (const PendingOperation *copy = mbarrier.findCopyInFlight())
      return misuse(command, "it is invalidated with no wait for the " +
                                 copy->site->what +
                                 describeLocation(*copy->site));
    command.getState<UnitState>().mbarriers.erase(command.values[0]);
  };
  useMbarrier(emitter, mbarrier, "mbarrier.inval", {}, invalidate,
              /*writes=*/true);
}

void nvvm::expectBytes(Emitter &emitter, const Pointer &mbarrier,
                       Value *bytes) {
  useMbarrier(emitter, mbarrier, "mbarrier.expect_tx", {bytes},
              [](Mbarrier &mbarrier, const Command &command) {
                mbarrier.expect(command, command.values[1]);
              });
}

Value *nvvm::arriveAtMbarrier(Emitter &emitter, const Pointer &mbarrier,
                              Value *count, Value *bytes) {
  return useMbarrier(emitter, mbarrier, "mbarrier.arrive", {count, bytes},
                     [](Mbarrier &mbarrier, const Command &command) {
                       command.values[3] = mbarrier.getPhase();
                       mbarrier.expect(command, command.values[2]);
                       mbarrier.arrive(command, command.values[1],
                                       /*releases=*/true);
                     });
}

void nvvm::arriveAfterCopies(Emitter &emitter, const Pointer &mbarrier,
                             bool counts) {
  auto arrive = [counts](Mbarrier &mbarrier, const Command &command) {
    auto &thread = command.getState<UnitState>().threads[command.thread.index];
    for (const PendingOperation &copy : thread.copies.operations)
      if (!command.launch.getOrder().hasEnded(copy.id))
        mbarrier.track(copy);
    if (counts)
      mbarrier.arrive(command, 1, /*releases=*/false);
  };
  useMbarrier(emitter, mbarrier, "cp.async.mbarrier.arrive", {}, arrive);
}

void nvvm::waitForMbarrier(Emitter &emitter, const Pointer &mbarrier,
                           Value *phase, bool isParity) {
  requireHopper(emitter, "mbarrier.try_wait");
  useMbarrier(emitter, mbarrier, "mbarrier.try_wait",
              {isParity ? phase : emitter.CreateAnd(phase, 1)},
              [](Mbarrier &mbarrier, const Command &command) {
                mbarrier.wait(command, command.values[1]);
              });
}
