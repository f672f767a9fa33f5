//===- Device.cpp - The emulator of any one target ------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Emulator/SIMT/Emulator.h"
#include "Emulator/SIMT/Engine/Launch.h"
#include "Emulator/SIMT/Image.h"
#include "Emulator/SIMT/NVVM/TensorMaps.h"
#include "llvm/Support/FormatVariadic.h"

#include <cstring>
#include <mutex>

using namespace mlir::tile;
using namespace mlir::tile::runtime;
using namespace mlir::tile::simt;
using llvm::formatv;

namespace {
/// Modules share this with their device, so either may be destroyed first.
struct DeviceState {
  Machine machine;
  TargetModel model;
  /// Streams make no difference: all work is done at once, under this lock.
  std::mutex mutex;
};

class EmulatedModule final : public LoadedModule {
public:
  EmulatedModule(std::shared_ptr<DeviceState> state,
                 std::unique_ptr<Image> image, std::vector<KernelInfo> kernels)
      : state(std::move(state)), image(std::move(image)),
        kernels(std::move(kernels)), programs(this->kernels.size()) {}

  Status launch(uint32_t kernel, std::array<uint32_t, 3> grid, void **arguments,
                Stream) override;

private:
  std::shared_ptr<DeviceState> state;
  std::unique_ptr<Image> image;
  std::vector<KernelInfo> kernels;
  /// Null until the first launch.
  std::vector<std::unique_ptr<Program>> programs;
};

class EmulatedDevice final : public Emulator {
public:
  EmulatedDevice(const TargetInfo &target, TargetModel model) {
    state->machine.target = target;
    state->model = std::move(model);
  }

  std::string getDescription() const override {
    return formatv("the {0} emulator", state->machine.target.chip);
  }
  Statistics getStatistics() const override {
    std::lock_guard lock(state->mutex);
    return state->machine.statistics;
  }
  Status synchronize(Stream) override { return {}; }

  Status load(std::string_view text, const std::vector<KernelInfo> &kernels,
              std::unique_ptr<LoadedModule> &module) override;
  Status allocate(uint64_t bytes, Stream, DeviceAddress &address) override;
  Status deallocate(DeviceAddress address, Stream) override;
  Status excludeLeadingBytes(DeviceAddress address, uint64_t bytes) override;
  Status encodeTensorMap(const TensorMapInfo &info, TensorMap &map) override;

  Status copyToDevice(DeviceAddress target, const void *source, uint64_t bytes,
                      Stream) override {
    return withBytes(target, bytes,
                     [&](char *data) { std::memcpy(data, source, bytes); });
  }
  Status copyToHost(void *target, DeviceAddress source, uint64_t bytes,
                    Stream) override {
    return withBytes(source, bytes,
                     [&](char *data) { std::memcpy(target, data, bytes); });
  }

private:
  Status withBytes(DeviceAddress address, uint64_t bytes,
                   llvm::function_ref<void(char *)> action);
  /// Returns null unless a live buffer starts at `address`.
  Buffer *findAllocation(DeviceAddress address);

  std::shared_ptr<DeviceState> state = std::make_shared<DeviceState>();
};
} // namespace

//===----------------------------------------------------------------------===//
// Kernels
//===----------------------------------------------------------------------===//

static std::optional<std::string> checkShape(const TargetInfo &target,
                                             uint32_t threads,
                                             std::array<uint32_t, 3> grid) {
  if (threads == 0 || threads > target.maxThreads)
    return formatv("a block has {0} threads, but {1} allows 1 to {2}", threads,
                   target.chip, target.maxThreads);
  for (auto [axis, extent] : llvm::enumerate(grid))
    if (int64_t limit = target.getMaxGrid(axis, threads);
        extent == 0 || extent > limit)
      return formatv("the grid has {0} blocks in {1}, but {2} allows 1 to {3}",
                     extent, "xyz"[axis], target.chip, limit);
  return std::nullopt;
}

static std::optional<std::string> checkMemory(const DeviceState &state,
                                              const Program &program) {
  const TargetInfo &target = state.machine.target;
  uint64_t staticBytes = program.staticSharedBytes;
  for (auto [what, bytes, limit] :
       {std::tuple<const char *, uint64_t, uint64_t>{
            "static shared", staticBytes, state.model.maxStaticSharedBytes},
        {"shared", staticBytes + program.dynamicSharedBytes,
         target.maxSharedBytes},
        {"private", program.objects.getPrivateBytes(),
         state.model.maxPrivateBytes}})
    if (bytes > limit)
      return formatv("it needs {0} bytes of {1} memory, but {2} allows {3}",
                     bytes, what, target.chip, limit);
  return std::nullopt;
}

