//===- Memory.h - Buffers, and their reuse in stream order ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef TILE_LIB_RUNTIME_VULKAN_MEMORY_H
#define TILE_LIB_RUNTIME_VULKAN_MEMORY_H

#include "Runtime/Vulkan/Abilities.h"

#include <map>

namespace mlir::tile::runtime::vulkan {

/// A `VkBuffer` with memory of its own.
class Buffer {
public:
  enum class Place { Device, Host };

  static Status create(VkDevice device, const Abilities &abilities,
                       uint64_t bytes, Place place,
                       std::unique_ptr<Buffer> &buffer);
  Buffer(const Buffer &) = delete;
  ~Buffer();

  VkBuffer getHandle() const { return handle; }
  uint64_t getBytes() const { return bytes; }
  /// Of a buffer on the device.
  DeviceAddress getAddress() const { return address; }
  /// Of a buffer on the host.
  void *getData() const { return data; }

private:
  Buffer(VkDevice device, uint64_t bytes) : device(device), bytes(bytes) {}

  VkDevice device;
  uint64_t bytes;
  VkBuffer handle = VK_NULL_HANDLE;
  VkDeviceMemory memory = VK_NULL_HANDLE;
  DeviceAddress address = 0;
  void *data = nullptr;
};

/// Device memory for the commands of one `CommandQueue`. Those run in order, so
/// a freed buffer can be given out again at once. Not thread-safe.
class MemoryPool {
public:
  struct Position {
    VkBuffer buffer = VK_NULL_HANDLE;
    uint64_t offset = 0;
  };

  MemoryPool(VkDevice device, const Abilities &abilities)
      : device(device), abilities(abilities) {}

  Status allocate(uint64_t bytes, DeviceAddress &address);
  Status deallocate(DeviceAddress address);

  /// Fails unless the bytes lie within one allocation.
  Status locate(DeviceAddress address, uint64_t bytes,
                Position &position) const;

  /// Returns freed memory to the driver. All commands must have finished.
  void trim() { spare.clear(); }
  bool canTrim() const { return !spare.empty(); }

private:
  VkDevice device;
  const Abilities &abilities;
  /// By the address that `allocate` gave.
  std::map<DeviceAddress, std::unique_ptr<Buffer>> live;
  /// By size.
  std::multimap<uint64_t, std::unique_ptr<Buffer>> spare;
};

} // namespace mlir::tile::runtime::vulkan

#endif // TILE_LIB_RUNTIME_VULKAN_MEMORY_H
