//===- VulkanDevice.h - Kernels on one Vulkan queue -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef TILE_LIB_RUNTIME_VULKAN_VULKANDEVICE_H
#define TILE_LIB_RUNTIME_VULKAN_VULKANDEVICE_H

#include "Runtime/Vulkan/CommandQueue.h"
#include "Runtime/Vulkan/Memory.h"

#include <mutex>
#include <span>

namespace mlir::tile::runtime::vulkan {

/// A queue for compute work, on a device that has the kernels' features on.
struct Queue {
  /// Its deleter decides whether the device goes with its last user.
  std::shared_ptr<VkDevice_T> device;
  uint32_t family = 0;
  VkQueue handle = VK_NULL_HANDLE;
};

/// Loads SPIR-V. Its queue is its only stream, so it ignores `Stream`
/// arguments. Threads take turns.
class VulkanDevice final : public Device {
public:
  VulkanDevice(const Abilities &abilities, Queue queue);
  ~VulkanDevice() override;

  std::string getDescription() const override;
  Status load(std::string_view image, const std::vector<KernelInfo> &kernels,
              std::unique_ptr<LoadedModule> &module) override;
  Status allocate(uint64_t bytes, Stream, DeviceAddress &address) override;
  Status deallocate(DeviceAddress address, Stream) override;
  Status copyToDevice(DeviceAddress target, const void *source, uint64_t bytes,
                      Stream) override;
  Status copyToHost(void *target, DeviceAddress source, uint64_t bytes,
                    Stream) override;
  Status flush(Stream) override;
  Status synchronize(Stream) override;

  /// Enqueues a pipeline with the given parameters, as SpirvABI.h lays them
  /// out.
  Status dispatch(VkPipeline pipeline, VkPipelineLayout layout,
                  std::array<uint32_t, 3> grid,
                  std::span<const uint64_t> slots);

  const Abilities &getAbilities() const { return abilities; }
  const Queue &getQueue() const { return queue; }
  uint64_t getNumLaunches() const;

private:
  /// These expect the lock to be held.
  Status allocateLocked(uint64_t bytes, DeviceAddress &address);
  Status spill(std::span<const uint64_t> slots, DeviceAddress &address);
  Status reserveStaging(uint64_t bytes);
  Status copyAndWait(MemoryPool::Position source, MemoryPool::Position target,
                     uint64_t bytes);

  const Abilities abilities;
  const Queue queue;

  mutable std::mutex mutex;
  CommandQueue commands;
  MemoryPool memory;
  std::unique_ptr<Buffer> staging;
  uint64_t numLaunches = 0;
};

} // namespace mlir::tile::runtime::vulkan

#endif // TILE_LIB_RUNTIME_VULKAN_VULKANDEVICE_H
