//===- Memory.cpp - Buffers, and their reuse in stream order --------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Runtime/Vulkan/Memory.h"

#include <algorithm>
#include <bit>
#include <optional>

using namespace mlir::tile::runtime;
using namespace mlir::tile::runtime::vulkan;

/// What `Device::allocate` promises, and Vulkan does not.
static constexpr uint64_t kAlignment = 256;

static uint64_t roundUp(uint64_t value, uint64_t step) {
  return (value + step - 1) / step * step;
}

static std::optional<uint32_t> findMemoryType(const Abilities &abilities,
                                              uint32_t allowedTypes,
                                              VkMemoryPropertyFlags flags) {
  for (uint32_t type = 0; type < abilities.memory.memoryTypeCount; ++type)
    if ((allowedTypes >> type & 1) &&
        (abilities.memory.memoryTypes[type].propertyFlags & flags) == flags)
      return type;
  return std::nullopt;
}

/// Vulkan guarantees a type that is local to the device, and a coherent one.
static uint32_t chooseMemoryType(const Abilities &abilities,
                                 uint32_t allowedTypes, Buffer::Place place) {
  if (place == Buffer::Place::Device)
    return *findMemoryType(abilities, allowedTypes,
                           VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT);
  VkMemoryPropertyFlags coherent = VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT |
                                   VK_MEMORY_PROPERTY_HOST_COHERENT_BIT;
  return findMemoryType(abilities, allowedTypes,
                        coherent | VK_MEMORY_PROPERTY_HOST_CACHED_BIT)
      .value_or(*findMemoryType(abilities, allowedTypes, coherent));
}

Status Buffer::create(VkDevice device, const Abilities &abilities,
                      uint64_t bytes, Place place,
                      std::unique_ptr<Buffer> &buffer) {
  std::string action = "allocate " + std::to_string(bytes) + " bytes";
  std::unique_ptr<Buffer> made(new Buffer(device, bytes));
  VkBufferCreateInfo bufferInfo{.sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
                                .size = bytes,
                                .usage =
                                    VK_BUFFER_USAGE_TRANSFER_SRC_BIT |
                                    VK_BUFFER_USAGE_TRANSFER_DST_BIT |
                                    VK_BUFFER_USAGE_STORAGE_BUFFER_BIT |
                                    VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT};
  TILE_RETURN_IF_FAILED(vulkan::create(api().vkCreateBuffer, device, bufferInfo,
                                       made->handle, action));

  VkMemoryRequirements needs;
  api().vkGetBufferMemoryRequirements(device, made->handle, &needs);
  uint32_t type = chooseMemoryType(abilities, needs.memoryTypeBits, place);
  const VkMemoryHeap &heap =
      abilities.memory
          .memoryHeaps[abilities.memory.memoryTypes[type].heapIndex];
  // To ask for more is invalid usage, not an error that the driver must report.
  if (needs.size > heap.size)
    return {StatusCode::OutOfMemory, "cannot " + action + ": the heap has " +
                                         std::to_string(heap.size) + " on " +
                                         abilities.getName()};
  VkMemoryAllocateFlagsInfo flags{
      .sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_FLAGS_INFO,
      .flags = VK_MEMORY_ALLOCATE_DEVICE_ADDRESS_BIT};
  VkMemoryAllocateInfo memoryInfo{.sType =
                                      VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO,
                                  .pNext = &flags,
                                  .allocationSize = needs.size,
                                  .memoryTypeIndex = type};
  TILE_RETURN_IF_FAILED(vulkan::create(api().vkAllocateMemory, device,
                                       memoryInfo, made->memory, action));
  TILE_RETURN_IF_FAILED(check(
      api().vkBindBufferMemory(device, made->handle, made->memory, 0), action));

  if (place == Place::Host) {
    TILE_RETURN_IF_FAILED(
        check(api().vkMapMemory(device, made->memory, 0, bytes, 0, &made->data),
              action));
  } else {
    VkBufferDeviceAddressInfo addressInfo{
        .sType = VK_STRUCTURE_TYPE_BUFFER_DEVICE_ADDRESS_INFO,
        .buffer = made->handle};
    made->address = api().vkGetBufferDeviceAddress(device, &addressInfo);
  }
  buffer = std::move(made);
  return {};
}

Buffer::~Buffer() {
  api().vkDestroyBuffer(device, handle, nullptr);
  api().vkFreeMemory(device, memory, nullptr);
}

/// Sizes come in eight steps to each doubling, so that a loop whose buffers
/// grow does not leave a spare one for each trip.
static uint64_t getSizeClass(uint64_t bytes) {
  return roundUp(bytes, std::max(std::bit_floor(bytes) / 8, kAlignment));
}

Status MemoryPool::allocate(uint64_t bytes, DeviceAddress &address) {
  TILE_RETURN_IF_FAILED(abilities.checkBuffer(bytes));
  uint64_t padded = bytes + kAlignment;
  TILE_RETURN_IF_FAILED(abilities.checkBuffer(padded));
  if (!abilities.checkBuffer(getSizeClass(padded)).failed())
    padded = getSizeClass(padded);

  std::unique_ptr<Buffer> buffer;
  uint32_t maxCount = abilities.core.limits.maxMemoryAllocationCount;
  if (auto node = spare.extract(padded))
    buffer = std::move(node.mapped());
  else if (live.size() + spare.size() + /*staging=*/1 >= maxCount)
    return {StatusCode::OutOfMemory,
            "cannot allocate another buffer: maxMemoryAllocationCount is " +
                std::to_string(maxCount) + " on " + abilities.getName()};
  else
    TILE_RETURN_IF_FAILED(Buffer::create(device, abilities, padded,
                                         Buffer::Place::Device, buffer));
  address = roundUp(buffer->getAddress(), kAlignment);
  live[address] = std::move(buffer);
  return {};
}

Status MemoryPool::deallocate(DeviceAddress address) {
  auto node = live.extract(address);
  if (!node)
    return {StatusCode::InvalidArgument,
            "cannot free memory that is not allocated"};
  uint64_t bytes = node.mapped()->getBytes();
  spare.emplace(bytes, std::move(node.mapped()));
  return {};
}

Status MemoryPool::locate(DeviceAddress address, uint64_t bytes,
                          Position &position) const {
  if (auto after = live.upper_bound(address); after != live.begin()) {
    const Buffer &buffer = *std::prev(after)->second;
    position = {buffer.getHandle(), address - buffer.getAddress()};
    if (position.offset <= buffer.getBytes() &&
        bytes <= buffer.getBytes() - position.offset)
      return {};
  }
  return {StatusCode::InvalidArgument,
          "cannot copy memory that is not allocated"};
}
