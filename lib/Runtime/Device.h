//===- Device.h - What the runtime asks of a device -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef TILE_LIB_RUNTIME_DEVICE_H
#define TILE_LIB_RUNTIME_DEVICE_H

#include "Runtime/PrintLog.h"
#include "Runtime/TensorMap.h"

#include <array>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace mlir::tile::runtime {

/// The values are part of the C ABI.
enum class StatusCode : int32_t {
  Ok = 0,
  /// A `cf.assert` or the check of a view failed, on the host or the device.
  AssertionFailed = 1,
  InvalidArgument = 2,
  /// No driver, or no device that can run the code.
  Unavailable = 3,
  OutOfMemory = 4,
  /// The driver reported an error, or the emulator made a finding.
  DeviceError = 5,
};

struct [[nodiscard]] Status {
  StatusCode code = StatusCode::Ok;
  std::string message;

  bool failed() const { return code != StatusCode::Ok; }
};

#define TILE_RETURN_IF_FAILED(expression)                                      \
  do {                                                                         \
    if (::mlir::tile::runtime::Status failure = (expression);                  \
        failure.failed())                                                      \
      return failure;                                                          \
  } while (false)

/// The driver's own stream handle; null is the default stream.
using Stream = void *;
using DeviceAddress = uint64_t;

struct KernelInfo {
  std::string name;
  uint32_t threads = 0;
  uint32_t dynamicSharedBytes = 0;
  /// The shared memory that the kernel's code declares.
  uint32_t staticSharedBytes = 0;
  uint32_t numParameters = 0;
  /// The size that the code was compiled for.
  uint32_t subgroupSize = 0;
  /// If a workgroup runs several programs, the threads of each; else zero.
  uint32_t programThreads = 0;
};

/// Device code that is ready to launch.
class LoadedModule {
public:
  virtual ~LoadedModule() = default;

  /// Enqueues the `kernel`th kernel. `arguments` holds a pointer to the value
  /// of each of its parameters. `grid` is positive and within the limits of
  /// the target.
  virtual Status launch(uint32_t kernel, std::array<uint32_t, 3> grid,
                        void **arguments, Stream stream) = 0;
};

/// A driver or an emulator.
class Device {
public:
  virtual ~Device() = default;

  /// Says what runs the code, in words fit for a report.
  virtual std::string getDescription() const = 0;

  /// The words that the code for this device expects the log of prints to hold.
  virtual int64_t getPrintLogCapacity() const { return kPrintLogCapacity; }

  /// `image` is PTX or a cubin for CUDA, a code object for HIP, SPIR-V for
  /// Vulkan, and LLVM IR (text or bitcode) for the emulator.
  virtual Status load(std::string_view image,
                      const std::vector<KernelInfo> &kernels,
                      std::unique_ptr<LoadedModule> &module) = 0;

  /// Stream-ordered, and aligned to 256 bytes.
  virtual Status allocate(uint64_t bytes, Stream stream,
                          DeviceAddress &address) = 0;
  virtual Status deallocate(DeviceAddress address, Stream stream) = 0;

  /// Tells a device that checks accesses that the first `bytes` bytes of the
  /// allocation at `address` are out of bounds.
  virtual Status excludeLeadingBytes(DeviceAddress address, uint64_t bytes) {
    return {};
  }

  /// Copies follow earlier work on `stream`, and are complete on return.
  virtual Status copyToDevice(DeviceAddress target, const void *source,
                              uint64_t bytes, Stream stream) = 0;
  virtual Status copyToHost(void *target, DeviceAddress source, uint64_t bytes,
                            Stream stream) = 0;

  /// Works on the host alone, and allocates nothing.
  virtual Status encodeTensorMap(const TensorMapInfo &info, TensorMap &map) {
    return {StatusCode::Unavailable, getDescription() + " has no tensor maps"};
  }

  /// Starts enqueued work that the device holds back to batch it.
  virtual Status flush(Stream stream) { return {}; }

  virtual Status synchronize(Stream stream) = 0;
};

} // namespace mlir::tile::runtime

#endif // TILE_LIB_RUNTIME_DEVICE_H
