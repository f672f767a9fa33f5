//===- VulkanTest.cpp - Tests of the Vulkan driver ------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Runtime/Vulkan/Adapter.h"

#include "gtest/gtest.h"

#include <cstring>
#include <numeric>

using namespace mlir::tile::runtime;
using namespace mlir::tile::runtime::vulkan;

namespace {

/// Tests change the abilities of the real device to stand for other devices.
class VulkanTest : public testing::Test {
protected:
  void SetUp() override {
    std::vector<Adapter> adapters;
    ASSERT_EQ(findAdapters(adapters).message, "");
    adapter = adapters.back();
    std::strcpy(abilities.core.deviceName, "X");
  }

  std::string checkModule(std::vector<uint32_t> words) const {
    words.insert(words.begin(), {0x07230203, 0x10500, 0, 2, 0});
    return abilities
        .checkModule({reinterpret_cast<const char *>(words.data()),
                      words.size() * sizeof(uint32_t)})
        .message;
  }

  DeviceAddress allocate(uint64_t bytes) {
    DeviceAddress address = 0;
    EXPECT_EQ(device->allocate(bytes, nullptr, address).message, "");
    return address;
  }

  Adapter adapter;
  Abilities &abilities = adapter.abilities;
  std::unique_ptr<VulkanDevice> device;
};

constexpr uint32_t kOpCapability = 0x20011, kOpExecutionMode = 0x40010;

TEST_F(VulkanTest, PrefersGpus) {
  std::vector<Adapter> adapters;
  for (auto type :
       {VK_PHYSICAL_DEVICE_TYPE_CPU, VK_PHYSICAL_DEVICE_TYPE_INTEGRATED_GPU,
        VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU,
        VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU}) {
    abilities.core.deviceType = type;
    abilities.core.deviceID = adapters.size();
    adapters.push_back(adapter);
  }
  rankAdapters(adapters);
  std::string order;
  for (const Adapter &ranked : adapters)
    order += std::to_string(ranked.abilities.core.deviceID);
  EXPECT_EQ(order, "2310");
}

TEST_F(VulkanTest, NamesWhatIsMissing) {
  EXPECT_EQ(checkModule({kOpCapability, 10}), "");
  abilities.features.core.features.shaderFloat64 = VK_FALSE;
  EXPECT_EQ(checkModule({kOpCapability, 11}), "");
  EXPECT_EQ(checkModule({kOpCapability, 11, kOpCapability, 10}),
            "X lacks VkPhysicalDeviceFeatures::shaderFloat64");
  EXPECT_FALSE(abilities.getUsefulFeatures().core.features.shaderFloat64);

  abilities.vulkan11.subgroupSupportedOperations =
      VK_SUBGROUP_FEATURE_SHUFFLE_BIT;
  EXPECT_EQ(checkModule({kOpCapability, 65}), "");
  EXPECT_EQ(checkModule({kOpCapability, 67}),
            "X lacks VK_SUBGROUP_FEATURE_CLUSTERED_BIT");

  abilities.vulkan12.shaderRoundingModeRTEFloat16 = VK_FALSE;
  EXPECT_EQ(checkModule({kOpExecutionMode, 1, 4462, 32}), "");
  EXPECT_EQ(checkModule({kOpExecutionMode, 1, 4462, 16}),
            "X lacks shaderRoundingModeRTEFloat16");

  EXPECT_EQ(checkModule({kOpCapability, 2}),
            "the runtime does not know SPIR-V capability 2");
  EXPECT_EQ(checkModule({kOpCapability}), "the kernels are not SPIR-V");

  abilities.features.vulkan13.computeFullSubgroups = VK_FALSE;
  EXPECT_EQ(adapter.open(device).message,
            "X lacks VkPhysicalDeviceVulkan13Features::computeFullSubgroups");
  abilities.core.apiVersion = VK_API_VERSION_1_1;
  EXPECT_EQ(adapter.open(device).message,
            "X has Vulkan 1.1, but kernels need 1.3");
}

TEST_F(VulkanTest, NamesTheLimitThatAKernelPasses) {
  abilities.vulkan11.subgroupSize = abilities.vulkan13.maxSubgroupSize = 32;
  abilities.vulkan13.minSubgroupSize = 8;
  abilities.vulkan13.maxComputeWorkgroupSubgroups = 8;
  abilities.core.limits.maxComputeWorkGroupInvocations = 512;
  abilities.core.limits.maxComputeSharedMemorySize = 16384;
  auto kernel = [](uint32_t threads, uint32_t size, uint32_t shared = 0) {
    return KernelInfo{.name = "k",
                      .threads = threads,
                      .staticSharedBytes = shared,
                      .subgroupSize = size};
  };
  auto check = [&](auto... fields) {
    return abilities.checkKernel(kernel(fields...)).message;
  };
  EXPECT_EQ(check(64, 8, 16384), "");
  EXPECT_TRUE(abilities.canPinSubgroupSize(kernel(64, 8)));
  EXPECT_EQ(check(72, 8), "kernel 'k' has 9 subgroups, but "
                          "maxComputeWorkgroupSubgroups is 8 on X");
  // That limit is only for a pipeline that names its size.
  EXPECT_EQ(check(512, 32), "");
  EXPECT_FALSE(abilities.canPinSubgroupSize(kernel(512, 32)));
  EXPECT_EQ(check(544, 32), "kernel 'k' has 544 threads, but "
                            "maxComputeWorkGroupInvocations is 512 on X");
  EXPECT_EQ(check(32, 32, 16385),
            "kernel 'k' has 16385 bytes of shared memory, but "
            "maxComputeSharedMemorySize is 16384 on X");
  EXPECT_EQ(check(64, 64), "X has no subgroups of size 64; compile for its "
                           "subgroupSize, which is 32");
}

TEST_F(VulkanTest, ReusesMemoryWithinItsLimits) {
  abilities.vulkan13.maxBufferSize = 10000;
  // One is kept for copies.
  abilities.core.limits.maxMemoryAllocationCount = 3;
  ASSERT_EQ(adapter.open(device).message, "");
  DeviceAddress first = allocate(0), second = allocate(9000), none = 0;
  EXPECT_EQ((first | second) % 256, 0u);
  EXPECT_EQ(
      device->allocate(1, nullptr, none).message,
      "cannot allocate another buffer: maxMemoryAllocationCount is 3 on X");
  EXPECT_EQ(device->allocate(10001, nullptr, none).message,
            "cannot allocate 10001 bytes: maxBufferSize is 10000 on X");

  EXPECT_EQ(device->deallocate(second, nullptr).message, "");
  EXPECT_EQ(device->deallocate(second, nullptr).code,
            StatusCode::InvalidArgument);
  EXPECT_EQ(allocate(9000), second);
  // A spare buffer of another size makes way.
  EXPECT_EQ(device->deallocate(second, nullptr).message, "");
  EXPECT_NE(allocate(1), 0u);
}

TEST_F(VulkanTest, AsksForNoMoreThanTheHeap) {
  for (VkMemoryHeap &heap : abilities.memory.memoryHeaps)
    heap.size = 4096;
  ASSERT_EQ(adapter.open(device).message, "");
  DeviceAddress none = 0;
  EXPECT_EQ(device->allocate(4096, nullptr, none).message,
            "cannot allocate 4608 bytes: the heap has 4096 on X");
  EXPECT_NE(allocate(3000), 0u);
}

TEST_F(VulkanTest, CopiesInParts) {
  ASSERT_EQ(adapter.open(device).message, "");
  std::vector<uint32_t> sent((4 << 20) + 5), received(sent.size());
  std::iota(sent.begin(), sent.end(), 1);
  uint64_t bytes = sent.size() * sizeof(uint32_t);
  DeviceAddress start = allocate(bytes + 3) + 3;
  EXPECT_EQ(device->copyToDevice(start, sent.data(), bytes, nullptr).message,
            "");
  EXPECT_EQ(device->copyToHost(received.data(), start, bytes, nullptr).message,
            "");
  EXPECT_TRUE(sent == received);
  EXPECT_EQ(device->copyToHost(received.data(), start - 4, 1, nullptr).code,
            StatusCode::InvalidArgument);
}

} // namespace
