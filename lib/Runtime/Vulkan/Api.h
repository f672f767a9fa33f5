//===- Api.h - The Vulkan loader's functions ------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef TILE_LIB_RUNTIME_VULKAN_API_H
#define TILE_LIB_RUNTIME_VULKAN_API_H

#include "Runtime/Device.h"

#define VK_NO_PROTOTYPES
#include <vulkan/vulkan_core.h>

namespace mlir::tile::runtime::vulkan {

#define TILE_VULKAN_FUNCTIONS(X)                                               \
  X(vkAllocateCommandBuffers)                                                  \
  X(vkAllocateMemory)                                                          \
  X(vkBeginCommandBuffer)                                                      \
  X(vkBindBufferMemory)                                                        \
  X(vkCmdBindPipeline)                                                         \
  X(vkCmdCopyBuffer)                                                           \
  X(vkCmdDispatch)                                                             \
  X(vkCmdPipelineBarrier)                                                      \
  X(vkCmdPushConstants)                                                        \
  X(vkCmdUpdateBuffer)                                                         \
  X(vkCreateBuffer)                                                            \
  X(vkCreateCommandPool)                                                       \
  X(vkCreateComputePipelines)                                                  \
  X(vkCreateDevice)                                                            \
  X(vkCreateFence)                                                             \
  X(vkCreateInstance)                                                          \
  X(vkCreatePipelineLayout)                                                    \
  X(vkCreateShaderModule)                                                      \
  X(vkDestroyBuffer)                                                           \
  X(vkDestroyCommandPool)                                                      \
  X(vkDestroyDevice)                                                           \
  X(vkDestroyFence)                                                            \
  X(vkDestroyInstance)                                                         \
  X(vkDestroyPipeline)                                                         \
  X(vkDestroyPipelineLayout)                                                   \
  X(vkDestroyShaderModule)                                                     \
  X(vkEndCommandBuffer)                                                        \
  X(vkEnumerateDeviceExtensionProperties)                                      \
  X(vkEnumeratePhysicalDevices)                                                \
  X(vkFreeMemory)                                                              \
  X(vkGetBufferDeviceAddress)                                                  \
  X(vkGetBufferMemoryRequirements)                                             \
  X(vkGetDeviceQueue)                                                          \
  X(vkGetFenceStatus)                                                          \
  X(vkGetPhysicalDeviceFeatures2)                                              \
  X(vkGetPhysicalDeviceMemoryProperties)                                       \
  X(vkGetPhysicalDeviceProperties)                                             \
  X(vkGetPhysicalDeviceProperties2)                                            \
  X(vkGetPhysicalDeviceQueueFamilyProperties)                                  \
  X(vkMapMemory)                                                               \
  X(vkQueueSubmit)                                                             \
  X(vkResetFences)                                                             \
  X(vkWaitForFences)

struct Api {
#define TILE_DECLARE(name) PFN_##name name = nullptr;
  TILE_VULKAN_FUNCTIONS(TILE_DECLARE)
#undef TILE_DECLARE
};

/// Opens the loader, once in the life of the process. A failure is
/// `Unavailable`.
Status loadApi();

/// Only after `loadApi` has succeeded.
const Api &api();

/// A failure reads "cannot ACTION: " and then the result's name.
Status check(VkResult result, std::string_view action);

/// Calls a function such as `vkCreateFence`. A failure leaves `handle` as it
/// was, which Vulkan does not promise.
template <typename Function, typename Parent, typename Info, typename Handle>
Status create(Function function, Parent parent, const Info &info,
              Handle &handle, std::string_view action) {
  Handle created = VK_NULL_HANDLE;
  TILE_RETURN_IF_FAILED(
      check(function(parent, &info, nullptr, &created), action));
  handle = created;
  return {};
}

/// Returns the list that `query(&count, elements)` gives, or none if it fails.
template <typename Element, typename Query>
std::vector<Element> enumerate(Query query) {
  uint32_t count = 0;
  if (query(&count, nullptr) < VK_SUCCESS)
    return {};
  std::vector<Element> elements(count);
  if (query(&count, elements.data()) < VK_SUCCESS)
    return {};
  elements.resize(count);
  return elements;
}

} // namespace mlir::tile::runtime::vulkan

#endif // TILE_LIB_RUNTIME_VULKAN_API_H
