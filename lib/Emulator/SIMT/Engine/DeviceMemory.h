//===- DeviceMemory.h - The buffers of a device ---------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef TILE_LIB_EMULATOR_SIMT_ENGINE_DEVICEMEMORY_H
#define TILE_LIB_EMULATOR_SIMT_ENGINE_DEVICEMEMORY_H

#include "llvm/Support/Memory.h"

#include <cstdint>
#include <deque>
#include <optional>
#include <vector>

namespace mlir::tile::simt {

/// What memory holds until it is written: NaN as a float, -1 as an integer.
constexpr int kUnwrittenByte = 0xFF;

struct Buffer {
  uint64_t address = 0;
  uint64_t bytes = 0;
  /// This many bytes at the start are out of bounds for kernels.
  uint64_t excludedBytes = 0;
  bool freed = false;
  llvm::sys::OwningMemoryBlock storage;

  char *getData() const { return static_cast<char *>(storage.base()); }
};

/// Device addresses are made up. Each buffer has a terabyte to itself, so that
/// one shift finds it, and an access that misses it by far still points to it.
class DeviceMemory {
public:
  /// Maps pages lazily. Returns nothing if the host refuses.
  std::optional<uint64_t> allocate(uint64_t bytes);
  void free(Buffer &buffer);

  /// The buffer, live or freed, in or near which `address` lies; or null.
  Buffer *find(uint64_t address) {
    uint64_t slot = (address >> kSlotBits) - 1;
    return slot < buffers.size() ? &buffers[slot] : nullptr;
  }

private:
  static constexpr unsigned kSlotBits = 40;

  std::vector<Buffer> buffers;
  /// Oldest first.
  std::deque<uint64_t> freedSlots;
};

} // namespace mlir::tile::simt

#endif // TILE_LIB_EMULATOR_SIMT_ENGINE_DEVICEMEMORY_H
