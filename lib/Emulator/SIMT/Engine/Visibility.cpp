//===- Visibility.cpp - What blocks see of each other ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Emulator/SIMT/Engine/Visibility.h"

using namespace mlir::tile::simt;

void Visibility::startBlock() {
  releasedTimes.push_back(0);
  fencedTime = 0;
  hasReadAtomically = false;
  acquired.reset();
}

void Visibility::joinThreads() {
  if (acquired.any())
    acquired.set();
}

void Visibility::acquire(unsigned thread) {
  if (hasReadAtomically)
    acquired.set(thread);
}

bool Visibility::isVisible(const Write &write, unsigned thread) const {
  return write.block == getBlock() ||
         (acquired[thread] && write.time <= releasedTimes[write.block]);
}

char *Visibility::access(const AccessSite &site, unsigned thread,
                         uint64_t address, llvm::MutableArrayRef<char> data) {
  if (site.atomic && site.writes)
    releasedTimes.back() = fencedTime;
  hasReadAtomically |= site.atomic && site.reads;

  char *result = data.data();
  for (uint64_t offset = 0; offset < data.size(); offset += granule) {
    if (site.atomic) {
      if (site.writes)
        writes.erase(address + offset);
    } else if (site.writes) {
      auto [entry, isFirst] = writes.try_emplace(address + offset);
      if (isFirst)
        std::copy_n(&data[offset], granule, entry->second.before.begin());
      entry->second.block = getBlock();
      entry->second.time = ++now;
    } else if (auto entry = writes.find(address + offset);
               entry != writes.end() && !isVisible(entry->second, thread)) {
      if (result == data.data()) {
        copy.assign(data.begin(), data.end());
        result = copy.data();
      }
      std::copy_n(entry->second.before.begin(), granule, result + offset);
    }
  }
  return result;
}
