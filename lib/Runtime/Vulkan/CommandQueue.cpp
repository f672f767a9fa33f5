//===- CommandQueue.cpp - Commands that run in order ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Runtime/Vulkan/CommandQueue.h"

#include <utility>

using namespace mlir::tile::runtime;
using namespace mlir::tile::runtime::vulkan;

/// These bound the memory that a long loop of launches takes.
static constexpr uint32_t kMaxBatchCommands = 128, kMaxBatches = 64;

static void recordBarrier(VkCommandBuffer commands,
                          VkPipelineStageFlags laterStages) {
  VkMemoryBarrier barrier{.sType = VK_STRUCTURE_TYPE_MEMORY_BARRIER,
                          .srcAccessMask = VK_ACCESS_MEMORY_WRITE_BIT,
                          .dstAccessMask = VK_ACCESS_MEMORY_READ_BIT |
                                           VK_ACCESS_MEMORY_WRITE_BIT};
  api().vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
                             laterStages, 0, 1, &barrier, 0, nullptr, 0,
                             nullptr);
}

CommandQueue::~CommandQueue() {
  api().vkDestroyFence(device, next.done, nullptr);
  for (const Batch &batch : submitted)
    api().vkDestroyFence(device, batch.done, nullptr);
  api().vkDestroyCommandPool(device, pool, nullptr);
}

Status CommandQueue::wait(const Batch &batch) const {
  return check(
      api().vkWaitForFences(device, 1, &batch.done, VK_TRUE, UINT64_MAX),
      "wait for the device");
}

Status CommandQueue::prepareBatch() {
  if (next.done)
    return {};
  if (!next.commands && !submitted.empty() &&
      (submitted.size() >= kMaxBatches ||
       api().vkGetFenceStatus(device, submitted.front().done) == VK_SUCCESS)) {
    TILE_RETURN_IF_FAILED(wait(submitted.front()));
    next = submitted.front();
    submitted.pop_front();
    return {};
  }

  VkCommandPoolCreateInfo poolInfo{
      .sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
      .flags = VK_COMMAND_POOL_CREATE_RESET_COMMAND_BUFFER_BIT,
      .queueFamilyIndex = family};
  if (!pool)
    TILE_RETURN_IF_FAILED(create(api().vkCreateCommandPool, device, poolInfo,
                                 pool, "create a command pool"));
  VkCommandBufferAllocateInfo bufferInfo{
      .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
      .commandPool = pool,
      .commandBufferCount = 1};
  if (!next.commands)
    TILE_RETURN_IF_FAILED(check(
        api().vkAllocateCommandBuffers(device, &bufferInfo, &next.commands),
        "create a command buffer"));
  return create(api().vkCreateFence, device,
                VkFenceCreateInfo{VK_STRUCTURE_TYPE_FENCE_CREATE_INFO},
                next.done, "create a fence");
}

Status CommandQueue::beginCommand(VkCommandBuffer &commands) {
  if (numCommands == kMaxBatchCommands)
    TILE_RETURN_IF_FAILED(submit());
  if (!numCommands) {
    TILE_RETURN_IF_FAILED(prepareBatch());
    VkCommandBufferBeginInfo info{
        .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO,
        .flags = VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT};
    TILE_RETURN_IF_FAILED(check(
        api().vkBeginCommandBuffer(next.commands, &info), "record commands"));
  }
  ++numCommands;
  commands = next.commands;
  recordBarrier(commands, VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT |
                              VK_PIPELINE_STAGE_TRANSFER_BIT);
  return {};
}

Status CommandQueue::submit() {
  if (!std::exchange(numCommands, 0))
    return {};
  recordBarrier(next.commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT |
                                   VK_PIPELINE_STAGE_HOST_BIT);
  TILE_RETURN_IF_FAILED(
      check(api().vkEndCommandBuffer(next.commands), "record commands"));
  TILE_RETURN_IF_FAILED(
      check(api().vkResetFences(device, 1, &next.done), "reset a fence"));
  VkSubmitInfo info{.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
                    .commandBufferCount = 1,
                    .pCommandBuffers = &next.commands};
  TILE_RETURN_IF_FAILED(check(api().vkQueueSubmit(queue, 1, &info, next.done),
                              "submit commands"));
  submitted.push_back(std::exchange(next, {}));
  return {};
}

Status CommandQueue::finish() {
  // Even after a failure: the caller may go on to free what earlier ones use.
  Status submission = submit();
  if (!submitted.empty())
    TILE_RETURN_IF_FAILED(wait(submitted.back()));
  return submission;
}
