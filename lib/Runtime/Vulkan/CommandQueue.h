//===- CommandQueue.h - Commands that run in order ------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef TILE_LIB_RUNTIME_VULKAN_COMMANDQUEUE_H
#define TILE_LIB_RUNTIME_VULKAN_COMMANDQUEUE_H

#include "Runtime/Vulkan/Api.h"

#include <deque>

namespace mlir::tile::runtime::vulkan {

/// Submits commands in batches, with barriers that order each command after all
/// earlier work on the queue, and before all later work. Not thread-safe.
class CommandQueue {
public:
  CommandQueue(VkDevice device, uint32_t family, VkQueue queue)
      : device(device), family(family), queue(queue) {}
  CommandQueue(const CommandQueue &) = delete;
  /// The commands must have finished.
  ~CommandQueue();

  /// Gives the buffer in which to record one dispatch or transfer.
  Status beginCommand(VkCommandBuffer &commands);

  Status submit();

  /// Submits and waits. The host can then read what the commands wrote.
  Status finish();

private:
  struct Batch {
    VkCommandBuffer commands = VK_NULL_HANDLE;
    VkFence done = VK_NULL_HANDLE;
  };

  Status wait(const Batch &batch) const;
  /// Makes sure that `next` has its buffer and its fence.
  Status prepareBatch();

  VkDevice device;
  uint32_t family;
  VkQueue queue;
  VkCommandPool pool = VK_NULL_HANDLE;
  /// The batch that is being recorded, if it has commands.
  Batch next;
  uint32_t numCommands = 0;
  /// Oldest first.
  std::deque<Batch> submitted;
};

} // namespace mlir::tile::runtime::vulkan

#endif // TILE_LIB_RUNTIME_VULKAN_COMMANDQUEUE_H
