//===- DriverDevice.cpp - A GPU, through its driver -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Runtime/Driver.h"

using namespace mlir::tile::runtime;

namespace {

/// A `ContextScope` in which calls leave the captures of other streams alone.
/// No graph needs to repeat what we do outside its own stream.
class RelaxedScope {
public:
  RelaxedScope(const Driver &driver, Driver::Context context)
      : driver(driver), scope(driver, context),
        previous(driver.exchangeCaptureMode(Driver::CaptureMode::Relaxed)) {}
  ~RelaxedScope() { driver.exchangeCaptureMode(previous); }

private:
  const Driver &driver;
  ContextScope scope;
  Driver::CaptureMode previous;
};

class DriverModule final : public LoadedModule {
public:
  DriverModule(const Driver &driver, Driver::Context context,
               std::string_view image)
      : driver(driver), context(context), image(image) {}
  ~DriverModule() override {
    RelaxedScope scope(driver, context);
    if (module)
      driver.unloadModule(module);
  }

  /// These work in the current context.
  Driver::Result loadImage();
  Status loadKernel(const KernelInfo &info);

  Status launch(uint32_t kernel, std::array<uint32_t, 3> grid, void **arguments,
                Stream stream) override {
    const auto &[function, info] = kernels[kernel];
    ContextScope scope(driver, context);
    if (auto result = driver.launch(function, info, grid, arguments, stream))
      return driver.check(result, "launch kernel '" + info.name + "'");
    return {};
  }

private:
  const Driver &driver;
  Driver::Context context;
  /// A driver wants text terminated and machine code aligned, and may go on
  /// reading either while the module is loaded.
  std::string image;
  Driver::Module module = nullptr;
  std::vector<std::pair<Driver::Function, KernelInfo>> kernels;
};

class DriverDevice final : public Device {
public:
  DriverDevice(const Driver &driver, Driver::Context context,
               DeviceProperties properties)
      : driver(driver), context(context), properties(std::move(properties)) {}

  std::string getDescription() const override {
    return properties.getDescription();
  }

  Status load(std::string_view image, const std::vector<KernelInfo> &kernels,
              std::unique_ptr<LoadedModule> &module) override;

  Status allocate(uint64_t bytes, Stream stream,
                  DeviceAddress &address) override {
    RelaxedScope scope(driver, context);
    // Drivers give no address for nothing.
    if (auto result = driver.allocate(bytes ? bytes : 1, stream, address))
      return driver.check(result,
                          "allocate " + std::to_string(bytes) + " bytes");
    return {};
  }

  Status deallocate(DeviceAddress address, Stream stream) override {
    RelaxedScope scope(driver, context);
    return driver.check(driver.deallocate(address, stream), "free memory");
  }

  Status copyToDevice(DeviceAddress target, const void *source, uint64_t bytes,
                      Stream stream) override {
    return waitAfter(stream, "copy to the device", [&] {
      return driver.copyToDevice(target, source, bytes, stream);
    });
  }

  Status copyToHost(void *target, DeviceAddress source, uint64_t bytes,
                    Stream stream) override {
    return waitAfter(stream, "copy from the device", [&] {
      return driver.copyToHost(target, source, bytes, stream);
    });
  }

  Status encodeTensorMap(const TensorMapInfo &info, TensorMap &map) override {
    ContextScope scope(driver, context);
    return driver.encodeTensorMap(info, map);
  }

  Status synchronize(Stream stream) override {
    return waitAfter(stream, "wait for the device", [] { return 0; });
  }

private:
  template <typename Enqueue>
  Status waitAfter(Stream stream, std::string_view action, Enqueue enqueue) {
    RelaxedScope scope(driver, context);
    TILE_RETURN_IF_FAILED(driver.refuseCapture(stream, action));
    TILE_RETURN_IF_FAILED(driver.check(enqueue(), action));
    return driver.check(driver.synchronize(stream), action);
  }

  const Driver &driver;
  Driver::Context context;
  DeviceProperties properties;
};

} // namespace

Driver::Result DriverModule::loadImage() {
  Driver::Module loaded = nullptr;
  Driver::Result result = driver.loadModule(image.c_str(), loaded);
  if (!result)
    module = loaded;
  return result;
}

Status DriverModule::loadKernel(const KernelInfo &info) {
  Driver::Function function = nullptr;
  int maxThreads = 0;
  TILE_RETURN_IF_FAILED(
      driver.check(driver.loadKernel(module, info, function, maxThreads),
                   "load kernel '" + info.name + "'"));
  if (int64_t{info.threads} > maxThreads)
    return {StatusCode::Unavailable,
            "kernel '" + info.name + "' has " + std::to_string(info.threads) +
                " threads, but the device can run it with only " +
                std::to_string(maxThreads)};
  kernels.emplace_back(function, info);
  return {};
}

Status DriverDevice::load(std::string_view image,
                          const std::vector<KernelInfo> &kernels,
                          std::unique_ptr<LoadedModule> &module) {
  for (const KernelInfo &info : kernels)
    if (int64_t{info.dynamicSharedBytes} > properties.maxSharedBytes)
      return {StatusCode::Unavailable,
              "kernel '" + info.name + "' needs " +
                  std::to_string(info.dynamicSharedBytes) +
                  " bytes of shared memory, but " + getDescription() + " has " +
                  std::to_string(properties.maxSharedBytes)};

  RelaxedScope scope(driver, context);
  auto loaded = std::make_unique<DriverModule>(driver, context, image);
  TILE_RETURN_IF_FAILED(driver.check(
      loaded->loadImage(), "load the kernels on " + getDescription()));
  for (const KernelInfo &info : kernels)
    TILE_RETURN_IF_FAILED(loaded->loadKernel(info));
  module = std::move(loaded);
  return {};
}

Status mlir::tile::runtime::openDevice(const Driver &driver,
                                       std::unique_ptr<Device> &device) {
  Driver::Context context = 0;
  DeviceProperties properties;
  TILE_RETURN_IF_FAILED(driver.getContext(context));
  TILE_RETURN_IF_FAILED(driver.getProperties(properties));
  device =
      std::make_unique<DriverDevice>(driver, context, std::move(properties));
  return {};
}

Status mlir::tile::runtime::openDevice(std::string_view chip,
                                       std::unique_ptr<Device> &device) {
  const Driver *driver = nullptr;
  Driver::Context context = 0;
  DeviceProperties properties;
  TILE_RETURN_IF_FAILED(findDevice(chip, properties));
  TILE_RETURN_IF_FAILED(findDriver(chip)->get(driver));
  TILE_RETURN_IF_FAILED(driver->getContext(context));
  device =
      std::make_unique<DriverDevice>(*driver, context, std::move(properties));
  return {};
}
