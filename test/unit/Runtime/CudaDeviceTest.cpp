//===- CudaDeviceTest.cpp - The CUDA device, on the mock ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Runtime/CudaDevice.h"

#include "Runtime/CudaDriver.h"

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
    ASSERT_TRUE(dlopen(MOCK_DRIVER, RTLD_NOW)) << dlerror();
    setenv("TILE_MOCK_KERNELS", INPUTS "/relay.ll", /*replace=*/true);
    ASSERT_EQ(openCudaDevice("sm_90", device).message, "");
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
  EXPECT_EQ(openCudaDevice("sm_120", device).code, StatusCode::Unavailable);
  EXPECT_FALSE(module);
}

TEST_F(CudaDeviceTest, ReportsOtherErrorsAsTheyAre) {
  EXPECT_EQ(openCudaDevice("gfx942", device).code, StatusCode::InvalidArgument);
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
    const cuda::Driver *driver = nullptr;
    ASSERT_FALSE(cuda::getDriver(driver).failed());
    cuda::Context context = this;
    driver->cuCtxGetCurrent(&context);
    EXPECT_EQ(context, nullptr);
  }).join();
  EXPECT_EQ(result, 42u);
}

} // namespace
