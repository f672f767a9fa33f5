//===- DriverTest.cpp - Devices, on the mock drivers ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Runtime/Driver.h"

#include "gtest/gtest.h"

#include <dlfcn.h>
#include <thread>

using namespace mlir::tile::runtime;

namespace {

constexpr std::string_view kPtx = "\n.target sm_90\n.entry relay(";

class CudaDeviceTest : public testing::Test {
protected:
  void SetUp() override {
    // The runtime then finds the mock by its name.
    ASSERT_TRUE(dlopen(MOCK_CUDA, RTLD_NOW)) << dlerror();
    setenv("TILE_MOCK_KERNELS", INPUTS "/relay.ll", /*replace=*/true);
    ASSERT_EQ(openDevice("sm_90", device).message, "");
  }

  Status load(uint32_t threads, uint32_t sharedBytes) {
    return device->load(kPtx, {{"relay", threads, sharedBytes}}, module);
  }

  Status relay(uint64_t word, std::array<uint32_t, 3> grid = {1, 1, 1}) {
    DeviceAddress out = 0;
    TILE_RETURN_IF_FAILED(device->allocate(sizeof(result), nullptr, out));
    void *arguments[] = {&out, &word};
    TILE_RETURN_IF_FAILED(module->launch(0, grid, arguments, nullptr));
    return device->copyToHost(&result, out, sizeof(result), nullptr);
  }

  std::unique_ptr<Device> device;
  std::unique_ptr<LoadedModule> module;
  uint32_t result = 0;
};

TEST_F(CudaDeviceTest, OptsInToAllOfSharedMemory) {
  constexpr uint32_t kBytes = 227 * 1024;
  ASSERT_EQ(load(1, kBytes).message, "");
  EXPECT_EQ(relay(kBytes / 4 - 1).message, "");
  EXPECT_EQ(result, 42u);
}

TEST_F(CudaDeviceTest, IsUnavailableForWhatItCannotRun) {
  Status status = load(1, 227 * 1024 + 1);
  EXPECT_EQ(status.code, StatusCode::Unavailable);
  EXPECT_EQ(status.message, "kernel 'relay' needs 232449 bytes of shared "
                            "memory, but Mock CUDA device (sm_90) has 232448");
  EXPECT_EQ(load(2048, 0).code, StatusCode::Unavailable);
  EXPECT_EQ(device->load("\n.target sm_100\n", {}, module).code,
            StatusCode::Unavailable);
  EXPECT_EQ(openDevice("sm_120", device).code, StatusCode::Unavailable);
  EXPECT_FALSE(module);
}

TEST_F(CudaDeviceTest, ReportsOtherErrorsAsTheyAre) {
  EXPECT_EQ(openDevice("vulkan", device).code, StatusCode::InvalidArgument);
  EXPECT_EQ(device->load("text", {}, module).code, StatusCode::DeviceError);
  EXPECT_EQ(device->load(kPtx, {{"missing", 1}}, module).code,
            StatusCode::DeviceError);
  ASSERT_EQ(load(1, 4).message, "");
  EXPECT_EQ(relay(0, {1, 65536, 1}).message,
            "cannot launch kernel 'relay': the mock driver refused "
            "(CUDA_ERROR_INVALID_VALUE)");
}

TEST_F(CudaDeviceTest, LeavesAnotherThreadsContextAlone) {
  std::thread([&] {
    ASSERT_EQ(load(1, 4).message, "");
    EXPECT_EQ(relay(0).message, "");
    const Driver *driver = nullptr;
    ASSERT_FALSE(findDriver("sm_90")->get(driver).failed());
    EXPECT_EQ(driver->exchangeContext(0), 0);
  }).join();
  EXPECT_EQ(result, 42u);
}

class HipDeviceTest : public testing::Test {
protected:
  void SetUp() override {
    ASSERT_TRUE(dlopen(MOCK_HIP, RTLD_NOW)) << dlerror();
    ASSERT_EQ(openDevice("gfx942", device).message, "");
    ASSERT_FALSE(findDriver("gfx942")->get(driver).failed());
  }

  const Driver *driver = nullptr;
  std::unique_ptr<Device> device;
  std::unique_ptr<LoadedModule> module;
};

TEST_F(HipDeviceTest, IsUnavailableForWhatItCannotRun) {
  for (const char *chip : {"gfx90a", "gfx94", "gfx1100"})
    EXPECT_EQ(openDevice(chip, device).code, StatusCode::Unavailable);
  EXPECT_EQ(device->load("text", {}, module).code, StatusCode::Unavailable);
  EXPECT_EQ(device->load("", {{"big", 64, 65537}}, module).message,
            "kernel 'big' needs 65537 bytes of shared memory, but Mock HIP "
            "device (gfx942) has 65536");
}

TEST_F(HipDeviceTest, KeepsToItsDeviceAndLeavesTheThreadsAlone) {
  DeviceAddress address = 0;
  uint32_t sent = 42, received = 0;
  ASSERT_EQ(device->allocate(4, nullptr, address).message, "");
  // Only a wait on device 0 carries this out.
  ASSERT_EQ(driver->copyToDevice(address, &sent, 4, nullptr), 0);
  EXPECT_EQ(driver->exchangeContext(3), 0);
  EXPECT_EQ(device->copyToHost(&received, address, 4, nullptr).message, "");
  EXPECT_EQ(received, sent);
  EXPECT_EQ(driver->exchangeContext(0), 3);
}

} // namespace
