//===- Adapter.h - Finding and opening Vulkan devices ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef TILE_LIB_RUNTIME_VULKAN_ADAPTER_H
#define TILE_LIB_RUNTIME_VULKAN_ADAPTER_H

#include "Runtime/Vulkan/VulkanDevice.h"

namespace mlir::tile::runtime::vulkan {

/// A physical device of this machine.
struct Adapter {
  /// Creates a logical device, with every feature that kernels could need.
  Status open(std::unique_ptr<VulkanDevice> &device) const;

  bool isSoftware() const {
    return abilities.core.deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU;
  }

  std::shared_ptr<VkInstance_T> instance;
  VkPhysicalDevice handle = VK_NULL_HANDLE;
  Abilities abilities;
};

/// Finds all of them, in the order of `rankAdapters`. None is `Unavailable`.
Status findAdapters(std::vector<Adapter> &adapters);

/// Puts discrete GPUs first, then other GPUs, then software.
void rankAdapters(std::vector<Adapter> &adapters);

/// Works on a queue of a device that the caller has created, and destroys only
/// after the result.
Status borrowDevice(VkPhysicalDevice physicalDevice, VkDevice logicalDevice,
                    uint32_t queueFamily, VkQueue queue,
                    std::unique_ptr<VulkanDevice> &device);

} // namespace mlir::tile::runtime::vulkan

#endif // TILE_LIB_RUNTIME_VULKAN_ADAPTER_H
