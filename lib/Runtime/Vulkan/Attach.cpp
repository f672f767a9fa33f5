//===- Attach.cpp - A library on an application's device ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Runtime/LastMessage.h"
#include "Runtime/Library.h"
#include "Runtime/Vulkan/Adapter.h"

namespace mlir::tile::runtime {

/// The image for the device's usual subgroup size, or else the first.
static const LibraryContents::Image &
chooseImage(const vulkan::Abilities &abilities) {
  for (const LibraryContents::Image &image : tile__contents.images.asSpan())
    if (image.kernels.size &&
        image.kernels.data->subgroupSize == abilities.vulkan11.subgroupSize)
      return image;
  return *tile__contents.images.data;
}

static Status attach(VkPhysicalDevice physicalDevice, VkDevice logicalDevice,
                     uint32_t queueFamily, VkQueue queue, Stream *stream) {
  if (!stream)
    return {StatusCode::InvalidArgument,
            "the place for the stream must not be null"};
  *stream = nullptr;
  std::unique_ptr<vulkan::VulkanDevice> device;
  TILE_RETURN_IF_FAILED(vulkan::borrowDevice(physicalDevice, logicalDevice,
                                             queueFamily, queue, device));
  const LibraryContents::Image &image = chooseImage(device->getAbilities());
  return attachDevice(std::move(device), image, *stream);
}

StatusCode tile__attach(void *physicalDevice, void *device,
                        uint32_t queueFamily, void *queue, Stream *stream) {
  return keepMessage(attach(static_cast<VkPhysicalDevice>(physicalDevice),
                            static_cast<VkDevice>(device), queueFamily,
                            static_cast<VkQueue>(queue), stream));
}

} // namespace mlir::tile::runtime
