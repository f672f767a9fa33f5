//===- CommandQueue.h - Commands that run in order ------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef TILE_LIB_RUNTIME_VULKAN_COMMANDQUEUE_H
#define TILE_LIB_RUNTIME_VULKAN_COMMANDQUEUE_H

#include "Runtime/Vulkan/Api.h"

#include <deque>
#include <map>
#include <thread>

namespace mlir::tile::runtime::vulkan {

/// Submits commands in batches, with barriers that order each command after all
/// earlier work on the queue, and before all later work. Threads must take
/// turns. If a batch cannot be submitted, each thread that has commands in it
/// gets that failure from its next call.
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

  /// As `check`, for a call that can find the device lost.
  Status watch(VkResult result, std::string_view action);
  /// Fails if this thread's commands were dropped, or if the device is lost.
  Status takeFailure();
  Status wait(const Batch &batch);
  /// Makes sure that `next` has its buffer and its fence.
  Status prepareBatch();
  Status submitBatch();

  VkDevice device;
  uint32_t family;
  VkQueue queue;
  VkCommandPool pool = VK_NULL_HANDLE;
  /// The batch that is being recorded, if it has commands.
  Batch next;
  /// The thread of each of its commands.
  std::vector<std::thread::id> authors;
  /// Oldest first.
  std::deque<Batch> submitted;
  std::map<std::thread::id, Status> dropped;
  /// Later calls may succeed all the same, but memory holds nothing of use.
  bool isLost = false;
};

} // namespace mlir::tile::runtime::vulkan

#endif // TILE_LIB_RUNTIME_VULKAN_COMMANDQUEUE_H
