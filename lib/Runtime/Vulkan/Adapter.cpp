//===- Adapter.cpp - Finding and opening Vulkan devices -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Runtime/Vulkan/Adapter.h"

#include <algorithm>

namespace mlir::tile::runtime::vulkan {

static std::vector<uint32_t> getComputeFamilies(VkPhysicalDevice device) {
  auto families = enumerate<VkQueueFamilyProperties>([&](auto... list) {
    api().vkGetPhysicalDeviceQueueFamilyProperties(device, list...);
    return VK_SUCCESS;
  });
  std::vector<uint32_t> indices;
  for (uint32_t index = 0; index < families.size(); ++index)
    if (families[index].queueFlags & VK_QUEUE_COMPUTE_BIT)
      indices.push_back(index);
  return indices;
}

Status Adapter::open(std::unique_ptr<VulkanDevice> &device) const {
  TILE_RETURN_IF_FAILED(abilities.checkBasics());
  std::vector<uint32_t> families = getComputeFamilies(handle);
  if (families.empty())
    return {StatusCode::Unavailable,
            abilities.getName() + " has no compute queue"};

  const float priority = 1;
  VkDeviceQueueCreateInfo queueInfo{
      .sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
      .queueFamilyIndex = families.front(),
      .queueCount = 1,
      .pQueuePriorities = &priority};
  Features features = abilities.getUsefulFeatures();
  const char *extension = VK_EXT_SHADER_ATOMIC_FLOAT_EXTENSION_NAME;
  VkDeviceCreateInfo info{.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                          .pNext = features.link(),
                          .queueCreateInfoCount = 1,
                          .pQueueCreateInfos = &queueInfo,
                          .enabledExtensionCount =
                              features.hasAtomicFloatExtension,
                          .ppEnabledExtensionNames = &extension};
  VkDevice created = VK_NULL_HANDLE;
  TILE_RETURN_IF_FAILED(create(api().vkCreateDevice, handle, info, created,
                               "open " + abilities.getName()));

  // The instance must outlive the device.
  auto destroy = [instance = instance](VkDevice unused) {
    api().vkDestroyDevice(unused, nullptr);
  };
  Queue queue{.device = {created, destroy}, .family = families.front()};
  api().vkGetDeviceQueue(created, queue.family, 0, &queue.handle);
  device = std::make_unique<VulkanDevice>(abilities, std::move(queue));
  return {};
}

void rankAdapters(std::vector<Adapter> &adapters) {
  // Equals keep the loader's order, which its settings can change.
  std::multimap<std::pair<bool, bool>, Adapter> ranked;
  for (const Adapter &adapter : adapters) {
    bool isDiscrete = adapter.abilities.core.deviceType ==
                      VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU;
    ranked.emplace(std::pair(adapter.isSoftware(), !isDiscrete), adapter);
  }
  adapters.clear();
  for (auto &[rank, adapter] : ranked)
    adapters.push_back(std::move(adapter));
}

Status findAdapters(std::vector<Adapter> &adapters) {
  TILE_RETURN_IF_FAILED(loadApi());
  VkApplicationInfo application{.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                .pEngineName = "mlir-tile",
                                .apiVersion = VK_API_VERSION_1_3};
  VkInstanceCreateInfo info{.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                            .pApplicationInfo = &application};
  VkInstance created = VK_NULL_HANDLE;
  TILE_RETURN_IF_FAILED(check(api().vkCreateInstance(&info, nullptr, &created),
                              "start a Vulkan driver"));
  std::shared_ptr<VkInstance_T> instance(created, [](VkInstance unused) {
    api().vkDestroyInstance(unused, nullptr);
  });

  adapters.clear();
  for (VkPhysicalDevice handle : enumerate<VkPhysicalDevice>([&](auto... list) {
         return api().vkEnumeratePhysicalDevices(created, list...);
       }))
    adapters.push_back({instance, handle, Abilities::query(handle)});
  if (adapters.empty())
    return {StatusCode::Unavailable, "no Vulkan driver has a device"};
  rankAdapters(adapters);
  return {};
}

Status borrowDevice(VkPhysicalDevice physicalDevice, VkDevice logicalDevice,
                    uint32_t queueFamily, VkQueue queue,
                    std::unique_ptr<VulkanDevice> &device) {
  if (!physicalDevice || !logicalDevice || !queue)
    return {StatusCode::InvalidArgument,
            "the physical device, the device and the queue must not be null"};
  TILE_RETURN_IF_FAILED(loadApi());
  Abilities abilities = Abilities::query(physicalDevice);
  TILE_RETURN_IF_FAILED(abilities.checkBasics());
  if (!std::ranges::count(getComputeFamilies(physicalDevice), queueFamily))
    return {StatusCode::InvalidArgument,
            abilities.getName() + " has no compute queues in family " +
                std::to_string(queueFamily)};
  device = std::make_unique<VulkanDevice>(
      abilities, Queue{{logicalDevice, [](VkDevice) {}}, queueFamily, queue});
  return {};
}

} // namespace mlir::tile::runtime::vulkan