Status EmulatedModule::launch(uint32_t kernel, std::array<uint32_t, 3> grid,
                              void **arguments, Stream) {
  std::lock_guard lock(state->mutex);
  if (kernel >= kernels.size())
    return {
        StatusCode::InvalidArgument,
        formatv("there is no kernel {0} among {1}", kernel, kernels.size())};
  const KernelInfo &info = kernels[kernel];
  auto refuse = [&](const std::string &reason) {
    return Status{
        StatusCode::DeviceError,
        formatv("cannot launch kernel '{0}': {1}", info.name, reason)};
  };
  if (auto reason = checkShape(state->machine.target, info.threads, grid))
    return refuse(*reason);

  if (!programs[kernel]) {
    if (auto reason = state->model.checkKernel(*image->findKernel(info.name),
                                               info.threads))
      return refuse(*reason);
    auto program = image->compile(info, state->model);
    if (!program)
      return {StatusCode::DeviceError, toString(program.takeError())};
    programs[kernel] = std::move(*program);
  }
  if (auto reason = checkMemory(*state, *programs[kernel]))
    return refuse(*reason);
  return Launch(state->machine, *programs[kernel], grid, arguments).run();
}

Status EmulatedDevice::load(std::string_view text,
                            const std::vector<KernelInfo> &kernels,
                            std::unique_ptr<LoadedModule> &module) {
  llvm::Expected<std::unique_ptr<Image>> image = Image::parse(text);
  if (!image)
    return {StatusCode::InvalidArgument, toString(image.takeError())};
  for (const KernelInfo &kernel : kernels)
    if (!(*image)->findKernel(kernel.name))
      return {StatusCode::InvalidArgument,
              formatv("the image defines no kernel '{0}'", kernel.name)};
  module = std::make_unique<EmulatedModule>(state, std::move(*image), kernels);
  return {};
}

//===----------------------------------------------------------------------===//
// Memory
//===----------------------------------------------------------------------===//

Buffer *EmulatedDevice::findAllocation(DeviceAddress address) {
  Buffer *buffer = state->machine.memory.find(address);
  return buffer && !buffer->freed && buffer->address == address ? buffer
                                                                : nullptr;
}

Status EmulatedDevice::allocate(uint64_t bytes, Stream,
                                DeviceAddress &address) {
  std::lock_guard lock(state->mutex);
  std::optional<uint64_t> start = state->machine.memory.allocate(bytes);
  if (!start)
    return {StatusCode::OutOfMemory,
            formatv("cannot allocate {0} bytes of emulated memory", bytes)};
  address = *start;
  return {};
}

Status EmulatedDevice::deallocate(DeviceAddress address, Stream) {
  std::lock_guard lock(state->mutex);
  Buffer *buffer = findAllocation(address);
  if (!buffer)
    return {StatusCode::InvalidArgument,
            formatv("no allocation starts at {0:x}", address)};
  state->machine.memory.free(*buffer);
  return {};
}

Status EmulatedDevice::excludeLeadingBytes(DeviceAddress address,
                                           uint64_t bytes) {
  std::lock_guard lock(state->mutex);
  Buffer *buffer = findAllocation(address);
  if (!buffer || bytes > buffer->bytes)
    return {StatusCode::InvalidArgument,
            formatv("no allocation of at least {0} bytes starts at {1:x}",
                    bytes, address)};
  buffer->excludedBytes = bytes;
  return {};
}

Status EmulatedDevice::encodeTensorMap(const TensorMapInfo &info,
                                       TensorMap &map) {
  if (!state->model.hasTensorMaps)
    return Device::encodeTensorMap(info, map);
  if (std::optional<std::string> reason = nvvm::checkTensorMap(info))
    return {StatusCode::DeviceError, "cannot describe a tensor: " + *reason};
  map = nvvm::encodeTensorMap(info);
  return {};
}

Status EmulatedDevice::withBytes(DeviceAddress address, uint64_t bytes,
                                 llvm::function_ref<void(char *)> action) {
  if (bytes == 0)
    return {};
  std::lock_guard lock(state->mutex);
  Buffer *buffer = state->machine.memory.find(address);
  uint64_t offset = buffer ? address - buffer->address : 0;
  if (!buffer || buffer->freed || offset > buffer->bytes ||
      bytes > buffer->bytes - offset)
    return {StatusCode::InvalidArgument,
            formatv("no allocation holds {0} bytes at {1:x}", bytes, address)};
  action(buffer->getData() + offset);
  return {};
}

static TargetModel getModel(const TargetInfo &target) {
  switch (target.architecture) {
  case Architecture::NVPTX:
    return getNVVMModel(target);
  case Architecture::AMDGCN:
    return getAMDGPUModel(target);
  case Architecture::AIR:
    return getAIRModel(target);
  case Architecture::SPIRV:
  case Architecture::IPU:
    break;
  }
  llvm_unreachable("unknown architecture");
}

std::unique_ptr<Emulator> simt::createEmulator(const TargetInfo &target) {
  return std::make_unique<EmulatedDevice>(target, getModel(target));
}
