//===- Abilities.h - What a device has, and kernels need ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef TILE_LIB_RUNTIME_VULKAN_ABILITIES_H
#define TILE_LIB_RUNTIME_VULKAN_ABILITIES_H

#include "Runtime/Vulkan/Api.h"

namespace mlir::tile::runtime::vulkan {

/// What an application enables when it creates a device.
struct Features {
  VkPhysicalDeviceFeatures2 core{};
  VkPhysicalDeviceVulkan11Features vulkan11{};
  VkPhysicalDeviceVulkan12Features vulkan12{};
  VkPhysicalDeviceVulkan13Features vulkan13{};
  VkPhysicalDeviceShaderAtomicFloatFeaturesEXT atomicFloat{};
  bool hasAtomicFloatExtension = false;

  /// Chains the structures, and returns the first.
  VkPhysicalDeviceFeatures2 *link();
};

/// All that a physical device says of itself.
struct Abilities {
  /// Of a device older than Vulkan 1.3, only `core` is filled in.
  static Abilities query(VkPhysicalDevice device);

  std::string getName() const { return core.deviceName; }

  /// The failures of these checks name the feature or the limit.
  Status checkBasics() const;
  Status checkModule(std::string_view spirv) const;
  Status checkKernel(const KernelInfo &kernel) const;
  Status checkBuffer(uint64_t bytes) const;

  /// Whether the kernel's pipeline may name its subgroup size. One that does
  /// not gets the device's usual size.
  bool canPinSubgroupSize(const KernelInfo &kernel) const;

  /// The features that the device has, and that some kernel could need.
  Features getUsefulFeatures() const;

  Features features;
  VkPhysicalDeviceProperties core{};
  VkPhysicalDeviceVulkan11Properties vulkan11{};
  VkPhysicalDeviceVulkan12Properties vulkan12{};
  VkPhysicalDeviceVulkan13Properties vulkan13{};
  VkPhysicalDeviceMemoryProperties memory{};
};

/// The features that a device must have enabled to run any of `modules`, each
/// as "STRUCTURE::MEMBER".
std::vector<std::string_view>
listFeatures(const std::vector<std::string_view> &modules);

} // namespace mlir::tile::runtime::vulkan

#endif // TILE_LIB_RUNTIME_VULKAN_ABILITIES_H
