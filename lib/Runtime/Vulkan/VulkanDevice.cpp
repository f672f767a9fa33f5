//===- VulkanDevice.cpp - Kernels on one Vulkan queue ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Runtime/Vulkan/VulkanDevice.h"

#include "Runtime/SpirvABI.h"
#include "Runtime/Vulkan/KernelModule.h"

#include <algorithm>
#include <cstring>

using namespace mlir::tile::runtime;
using namespace mlir::tile::runtime::vulkan;

static_assert(spirv_abi::kSlotBytes == sizeof(uint64_t));

/// Longer copies go in parts.
static constexpr uint64_t kMaxStagingBytes = uint64_t{16} << 20;
/// The most that `vkCmdUpdateBuffer` takes.
static constexpr uint64_t kMaxUpdateBytes = 65536;

namespace {
class Pipelines final : public LoadedModule {
public:
  Pipelines(VulkanDevice &owner, VkDevice device)
      : owner(owner), device(device) {}
  ~Pipelines() override;

  Status createLayout();
  Status loadKernel(std::string_view spirv, const KernelInfo &info,
                    bool pinsSubgroupSize);
  Status launch(uint32_t kernel, std::array<uint32_t, 3> grid, void **arguments,
                Stream) override;

private:
  struct Kernel {
    VkPipeline pipeline;
    uint32_t numParameters;
  };

  VulkanDevice &owner;
  VkDevice device;
  std::vector<VkShaderModule> shaders;
  VkPipelineLayout layout = VK_NULL_HANDLE;
  std::vector<Kernel> kernels;
};
} // namespace

Pipelines::~Pipelines() {
  // This fails only on a device that is lost, and so runs nothing.
  (void)owner.synchronize(nullptr);
  for (Kernel kernel : kernels)
    api().vkDestroyPipeline(device, kernel.pipeline, nullptr);
  api().vkDestroyPipelineLayout(device, layout, nullptr);
  for (VkShaderModule shader : shaders)
    api().vkDestroyShaderModule(device, shader, nullptr);
}

Status Pipelines::createLayout() {
  VkPushConstantRange range{.stageFlags = VK_SHADER_STAGE_COMPUTE_BIT,
                            .size = spirv_abi::kPushConstantBytes};
  VkPipelineLayoutCreateInfo layoutInfo{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
      .pushConstantRangeCount = 1,
      .pPushConstantRanges = &range};
  return create(api().vkCreatePipelineLayout, device, layoutInfo, layout,
                "load the kernels");
}

Status Pipelines::loadKernel(std::string_view spirv, const KernelInfo &info,
                             bool pinsSubgroupSize) {
  std::vector<uint32_t> words = extractKernel(spirv, info.name);
  VkShaderModuleCreateInfo shaderInfo{
      .sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
      .codeSize = words.size() * sizeof(uint32_t),
      .pCode = words.data()};
  VkShaderModule shader = VK_NULL_HANDLE;
  TILE_RETURN_IF_FAILED(create(api().vkCreateShaderModule, device, shaderInfo,
                               shader, "load the kernels"));
  shaders.push_back(shader);
  VkPipelineShaderStageRequiredSubgroupSizeCreateInfo size{
      .sType =
          VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_REQUIRED_SUBGROUP_SIZE_CREATE_INFO,
      .requiredSubgroupSize = info.subgroupSize};
  VkComputePipelineCreateInfo pipelineInfo{
      .sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
      .stage = {.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                .pNext = pinsSubgroupSize ? &size : nullptr,
                .flags =
                    VK_PIPELINE_SHADER_STAGE_CREATE_REQUIRE_FULL_SUBGROUPS_BIT,
                .stage = VK_SHADER_STAGE_COMPUTE_BIT,
                .module = shader,
                .pName = info.name.c_str()},
      .layout = layout};
  VkPipeline pipeline = VK_NULL_HANDLE;
  TILE_RETURN_IF_FAILED(
      check(api().vkCreateComputePipelines(device, VK_NULL_HANDLE, 1,
                                           &pipelineInfo, nullptr, &pipeline),
            "load kernel '" + info.name + "'"));
  kernels.push_back({pipeline, info.numParameters});
  return {};
}

Status Pipelines::launch(uint32_t kernel, std::array<uint32_t, 3> grid,
                         void **arguments, Stream) {
  // Host code keeps each argument in a word of its own.
  std::vector<uint64_t> slots(kernels[kernel].numParameters);
  for (size_t index = 0; index < slots.size(); ++index)
    std::memcpy(&slots[index], arguments[index], sizeof(uint64_t));
  return owner.dispatch(kernels[kernel].pipeline, layout, grid, slots);
}

VulkanDevice::VulkanDevice(const Abilities &abilities, Queue queue)
    : abilities(abilities), queue(std::move(queue)),
      commands(this->queue.device.get(), this->queue.family,
               this->queue.handle),
      memory(this->queue.device.get(), this->abilities) {}

VulkanDevice::~VulkanDevice() { (void)commands.finish(); }

std::string VulkanDevice::getDescription() const {
  return abilities.getName() + ", driver " + abilities.vulkan12.driverName +
         " " + abilities.vulkan12.driverInfo;
}

Status VulkanDevice::load(std::string_view image,
                          const std::vector<KernelInfo> &kernels,
                          std::unique_ptr<LoadedModule> &module) {
  for (const KernelInfo &info : kernels)
    TILE_RETURN_IF_FAILED(abilities.checkKernel(info));
  TILE_RETURN_IF_FAILED(abilities.checkModule(image));
  auto pipelines = std::make_unique<Pipelines>(*this, queue.device.get());
  TILE_RETURN_IF_FAILED(pipelines->createLayout());
  for (const KernelInfo &info : kernels)
    TILE_RETURN_IF_FAILED(
        pipelines->loadKernel(image, info, abilities.canPinSubgroupSize(info)));
  module = std::move(pipelines);
  return {};
}

