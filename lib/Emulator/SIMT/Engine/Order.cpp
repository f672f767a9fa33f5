//===- Order.cpp - What comes before what in a block ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Emulator/SIMT/Engine/Order.h"

#include "llvm/Support/MathExtras.h"

using namespace mlir::tile::simt;

static void merge(std::vector<uint32_t> &target,
                  const std::vector<uint32_t> &source) {
  target.resize(std::max(target.size(), source.size()));
  uint32_t *time = target.data();
  for (uint32_t other : llvm::ArrayRef(source)) {
    if (other > *time)
      *time = other;
    ++time;
  }
}

Order::Order(unsigned threads, unsigned subgroupSize, unsigned programThreads)
    : laneBits(llvm::Log2_32(subgroupSize)), programThreads(programThreads),
      clocks(threads) {}

void Order::startBlock() {
  now = 1;
  blockTimes = {now, now};
  agents = clocks.size();
  llvm::fill(clocks, nullptr);
  fences = {};
  endings.assign(1, {});
}

void Order::release(unsigned agent, Signal &signal) {
  if (agent < clocks.size() && clocks[agent] &&
      clocks[agent] != signal.lastAdded) {
    signal.lastAdded = clocks[agent];
    merge(signal.times, *clocks[agent]);
  }
  if (signal.times.size() < agents)
    signal.times.resize(agents);
  signal.times[agent] = ++now;
}

void Order::acquire(unsigned thread, const Clock &clock) {
  Clock &known = clocks[thread];
  if (!clock)
    return;
  if (!known) {
    known = clock;
    return;
  }
  if (known != lastJoin.known || clock != lastJoin.acquired) {
    auto result = std::make_shared<std::vector<uint32_t>>(*known);
    merge(*result, *clock);
    lastJoin = {known, clock, std::move(result)};
  }
  known = lastJoin.result;
}

void Order::fenceProxy(unsigned thread, bool shared) {
  fences[shared].resize(clocks.size());
  fences[shared][thread].push_back({now++, blockTimes[shared], clocks[thread]});
}

AsyncOperation Order::startOperation() {
  endings.emplace_back();
  return endings.size() - 1;
}

void Order::endOperation(AsyncOperation operation, unsigned firstAgent,
                         unsigned agents) {
  endings[operation][hasEnded(operation)] = {now, firstAgent, agents};
}

bool Order::knows(const std::vector<uint32_t> *times, Event event) {
  if (!times)
    return false;
  size_t end = std::min<size_t>(event.firstAgent + event.agents, times->size());
  for (size_t agent = event.firstAgent; agent < end; ++agent)
    if (event.time < (*times)[agent])
      return true;
  return false;
}

bool Order::precedes(Event event, bool shared, unsigned thread) const {
  return event.time != UINT32_MAX &&
         (event.time < blockTimes[shared] ||
          thread - event.firstAgent < event.agents ||
          knows(clocks[thread].get(), event));
}

bool Order::endPrecedes(AccessRecord past, unsigned thread) const {
  const auto &[first, second] = endings[past.time];
  return precedes(first, past.shared, thread) ||
         precedes(second, past.shared, thread);
}

bool Order::isFencedBy(unsigned fencer, AccessRecord write,
                       unsigned thread) const {
  // Of the fences that `thread` knows of, the latest covers most.
  for (const Fence &fence : llvm::reverse(fences[write.shared][fencer]))
    if (precedes({fence.time, fencer}, write.shared, thread))
      return write.time < fence.blockTime ||
             (write.thread == fencer && write.time <= fence.time) ||
             knows(fence.clock.get(), {write.time, write.thread});
  return false;
}

bool Order::isFenced(AccessRecord write, unsigned thread) const {
  if (fences[write.shared].empty())
    return false;
  if (isFencedBy(write.thread, write, thread) ||
      isFencedBy(thread, write, thread))
    return true;
  for (unsigned fencer = 0; fencer < clocks.size(); ++fencer)
    if (isFencedBy(fencer, write, thread))
      return true;
  return false;
}
