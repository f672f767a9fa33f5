//===- VulkanFailureTest.cpp - Tests on a Vulkan driver that fails --------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Runtime/Vulkan/Adapter.h"

#include "gtest/gtest.h"

#include <thread>

using namespace mlir::tile::runtime;
using namespace mlir::tile::runtime::vulkan;

namespace {

/// An empty kernel `k` of `threads` threads.
std::string getKernel(uint32_t threads) {
  const uint32_t words[] = {
      0x07230203, 0x10500, 0,  5,       0,    // The header
      0x20011,    1,                          // OpCapability Shader
      0x3000e,    0,       1,                 // OpMemoryModel Logical GLSL450
      0x4000f,    5,       1,  'k',           // OpEntryPoint GLCompute %1
      0x60010,    1,       17, threads, 1, 1, // OpExecutionMode %1 LocalSize
      0x20013,    2,                          // %2 = OpTypeVoid
      0x30021,    3,       2,                 // %3 = OpTypeFunction %2
      0x50036,    2,       1,  0,       3,    // %1 = OpFunction
      0x200f8,    4,                          // %4 = OpLabel
      0x100fd,    0x10038};                   // OpReturn, OpFunctionEnd
  return {reinterpret_cast<const char *>(words), sizeof(words)};
}

/// Tests replace functions of the real driver. The validation layer notices
/// what leaks, and what is destroyed while in use.
class VulkanFailureTest : public testing::Test {
protected:
  void SetUp() override {
    ASSERT_EQ(findAdapters(adapters).message, "");
    real = api();
  }

  void TearDown() override { functions = real; }

  /// Makes `function` give `error` once, after `others` calls of such
  /// functions.
  template <auto function>
  static void injectInto() {
    functions.*function = [](auto... arguments) {
      return others-- == 0 ? error : (real.*function)(arguments...);
    };
  }

  template <auto... all>
  static void inject(VkResult result, int after = 0) {
    error = result;
    others = after;
    (injectInto<all>(), ...);
  }

  Status open() {
    TILE_RETURN_IF_FAILED(adapters.back().open(device));
    uint32_t size = device->getAbilities().vulkan11.subgroupSize;
    return device->load(getKernel(size),
                        {{.name = "k", .threads = size, .subgroupSize = size}},
                        module);
  }

  Status launch() { return module->launch(0, {1, 1, 1}, nullptr, nullptr); }

  /// Uses every kind of object, and gives back what it has sent.
  Status relay(uint32_t &word) {
    uint32_t sent = std::exchange(word, 0);
    DeviceAddress address = 0;
    if (!module)
      TILE_RETURN_IF_FAILED(open());
    TILE_RETURN_IF_FAILED(device->allocate(sizeof(word), nullptr, address));
    TILE_RETURN_IF_FAILED(
        device->copyToDevice(address, &sent, sizeof(sent), nullptr));
    TILE_RETURN_IF_FAILED(launch());
    return device->copyToHost(&word, address, sizeof(word), nullptr);
  }

  static inline Api real, &functions = const_cast<Api &>(api());
  static inline VkResult error = VK_SUCCESS;
  static inline int others = 0;

  std::vector<Adapter> adapters;
  std::unique_ptr<VulkanDevice> device;
  std::unique_ptr<LoadedModule> module;
};

TEST_F(VulkanFailureTest, AnyCallMayRunOutOfMemory) {
  int calls = 0;
  for (;; ++calls) {
    module.reset();
    device.reset();
    inject<&Api::vkAllocateCommandBuffers, &Api::vkAllocateMemory,
           &Api::vkBeginCommandBuffer, &Api::vkBindBufferMemory,
           &Api::vkCreateBuffer, &Api::vkCreateCommandPool,
           &Api::vkCreateComputePipelines, &Api::vkCreateDevice,
           &Api::vkCreateFence, &Api::vkCreatePipelineLayout,
           &Api::vkCreateShaderModule, &Api::vkMapMemory, &Api::vkQueueSubmit,
           &Api::vkResetFences, &Api::vkWaitForFences>(
        VK_ERROR_OUT_OF_DEVICE_MEMORY, calls);
    uint32_t word = 42;
    Status status = relay(word);
    if (others >= 0)
      break;
    EXPECT_EQ(status.code, StatusCode::OutOfMemory) << calls;
    EXPECT_EQ(relay(word = 43).message, "") << calls;
    EXPECT_EQ(word, 43u) << calls;
  }
  EXPECT_GE(calls, 15);
}

TEST_F(VulkanFailureTest, AThreadLearnsThatAnotherHasDroppedItsLaunch) {
  ASSERT_EQ(open().message, "");
  ASSERT_EQ(launch().message, "");
  inject<&Api::vkQueueSubmit>(VK_ERROR_OUT_OF_HOST_MEMORY);
  std::thread([&] {
    EXPECT_EQ(launch().message, "");
    EXPECT_EQ(device->flush(nullptr).code, StatusCode::OutOfMemory);
  }).join();
  EXPECT_EQ(device->flush(nullptr).message,
            "cannot submit commands: VK_ERROR_OUT_OF_HOST_MEMORY");
  EXPECT_EQ(device->synchronize(nullptr).message, "");
}

TEST_F(VulkanFailureTest, ALostDeviceStaysLost) {
  for (auto lose : {inject<&Api::vkQueueSubmit>, inject<&Api::vkWaitForFences>,
                    inject<&Api::vkGetFenceStatus>}) {
    module.reset();
    uint32_t word = 42;
    ASSERT_EQ(relay(word).message, "");
    lose(VK_ERROR_DEVICE_LOST, 0);
    EXPECT_EQ(relay(word).code, StatusCode::DeviceError);
    functions = real;
    for (const Status &status : {launch(), device->synchronize(nullptr)})
      EXPECT_EQ(status.message, "cannot use the device: VK_ERROR_DEVICE_LOST");
  }
}

TEST_F(VulkanFailureTest, AListThatFailsIsEmpty) {
  for (int after : {0, 1}) {
    inject<&Api::vkEnumeratePhysicalDevices>(VK_ERROR_INITIALIZATION_FAILED,
                                             after);
    EXPECT_EQ(findAdapters(adapters).code, StatusCode::Unavailable);
  }
}

using VulkanFailureDeathTest = VulkanFailureTest;

TEST_F(VulkanFailureDeathTest, AForkLeavesTheDriverAlone) {
  uint32_t word = 42;
  ASSERT_EQ(relay(word).message, "");
  auto useAndClose = [&] {
    std::fputs(relay(word).message.c_str(), stderr);
    module.reset();
    device.reset();
    adapters.clear();
    std::_Exit(static_cast<int>(findAdapters(adapters).code));
  };
  EXPECT_EXIT(
      useAndClose(),
      testing::ExitedWithCode(static_cast<int>(StatusCode::Unavailable)),
      "cannot be used in a fork");
  EXPECT_EQ(relay(word).message, "");
  EXPECT_EQ(word, 42u);
}

} // namespace
