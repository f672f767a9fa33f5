//===- DeviceMemory.cpp - The buffers of a device -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Emulator/SIMT/Engine/DeviceMemory.h"

#include <cstring>

using namespace mlir::tile::simt;
using llvm::sys::Memory;

/// An address stays invalid until this many more buffers have been freed.
static constexpr size_t kQuarantinedSlots = 4096;
/// Marking more as unwritten would defeat lazy mapping.
static constexpr uint64_t kMarkedBytes = uint64_t{64} * 1024;

std::optional<uint64_t> DeviceMemory::allocate(uint64_t bytes) {
  constexpr uint64_t slotBytes = uint64_t{1} << kSlotBits;
  if (bytes > slotBytes / 2)
    return std::nullopt;
  std::error_code error;
  llvm::sys::OwningMemoryBlock storage(
      Memory::allocateMappedMemory(std::max<uint64_t>(bytes, 1), nullptr,
                                   Memory::MF_READ | Memory::MF_WRITE, error));
  if (error)
    return std::nullopt;
  std::memset(storage.base(), kUnwrittenByte, std::min(bytes, kMarkedBytes));

  uint64_t slot = buffers.size();
  if (freedSlots.size() > kQuarantinedSlots) {
    slot = freedSlots.front();
    freedSlots.pop_front();
  } else {
    buffers.emplace_back();
  }
  // An irregular start keeps a huge round offset from hitting another buffer.
  uint64_t jitter = slot * 0x9E3779B1 % (1 << 28) * 256;
  uint64_t address = (slot + 1) * slotBytes + slotBytes / 4 + jitter;
  buffers[slot] = {
      .address = address, .bytes = bytes, .storage = std::move(storage)};
  return address;
}

void DeviceMemory::free(Buffer &buffer) {
  buffer.freed = true;
  llvm::sys::OwningMemoryBlock unmapped = std::move(buffer.storage);
  freedSlots.push_back(&buffer - buffers.data());
}
