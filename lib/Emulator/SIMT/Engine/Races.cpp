//===- Races.cpp - Which accesses conflict --------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Emulator/SIMT/Engine/Races.h"

using namespace mlir::tile::simt;

/// Keeps the two accesses that are most likely to race with a later one.
static void remember(std::array<AccessRecord, 2> &records, AccessRecord access,
                     const Order &order) {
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

void ShadowMemory::addReader(Cell &cell, AccessRecord access) {
  if (!cell.readList) {
    readLists.emplace_back();
    cell.readList = readLists.size();
  }
  // Within a subgroup, two readers of each kind are kept.
  AccessRecord *peer = nullptr;
  for (AccessRecord &past : readLists[cell.readList - 1]) {
    bool isPeer =
        order.getSubgroup(past.thread) == order.getSubgroup(access.thread) &&
        past.asynchronous == access.asynchronous &&
        past.atomic == access.atomic;
    if ((isPeer && peer) || order.precedesAll(past) ||
        (isPeer && order.precedes(past, access.thread))) {
      past = access;
      return;
    }
    if (isPeer)
      peer = &past;
  }
  readLists[cell.readList - 1].push_back(access);
}

std::optional<AccessRecord> ShadowMemory::add(Cell &cell, AccessRecord access,
                                              bool isWrite) {
  auto races = [&](AccessRecord past) {
    return !order.precedes(past, access.thread) &&
           !(past.atomic && access.atomic) &&
           order.isSameProgram(past, access.thread);
  };
  for (AccessRecord past : cell.writes)
    if (races(past))
      return past;
  if (isWrite) {
    llvm::ArrayRef<AccessRecord> reads = cell.reads;
    if (cell.readList)
      reads = readLists[cell.readList - 1];
    for (AccessRecord past : reads)
      if (races(past))
        return past;
  }
  if (!isWrite && keepsAllReaders)
    addReader(cell, access);
  else
    remember(isWrite ? cell.writes : cell.reads, access, order);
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
  readLists.clear();
  indices.clear();
  lastPage = kNoPage;
}
