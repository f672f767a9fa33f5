//===- CudaDevice.cpp - An NVIDIA GPU, through its driver -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Runtime/CudaDevice.h"

#include "Runtime/CudaDriver.h"

#include <charconv>

using namespace mlir::tile::runtime;
using namespace mlir::tile::runtime::cuda;

namespace {

/// Makes a context current for as long as it lives. Should that fail, so does
/// the call that needed it.
class ContextScope {
public:
  ContextScope(const Driver &driver, Context context) : driver(driver) {
    driver.cuCtxGetCurrent(&previous);
    switched = previous != context;
    if (switched)
      driver.cuCtxSetCurrent(context);
  }
  ContextScope(const ContextScope &) = delete;
  ~ContextScope() {
    if (switched)
      driver.cuCtxSetCurrent(previous);
  }

private:
  const Driver &driver;
  Context previous = nullptr;
  bool switched;
};

class CudaModule final : public LoadedModule {
public:
  CudaModule(const Driver &driver, Context context, Library library)
      : driver(driver), context(context), library(library) {}
  ~CudaModule() override { driver.cuLibraryUnload(library); }

  /// Loads a kernel into the current context. The driver would otherwise wait
  /// for the first launch, which may be in a graph capture.
  Status loadKernel(const KernelInfo &info);

  Status launch(uint32_t kernel, std::array<uint32_t, 3> grid, void **arguments,
                Stream stream) override {
    const auto &[function, info] = kernels[kernel];
    ContextScope scope(driver, context);
    Result result = driver.cuLaunchKernel(
        function, grid[0], grid[1], grid[2], info.threads, 1, 1,
        info.dynamicSharedBytes, stream, arguments, nullptr);
    if (result == Result::Success)
      return {};
    return driver.check(result, "launch kernel '" + info.name + "'");
  }

private:
  const Driver &driver;
  Context context;
  Library library;
  std::vector<std::pair<Function, KernelInfo>> kernels;
};

struct DeviceProperties {
  std::string name;
  /// 90 for sm_90.
  int capability = 0;
  int maxSharedBytes = 0;
};

class CudaDevice final : public Device {
public:
  CudaDevice(const Driver &driver, Context context, DeviceProperties properties)
      : driver(driver), context(context), properties(std::move(properties)) {}

  std::string getDescription() const override {
    return properties.name + " (sm_" + std::to_string(properties.capability) +
           ")";
  }

  Status load(std::string_view image, const std::vector<KernelInfo> &kernels,
              std::unique_ptr<LoadedModule> &module) override;

  Status allocate(uint64_t bytes, Stream stream,
                  DeviceAddress &address) override {
    ContextScope scope(driver, context);
    // The driver refuses to allocate nothing.
    Result result = driver.cuMemAllocAsync(&address, bytes ? bytes : 1, stream);
    if (result == Result::Success)
      return {};
    return driver.check(result, "allocate " + std::to_string(bytes) + " bytes");
  }

  Status deallocate(DeviceAddress address, Stream stream) override {
    ContextScope scope(driver, context);
    return driver.check(driver.cuMemFreeAsync(address, stream), "free memory");
  }

  Status copyToDevice(DeviceAddress target, const void *source, uint64_t bytes,
                      Stream stream) override {
    return waitAfter(stream, "copy to the device", [&] {
      return driver.cuMemcpyHtoDAsync_v2(target, source, bytes, stream);
    });
  }

  Status copyToHost(void *target, DeviceAddress source, uint64_t bytes,
                    Stream stream) override {
    return waitAfter(stream, "copy from the device", [&] {
      return driver.cuMemcpyDtoHAsync_v2(target, source, bytes, stream);
    });
  }

  Status synchronize(Stream stream) override {
    return waitAfter(stream, "wait for the device",
                     [] { return Result::Success; });
  }

private:
  template <typename Enqueue>
  Status waitAfter(Stream stream, std::string_view action, Enqueue enqueue) {
    ContextScope scope(driver, context);
    TILE_RETURN_IF_FAILED(refuseCudaCapture(stream, action));
    TILE_RETURN_IF_FAILED(driver.check(enqueue(), action));
    return driver.check(driver.cuStreamSynchronize(stream), action);
  }

  const Driver &driver;
  Context context;
  DeviceProperties properties;
};

} // namespace

Status CudaModule::loadKernel(const KernelInfo &info) {
  auto check = [&](Result result) {
    return driver.check(result, "load kernel '" + info.name + "'");
  };
  Kernel kernel = nullptr;
  Function function = nullptr;
  int maxThreads = 0;
  TILE_RETURN_IF_FAILED(
      check(driver.cuLibraryGetKernel(&kernel, library, info.name.c_str())));
  TILE_RETURN_IF_FAILED(check(driver.cuKernelGetFunction(&function, kernel)));
  // Only a kernel that is fully loaded can answer this.
  TILE_RETURN_IF_FAILED(check(driver.cuFuncGetAttribute(
      &maxThreads, FunctionAttribute::MaxThreadsPerBlock, function)));
  if (int64_t{info.threads} > maxThreads)
    return {StatusCode::Unavailable,
            "kernel '" + info.name + "' has " + std::to_string(info.threads) +
                " threads, but the device can run it with only " +
                std::to_string(maxThreads)};
  // The 48 KiB that need no opting in count static shared memory too, so the
  // dynamic size alone cannot tell whether this is needed.
  if (info.dynamicSharedBytes)
    TILE_RETURN_IF_FAILED(check(driver.cuFuncSetAttribute(
        function, FunctionAttribute::MaxDynamicSharedBytes,
        info.dynamicSharedBytes)));
  kernels.emplace_back(function, info);
  return {};
}

