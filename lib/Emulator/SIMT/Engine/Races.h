//===- Races.h - Which accesses conflict ----------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef TILE_LIB_EMULATOR_SIMT_ENGINE_RACES_H
#define TILE_LIB_EMULATOR_SIMT_ENGINE_RACES_H

#include "Emulator/SIMT/Engine/Order.h"
#include "llvm/ADT/DenseMap.h"

#include <array>
#include <cstdint>
#include <optional>
#include <vector>

namespace mlir::tile::simt {

/// Remembers a block's accesses to each granule of memory. Its size follows
/// what the block has touched, not the size of the buffers.
class ShadowMemory {
public:
  /// Two of each kind suffice while barriers span the block: whichever thread
  /// comes next, one of the two is another's.
  struct Cell {
    std::array<AccessRecord, 2> writes, reads;
    /// One more than an index into `readLists`, or zero.
    uint32_t readList = 0;

    bool isWritten() const { return writes[0].time != 0; }
  };

  /// With `keepsAllReaders`, a cell remembers the reads of every subgroup.
  ShadowMemory(const Order &order, bool keepsAllReaders)
      : order(order), keepsAllReaders(keepsAllReaders) {}

  /// Adds `access`, unless it races with an earlier one, which is returned.
  std::optional<AccessRecord> add(Cell &cell, AccessRecord access,
                                  bool isWrite);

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
  void addReader(Cell &cell, AccessRecord access);

  const Order &order;
  bool keepsAllReaders;
  std::vector<llvm::SmallVector<AccessRecord, 4>> readLists;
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
