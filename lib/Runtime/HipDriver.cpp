//===- HipDriver.cpp - The HIP driver, loaded at run time -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Runtime/HipDriver.h"

#include "Runtime/DriverLoading.h"

using namespace mlir::tile::runtime;
using namespace mlir::tile::runtime::hip;

static StatusCode classify(Result result) {
  switch (result) {
  case Result::OutOfMemory:
    return StatusCode::OutOfMemory;
  case Result::InvalidDevice:
  // HIP has no one code for a code object that is too new for it.
  case Result::InvalidImage:
  case Result::NoBinaryForGpu:
  case Result::InvalidKernelFile:
  case Result::SharedObjectInitFailed:
  case Result::NotSupported:
    return StatusCode::Unavailable;
  case Result::CaptureUnsupported:
  case Result::CaptureInvalidated:
  case Result::CaptureImplicit:
    return StatusCode::InvalidArgument;
  default:
    return StatusCode::DeviceError;
  }
}

static void *asPointer(DeviceAddress address) {
  return reinterpret_cast<void *>(address);
}

namespace {

struct Functions {
#define TILE_DECLARE(symbol, Type, ...) Type (*symbol)(__VA_ARGS__) = nullptr;
  TILE_HIP_FUNCTIONS(TILE_DECLARE) // NOLINT(readability-identifier-naming)
#undef TILE_DECLARE
};

/// A context is a device's ordinal.
class HipDriver final : public Driver, Functions {
public:
  Status start() {
    DriverFile file("HIP", "6.0", {"libamdhip64.so.7", "libamdhip64.so.6"});
#define TILE_BIND(symbol, ...) file.bind(symbol, #symbol);
    TILE_HIP_FUNCTIONS(TILE_BIND)
#undef TILE_BIND
    TILE_RETURN_IF_FAILED(file.getStatus());
    return check(hipInit(0), "start the HIP driver");
  }

  Status getContext(Context &context) const override {
    int ordinal = 0;
    Status status = check(hipGetDevice(&ordinal), "find the HIP device");
    if (status.failed())
      status.code = StatusCode::Unavailable;
    context = ordinal;
    return status;
  }

  Status getDeviceContext(int ordinal, Context &context) const override {
    Context current = 0;
    TILE_RETURN_IF_FAILED(getContext(current));
    context = ordinal;
    if (current == ordinal)
      return {};
    // `exchangeContext` would stay on the wrong device if this one is absent.
    Status status = check(hipSetDevice(ordinal),
                          "open HIP device " + std::to_string(ordinal));
    hipSetDevice(current);
    return status;
  }

  Status getContextId(uint64_t &id) const override {
    Context context = 0;
    Status status = getContext(context);
    id = context;
    return status;
  }

  Context exchangeContext(Context context) const override {
    int previous = 0;
    hipGetDevice(&previous);
    if (previous != context)
      hipSetDevice(context);
    return previous;
  }

  CaptureMode exchangeCaptureMode(CaptureMode mode) const override {
    hipThreadExchangeStreamCaptureMode(&mode);
    return mode;
  }

  Status getProperties(DeviceProperties &properties) const override {
    Context ordinal = 0;
    Properties all{};
    TILE_RETURN_IF_FAILED(getContext(ordinal));
    TILE_RETURN_IF_FAILED(check(hipGetDevicePropertiesR0600(&all, ordinal),
                                "query the HIP device"));
    std::string architecture = all.architecture;
    properties = {all.name, architecture.substr(0, architecture.find(':')),
                  static_cast<int64_t>(all.maxSharedBytes)};
    return {};
  }

  /// Our code suits any setting of a chip's features, but no other chip.
  bool canRun(std::string_view deviceChip,
              std::string_view codeChip) const override {
    return deviceChip == codeChip;
  }

  Result loadModule(const char *image, Module &module) const override {
    return hipModuleLoadData(&module, image);
  }

  Result unloadModule(Module module) const override {
    return hipModuleUnload(module);
  }

  Result loadKernel(Module module, const KernelInfo &info, Function &function,
                    int &maxThreads) const override {
    if (Result result =
            hipModuleGetFunction(&function, module, info.name.c_str()))
      return result;
    return hipFuncGetAttribute(&maxThreads,
                               FunctionAttribute::MaxThreadsPerBlock, function);
  }

  Result launch(Function function, const KernelInfo &info,
                std::array<uint32_t, 3> grid, void **arguments,
                Stream stream) const override {
    return hipModuleLaunchKernel(function, grid[0], grid[1], grid[2],
                                 info.threads, 1, 1, info.dynamicSharedBytes,
                                 stream, arguments, nullptr);
  }

  Result allocate(uint64_t bytes, Stream stream,
                  DeviceAddress &address) const override {
    void *pointer = nullptr;
    Result result = hipMallocAsync(&pointer, bytes, stream);
    address = reinterpret_cast<DeviceAddress>(pointer);
    return result;
  }

  Result deallocate(DeviceAddress address, Stream stream) const override {
    return hipFreeAsync(asPointer(address), stream);
  }

  Result copyToDevice(DeviceAddress target, const void *source, uint64_t bytes,
                      Stream stream) const override {
    return hipMemcpyHtoDAsync(asPointer(target), source, bytes, stream);
  }

  Result copyToHost(void *target, DeviceAddress source, uint64_t bytes,
                    Stream stream) const override {
    return hipMemcpyDtoHAsync(target, asPointer(source), bytes, stream);
  }

  Result synchronize(Stream stream) const override {
    return hipStreamSynchronize(stream);
  }

  Result synchronizeContext() const override { return hipDeviceSynchronize(); }

protected:
  Status describe(Result result) const override {
    // HIP keeps the error for the thread, where the application's next check of
    // a launch would take it for its own.
    hipGetLastError();
    auto code = static_cast<hip::Result>(result);
    return {classify(code), std::string(hipGetErrorString(code)) + " (" +
                                hipGetErrorName(code) + ")"};
  }

  Result isCapturing(Stream stream, bool &capturing) const override {
    CaptureStatus capture = CaptureStatus::None;
    Result result = hipStreamIsCapturing(stream, &capture);
    capturing = capture != CaptureStatus::None;
    return result;
  }
};

} // namespace

constinit const DriverInfo hip::kDriverInfo{
    .chipPrefix = "gfx",
    .loadsAssembly = false,
    .streamType = "hipStream_t",
    .contextRule = "on the calling thread's current HIP device",
    .get = getStarted<HipDriver>};
