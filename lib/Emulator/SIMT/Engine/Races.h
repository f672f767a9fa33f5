//===- Races.h - Which accesses conflict ----------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef TILE_LIB_EMULATOR_SIMT_ENGINE_RACES_H
#define TILE_LIB_EMULATOR_SIMT_ENGINE_RACES_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/DenseMap.h"

#include <array>
#include <cstdint>
#include <optional>
#include <vector>

namespace mlir::tile::simt {

/// One access of one thread of the running block.
struct AccessRecord {
  /// Zero if there was no access.
  uint32_t time : 31 = 0;
  uint32_t atomic : 1 = 0;
  uint32_t thread : 11 = 0;
  /// An index into `Program::accesses`.
  uint32_t site : 21 = 0;

  static constexpr uint32_t kMaxSites = 1 << 21;
};

/// The order that barriers give the accesses of a block: a vector clock for
/// each subgroup. Time advances at each barrier.
class BarrierOrder {
public:
  BarrierOrder(unsigned subgroups, unsigned subgroupSize,
               unsigned programThreads);

  void startBlock();
  void joinBlock() { blockTime = ++now; }
  void joinSubgroups(llvm::ArrayRef<unsigned> members);

  uint32_t getTime() const { return now; }
  unsigned getSubgroup(unsigned thread) const { return thread >> laneBits; }

  /// Whether `past` comes before whatever any thread does next.
  bool precedesAll(AccessRecord past) const { return past.time < blockTime; }

  /// Whether `past` comes before whatever `thread` does next.
  bool precedes(AccessRecord past, unsigned thread) const {
    return precedesAll(past) || past.thread == thread ||
           past.time < clocks[getSubgroup(thread) * subgroups +
                              getSubgroup(past.thread)];
  }

  bool isSameProgram(AccessRecord past, unsigned thread) const {
    return past.thread / programThreads == thread / programThreads;
  }

private:
  unsigned subgroups, laneBits, programThreads;
  uint32_t now = 1, blockTime = 1;
  std::vector<uint32_t> clocks;
};

/// Remembers a block's accesses to each granule of memory. Its size follows
/// what the block has touched, not the size of the buffers.
class ShadowMemory {
public:
  /// Two of each kind suffice while barriers span the block: whichever thread
  /// comes next, one of the two is another's.
  struct Cell {
    std::array<AccessRecord, 2> writes, reads;

    bool isWritten() const { return writes[0].time != 0; }

    /// Adds `access`, unless it races with an earlier one, which is returned.
    std::optional<AccessRecord> add(AccessRecord access, bool isWrite,
                                    const BarrierOrder &order);
  };

  Cell &operator[](uint64_t granule) {
    if (granule / kPageCells != lastPage)
      findPage(granule / kPageCells);
    return pages[lastIndex][granule % kPageCells];
  }

  void clear();

private:
  static constexpr uint64_t kPageCells = 16;
  static constexpr uint64_t kNoPage = UINT64_MAX;

  void findPage(uint64_t page);

  std::vector<std::array<Cell, kPageCells>> pages;
  llvm::DenseMap<uint64_t, size_t> indices;
  uint64_t lastPage = kNoPage;
  size_t lastIndex = 0;
};

/// Remembers, for a whole launch, which granules were written and which were
/// read on the promise that nothing writes them.
class InvariantMemory {
public:
  /// Returns whether the promise still holds.
  bool add(uint64_t granule, bool isWrite) {
    Page &page = pages[granule / 64];
    (isWrite ? page.written : page.read) |= uint64_t{1} << granule % 64;
    return (page.written & page.read) == 0;
  }

private:
  struct Page {
    uint64_t written = 0, read = 0;
  };
  llvm::DenseMap<uint64_t, Page> pages;
};

} // namespace mlir::tile::simt

#endif // TILE_LIB_EMULATOR_SIMT_ENGINE_RACES_H
