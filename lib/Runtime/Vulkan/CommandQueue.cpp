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

Status CommandQueue::watch(VkResult result, std::string_view action) {
  isLost |= result == VK_ERROR_DEVICE_LOST;
  return check(result, action);
}

Status CommandQueue::takeFailure() {
  if (auto node = dropped.extract(std::this_thread::get_id()))
    return std::move(node.mapped());
  return isLost ? check(VK_ERROR_DEVICE_LOST, "use the device") : Status();
}

Status CommandQueue::wait(const Batch &batch) {
  return watch(
      api().vkWaitForFences(device, 1, &batch.done, VK_TRUE, UINT64_MAX),
      "wait for the device");
}

Status CommandQueue::prepareBatch() {
  if (next.done)
    return {};
  if (!next.commands && !submitted.empty()) {
    VkResult state = api().vkGetFenceStatus(device, submitted.front().done);
    if (state != VK_NOT_READY)
      TILE_RETURN_IF_FAILED(watch(state, "wait for the device"));
    if (state == VK_SUCCESS || submitted.size() >= kMaxBatches) {
      TILE_RETURN_IF_FAILED(wait(submitted.front()));
      next = submitted.front();
      submitted.pop_front();
      return {};
    }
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
  TILE_RETURN_IF_FAILED(authors.size() == kMaxBatchCommands ? submit()
                                                            : takeFailure());
  if (authors.empty()) {
    TILE_RETURN_IF_FAILED(prepareBatch());
    VkCommandBufferBeginInfo info{
        .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO,
        .flags = VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT};
    TILE_RETURN_IF_FAILED(check(
        api().vkBeginCommandBuffer(next.commands, &info), "record commands"));
  }
  authors.push_back(std::this_thread::get_id());
  commands = next.commands;
  recordBarrier(commands, VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT |
                              VK_PIPELINE_STAGE_TRANSFER_BIT);
  return {};
}

Status CommandQueue::submitBatch() {
  recordBarrier(next.commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT |
                                   VK_PIPELINE_STAGE_HOST_BIT);
  TILE_RETURN_IF_FAILED(
      check(api().vkEndCommandBuffer(next.commands), "record commands"));
  TILE_RETURN_IF_FAILED(
      check(api().vkResetFences(device, 1, &next.done), "reset a fence"));
  VkSubmitInfo info{.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
                    .commandBufferCount = 1,
                    .pCommandBuffers = &next.commands};
  TILE_RETURN_IF_FAILED(watch(api().vkQueueSubmit(queue, 1, &info, next.done),
                              "submit commands"));
  submitted.push_back(std::exchange(next, {}));
  return {};
}

Status CommandQueue::submit() {
  if (authors.empty())
    return takeFailure();
  if (Status status = submitBatch(); status.failed())
    for (std::thread::id author : authors)
      dropped[author] = status;
  authors.clear();
  return takeFailure();
}

Status CommandQueue::finish() {
  // Even after a failure: the caller may go on to free what earlier ones use.
  Status submission = submit();
  if (!submitted.empty())
    TILE_RETURN_IF_FAILED(wait(submitted.back()));
  return submission;
}
