//===- Races.cpp - Which accesses conflict --------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Emulator/SIMT/Engine/Races.h"

using namespace mlir::tile::simt;

BarrierOrder::BarrierOrder(unsigned subgroups, unsigned subgroupSize,
                           unsigned programThreads)
    : subgroups(subgroups), laneBits(llvm::Log2_32(subgroupSize)),
      programThreads(programThreads), clocks(size_t{subgroups} * subgroups) {}

void BarrierOrder::startBlock() {
  now = blockTime = 1;
  llvm::fill(clocks, 0);
}

void BarrierOrder::joinSubgroups(llvm::ArrayRef<unsigned> members) {
  ++now;
  for (unsigned member : members)
    clocks[member * subgroups + member] = now;
  for (unsigned other = 0; other < subgroups; ++other) {
    uint32_t latest = 0;
    for (unsigned member : members)
      latest = std::max(latest, clocks[member * subgroups + other]);
    for (unsigned member : members)
      clocks[member * subgroups + other] = latest;
  }
}

/// Keeps the two accesses that are most likely to race with a later one.
static void remember(std::array<AccessRecord, 2> &records, AccessRecord access,
                     const BarrierOrder &order) {
  for (AccessRecord &past : records) {
    // An atomic cannot stand in for a plain access, which races with more.
    if (order.precedesAll(past) || (order.precedes(past, access.thread) &&
                                    (past.atomic || !access.atomic))) {
      past = access;
      return;
    }
  }
  if (records[0].thread == records[1].thread ||
      order.getSubgroup(records[0].thread) != order.getSubgroup(access.thread))
    records[1] = access;
}

std::optional<AccessRecord> ShadowMemory::Cell::add(AccessRecord access,
                                                    bool isWrite,
                                                    const BarrierOrder &order) {
  auto races = [&](AccessRecord past) {
    return !order.precedes(past, access.thread) &&
           !(past.atomic && access.atomic) &&
           order.isSameProgram(past, access.thread);
  };
  for (AccessRecord past : writes)
    if (races(past))
      return past;
  if (isWrite)
    for (AccessRecord past : reads)
      if (races(past))
        return past;
  remember(isWrite ? writes : reads, access, order);
  return std::nullopt;
}

void ShadowMemory::findPage(uint64_t page) {
  auto [entry, isNew] = indices.try_emplace(page, pages.size());
  if (isNew)
    pages.emplace_back();
  lastPage = page;
  lastIndex = entry->second;
}

void ShadowMemory::clear() {
  pages.clear();
  indices.clear();
  lastPage = kNoPage;
}