Status CudaDevice::load(std::string_view image,
                        const std::vector<KernelInfo> &kernels,
                        std::unique_ptr<LoadedModule> &module) {
  for (const KernelInfo &info : kernels)
    if (int64_t{info.dynamicSharedBytes} > properties.maxSharedBytes)
      return {StatusCode::Unavailable,
              "kernel '" + info.name + "' needs " +
                  std::to_string(info.dynamicSharedBytes) +
                  " bytes of shared memory, but " + getDescription() + " has " +
                  std::to_string(properties.maxSharedBytes)};

  ContextScope scope(driver, context);
  // The driver wants PTX terminated and a cubin aligned; it keeps neither.
  std::string copy(image);
  Library library = nullptr;
  TILE_RETURN_IF_FAILED(
      driver.check(driver.cuLibraryLoadData(&library, copy.c_str(), nullptr,
                                            nullptr, 0, nullptr, nullptr, 0),
                   "load the kernels on " + getDescription()));
  auto loaded = std::make_unique<CudaModule>(driver, context, library);
  for (const KernelInfo &info : kernels)
    TILE_RETURN_IF_FAILED(loaded->loadKernel(info));
  module = std::move(loaded);
  return {};
}

static Status getContext(const Driver &driver, Context &context) {
  TILE_RETURN_IF_FAILED(
      driver.check(driver.cuCtxGetCurrent(&context), "find the CUDA context"));
  if (context)
    return {};

  int ordinal = 0;
  Result result = driver.cuDeviceGet(&ordinal, 0);
  if (result == Result::Success)
    result = driver.cuDevicePrimaryCtxRetain(&context, ordinal);
  if (result == Result::Success)
    result = driver.cuCtxSetCurrent(context);
  Status status = driver.check(result, "open CUDA device 0");
  if (status.failed())
    status.code = StatusCode::Unavailable;
  return status;
}

static Status getProperties(const Driver &driver,
                            DeviceProperties &properties) {
  auto check = [&](Result result) {
    return driver.check(result, "query the CUDA device");
  };
  int ordinal = 0, major = 0, minor = 0;
  char name[256] = {};
  TILE_RETURN_IF_FAILED(check(driver.cuCtxGetDevice(&ordinal)));
  TILE_RETURN_IF_FAILED(
      check(driver.cuDeviceGetName(name, sizeof(name) - 1, ordinal)));
  for (auto [value, attribute] :
       {std::pair{&major, DeviceAttribute::ComputeCapabilityMajor},
        {&minor, DeviceAttribute::ComputeCapabilityMinor},
        {&properties.maxSharedBytes,
         DeviceAttribute::MaxSharedMemoryPerBlockOptIn}})
    TILE_RETURN_IF_FAILED(
        check(driver.cuDeviceGetAttribute(value, attribute, ordinal)));
  properties.name = name;
  properties.capability = major * 10 + minor;
  return {};
}

Status mlir::tile::runtime::openCudaDevice(std::string_view chip,
                                           std::unique_ptr<Device> &device) {
  int needed = 0;
  if (chip.starts_with("sm_"))
    std::from_chars(chip.data() + 3, chip.data() + chip.size(), needed);
  if (!needed)
    return {StatusCode::InvalidArgument,
            "'" + std::string(chip) + "' is not an NVIDIA chip"};

  const Driver *driver = nullptr;
  Context context = nullptr;
  DeviceProperties properties;
  TILE_RETURN_IF_FAILED(getDriver(driver));
  TILE_RETURN_IF_FAILED(getContext(*driver, context));
  TILE_RETURN_IF_FAILED(getProperties(*driver, properties));
  auto opened = std::make_unique<CudaDevice>(*driver, context, properties);
  if (properties.capability < needed)
    return {StatusCode::Unavailable, opened->getDescription() +
                                         " cannot run code for " +
                                         std::string(chip)};
  device = std::move(opened);
  return {};
}

Status mlir::tile::runtime::getCudaContextId(uint64_t &id) {
  const Driver *driver = nullptr;
  Context context = nullptr;
  TILE_RETURN_IF_FAILED(getDriver(driver));
  TILE_RETURN_IF_FAILED(getContext(*driver, context));
  return driver->check(driver->cuCtxGetId(context, &id),
                       "use the CUDA context");
}

Status mlir::tile::runtime::refuseCudaCapture(Stream stream,
                                              std::string_view action) {
  const Driver *driver = nullptr;
  CaptureStatus capture = CaptureStatus::None;
  TILE_RETURN_IF_FAILED(getDriver(driver));
  TILE_RETURN_IF_FAILED(
      driver->check(driver->cuStreamIsCapturing(stream, &capture), action));
  if (capture == CaptureStatus::None)
    return {};
  return {StatusCode::InvalidArgument,
          "cannot " + std::string(action) +
              " while the stream is being captured"};
}