Status VulkanDevice::allocateLocked(uint64_t bytes, DeviceAddress &address) {
  Status status = memory.allocate(bytes, address);
  if (!status.failed() || !memory.canTrim())
    return status;
  TILE_RETURN_IF_FAILED(commands.finish());
  memory.trim();
  return memory.allocate(bytes, address);
}

Status VulkanDevice::allocate(uint64_t bytes, Stream, DeviceAddress &address) {
  std::scoped_lock lock(mutex);
  return allocateLocked(bytes, address);
}

Status VulkanDevice::deallocate(DeviceAddress address, Stream) {
  std::scoped_lock lock(mutex);
  return memory.deallocate(address);
}

/// The slots stay at `address` until the next command has run.
Status VulkanDevice::spill(std::span<const uint64_t> slots,
                           DeviceAddress &address) {
  std::span<const std::byte> bytes = std::as_bytes(slots);
  MemoryPool::Position target;
  TILE_RETURN_IF_FAILED(allocateLocked(bytes.size(), address));
  TILE_RETURN_IF_FAILED(memory.locate(address, bytes.size(), target));
  TILE_RETURN_IF_FAILED(memory.deallocate(address));
  for (uint64_t done = 0; done < bytes.size(); done += kMaxUpdateBytes) {
    VkCommandBuffer buffer = VK_NULL_HANDLE;
    TILE_RETURN_IF_FAILED(commands.beginCommand(buffer));
    api().vkCmdUpdateBuffer(buffer, target.buffer, target.offset + done,
                            std::min(bytes.size() - done, kMaxUpdateBytes),
                            &bytes[done]);
  }
  return {};
}

Status VulkanDevice::dispatch(VkPipeline pipeline, VkPipelineLayout layout,
                              std::array<uint32_t, 3> grid,
                              std::span<const uint64_t> slots) {
  std::array<uint64_t, spirv_abi::kPushConstantSlots> constants{};
  uint32_t numPushed = spirv_abi::getNumPushedParameters(slots.size());
  std::ranges::copy(slots.first(numPushed), constants.begin());

  std::scoped_lock lock(mutex);
  if (numPushed < slots.size())
    TILE_RETURN_IF_FAILED(spill(slots.subspan(numPushed), constants.back()));
  VkCommandBuffer buffer = VK_NULL_HANDLE;
  TILE_RETURN_IF_FAILED(commands.beginCommand(buffer));
  api().vkCmdBindPipeline(buffer, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline);
  api().vkCmdPushConstants(buffer, layout, VK_SHADER_STAGE_COMPUTE_BIT, 0,
                           sizeof(constants), constants.data());
  api().vkCmdDispatch(buffer, grid[0], grid[1], grid[2]);
  ++numLaunches;
  return {};
}

Status VulkanDevice::reserveStaging(uint64_t bytes) {
  // After a wait that has failed, a copy may still be using the buffer.
  TILE_RETURN_IF_FAILED(commands.finish());
  if (staging && staging->getBytes() >= bytes)
    return {};
  staging.reset();
  return Buffer::create(queue.device.get(), abilities, bytes,
                        Buffer::Place::Host, staging);
}

Status VulkanDevice::copyAndWait(MemoryPool::Position source,
                                 MemoryPool::Position target, uint64_t bytes) {
  VkCommandBuffer buffer = VK_NULL_HANDLE;
  TILE_RETURN_IF_FAILED(commands.beginCommand(buffer));
  VkBufferCopy region{source.offset, target.offset, bytes};
  api().vkCmdCopyBuffer(buffer, source.buffer, target.buffer, 1, &region);
  return commands.finish();
}

Status VulkanDevice::copyToDevice(DeviceAddress target, const void *source,
                                  uint64_t bytes, Stream) {
  std::scoped_lock lock(mutex);
  for (uint64_t done = 0; done < bytes; done += kMaxStagingBytes) {
    uint64_t part = std::min(bytes - done, kMaxStagingBytes);
    MemoryPool::Position position;
    TILE_RETURN_IF_FAILED(memory.locate(target + done, part, position));
    TILE_RETURN_IF_FAILED(reserveStaging(part));
    std::memcpy(staging->getData(), static_cast<const char *>(source) + done,
                part);
    TILE_RETURN_IF_FAILED(copyAndWait({staging->getHandle()}, position, part));
  }
  return {};
}

Status VulkanDevice::copyToHost(void *target, DeviceAddress source,
                                uint64_t bytes, Stream) {
  std::scoped_lock lock(mutex);
  for (uint64_t done = 0; done < bytes; done += kMaxStagingBytes) {
    uint64_t part = std::min(bytes - done, kMaxStagingBytes);
    MemoryPool::Position position;
    TILE_RETURN_IF_FAILED(memory.locate(source + done, part, position));
    TILE_RETURN_IF_FAILED(reserveStaging(part));
    TILE_RETURN_IF_FAILED(copyAndWait(position, {staging->getHandle()}, part));
    std::memcpy(static_cast<char *>(target) + done, staging->getData(), part);
  }
  return {};
}

Status VulkanDevice::flush(Stream) {
  std::scoped_lock lock(mutex);
  return commands.submit();
}

Status VulkanDevice::synchronize(Stream) {
  std::scoped_lock lock(mutex);
  TILE_RETURN_IF_FAILED(commands.finish());
  memory.trim();
  return {};
}

uint64_t VulkanDevice::getNumLaunches() const {
  std::scoped_lock lock(mutex);
  return numLaunches;
}
