//===- CudaDriver.cpp - The CUDA driver, loaded at run time ---------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Runtime/CudaDriver.h"

#include "Runtime/DriverLoading.h"

#include <bit>
#include <charconv>
#include <mutex>
#include <set>

using namespace mlir::tile::runtime;
using namespace mlir::tile::runtime::cuda;

static constexpr std::string_view kChipPrefix = "sm_";

/// 90 for "sm_90".
static int getCapability(std::string_view chip) {
  int capability = 0;
  chip.remove_prefix(kChipPrefix.size());
  std::from_chars(chip.data(), chip.data() + chip.size(), capability);
  return capability;
}

static StatusCode classify(Result result) {
  switch (result) {
  case Result::OutOfMemory:
    return StatusCode::OutOfMemory;
  case Result::NotInitialized:
  case Result::Deinitialized:
  case Result::NoBinaryForGpu:
  case Result::JitCompilerNotFound:
  case Result::UnsupportedPtxVersion:
  case Result::JitCompilationDisabled:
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

namespace {

struct Functions {
#define TILE_DECLARE(symbol, ...) Result (*symbol)(__VA_ARGS__) = nullptr;
  // NOLINTBEGIN(readability-identifier-naming)
  TILE_CUDA_FUNCTIONS(TILE_DECLARE)
  TILE_OPTIONAL_CUDA_FUNCTIONS(TILE_DECLARE)
  // NOLINTEND(readability-identifier-naming)
#undef TILE_DECLARE
};

class CudaDriver final : public Driver, Functions {
public:
  Status start() {
    DriverFile file("CUDA", "12.0", {"libcuda.so.1"});
#define TILE_BIND(symbol, ...) file.bind(symbol, #symbol);
    TILE_CUDA_FUNCTIONS(TILE_BIND)
#undef TILE_BIND
    file.bindIfPresent(cuTensorMapEncodeTiled, "cuTensorMapEncodeTiled");
    TILE_RETURN_IF_FAILED(file.getStatus());
    return check(cuInit(0), "start the CUDA driver");
  }

  Status getContext(Context &context) const override {
    Handle handle = nullptr;
    TILE_RETURN_IF_FAILED(getContextHandle(handle));
    context = reinterpret_cast<Context>(handle);
    return {};
  }

  Status getDeviceContext(int ordinal, Context &context) const override {
    Handle handle = nullptr;
    int current = 0;
    bool isThere = !cuCtxGetCurrent(&handle) && handle &&
                   !cuCtxGetDevice(&current) && current == ordinal;
    if (!isThere)
      TILE_RETURN_IF_FAILED(retainPrimaryContext(ordinal, handle));
    context = reinterpret_cast<Context>(handle);
    return {};
  }

  Status getContextId(uint64_t &id) const override {
    Handle handle = nullptr;
    TILE_RETURN_IF_FAILED(getContextHandle(handle));
    return check(cuCtxGetId(handle, &id), "use the CUDA context");
  }

  Context exchangeContext(Context context) const override {
    Handle previous = nullptr, handle = reinterpret_cast<Handle>(context);
    cuCtxGetCurrent(&previous);
    if (previous != handle)
      cuCtxSetCurrent(handle);
    return reinterpret_cast<Context>(previous);
  }

  CaptureMode exchangeCaptureMode(CaptureMode mode) const override {
    cuThreadExchangeStreamCaptureMode(&mode);
    return mode;
  }

  Status getProperties(DeviceProperties &properties) const override;

  bool canRun(std::string_view deviceChip,
              std::string_view codeChip) const override {
    return getCapability(deviceChip) >= getCapability(codeChip);
  }

  Result loadModule(const char *image, Module &module) const override {
    return cuLibraryLoadData(&module, image, nullptr, nullptr, 0, nullptr,
                             nullptr, 0);
  }

  Result unloadModule(Module module) const override {
    return cuLibraryUnload(module);
  }

  Result loadKernel(Module module, const KernelInfo &info, Function &function,
                    int &maxThreads) const override;

  Result launch(Function function, const KernelInfo &info,
                std::array<uint32_t, 3> grid, void **arguments,
                Stream stream) const override {
    return cuLaunchKernel(function, grid[0], grid[1], grid[2], info.threads, 1,
                          1, info.dynamicSharedBytes, stream, arguments,
                          nullptr);
  }

  Status encodeTensorMap(const TensorMapInfo &info,
                         TensorMap &map) const override;

  Result allocate(uint64_t bytes, Stream stream,
                  DeviceAddress &address) const override {
    return cuMemAllocAsync(&address, bytes, stream);
  }

  Result deallocate(DeviceAddress address, Stream stream) const override {
    return cuMemFreeAsync(address, stream);
  }

  Result copyToDevice(DeviceAddress target, const void *source, uint64_t bytes,
                      Stream stream) const override {
    return cuMemcpyHtoDAsync_v2(target, source, bytes, stream);
  }

  Result copyToHost(void *target, DeviceAddress source, uint64_t bytes,
                    Stream stream) const override {
    return cuMemcpyDtoHAsync_v2(target, source, bytes, stream);
  }

  Result synchronize(Stream stream) const override {
    return cuStreamSynchronize(stream);
  }

  Result synchronizeContext() const override { return cuCtxSynchronize(); }

protected:
  Status describe(Result result) const override {
    auto code = static_cast<cuda::Result>(result);
    const char *name = nullptr, *text = nullptr;
    if (cuGetErrorName(code, &name) || cuGetErrorString(code, &text))
      return {classify(code), "CUDA error " + std::to_string(result)};
    return {classify(code), std::string(text) + " (" + name + ")"};
  }

  Result isCapturing(Stream stream, bool &capturing) const override {
    CaptureStatus capture = CaptureStatus::None;
    Result result = cuStreamIsCapturing(stream, &capture);
    capturing = capture != CaptureStatus::None;
    return result;
  }

private:
  Status getContextHandle(Handle &context) const;
  Status retainPrimaryContext(int ordinal, Handle &context) const;

  /// The ids of the primary contexts that we hold, each by one reference.
  mutable std::set<uint64_t> retained;
  mutable std::mutex retaining;
};

} // namespace

Status CudaDriver::getContextHandle(Handle &context) const {
  TILE_RETURN_IF_FAILED(
      check(cuCtxGetCurrent(&context), "find the CUDA context"));
  if (context)
    return {};
  TILE_RETURN_IF_FAILED(retainPrimaryContext(0, context));
  return check(cuCtxSetCurrent(context), "open CUDA device 0");
}

Status CudaDriver::retainPrimaryContext(int ordinal, Handle &context) const {
  int device = 0;
  uint64_t id = 0;
  // This is needed each time, as the context may have been reset.
  Result result = cuDeviceGet(&device, ordinal);
  if (!result)
    result = cuDevicePrimaryCtxRetain(&context, device);
  if (!result)
    result = cuCtxGetId(context, &id);
  if (result) {
    Status status =
        check(result, "open CUDA device " + std::to_string(ordinal));
    if (status.code != StatusCode::OutOfMemory)
      status.code = StatusCode::Unavailable;
    return status;
  }
  if (std::scoped_lock lock(retaining); !retained.insert(id).second)
    cuDevicePrimaryCtxRelease_v2(device);
  return {};
}

Status CudaDriver::getProperties(DeviceProperties &properties) const {
  constexpr std::string_view kAction = "query the CUDA device";
  Handle context = nullptr;
  int device = 0, major = 0, minor = 0, sharedBytes = 0;
  char name[256] = {};
  TILE_RETURN_IF_FAILED(check(cuCtxGetCurrent(&context), kAction));
  TILE_RETURN_IF_FAILED(check(
      context ? cuCtxGetDevice(&device) : cuDeviceGet(&device, 0), kAction));
  TILE_RETURN_IF_FAILED(
      check(cuDeviceGetName(name, sizeof(name) - 1, device), kAction));
  for (auto [value, attribute] :
       {std::pair{&major, DeviceAttribute::ComputeCapabilityMajor},
        {&minor, DeviceAttribute::ComputeCapabilityMinor},
        {&sharedBytes, DeviceAttribute::MaxSharedMemoryPerBlockOptIn}})
    TILE_RETURN_IF_FAILED(
        check(cuDeviceGetAttribute(value, attribute, device), kAction));
  properties = {name,
                std::string(kChipPrefix) + std::to_string(major * 10 + minor),
                sharedBytes};
  return {};
}

Driver::Result CudaDriver::loadKernel(Module module, const KernelInfo &info,
                                      Function &function,
                                      int &maxThreads) const {
  Handle kernel = nullptr;
  Result result = cuLibraryGetKernel(&kernel, module, info.name.c_str());
  if (!result)
    result = cuKernelGetFunction(&function, kernel);
  // Only a kernel that is fully loaded can answer this.
  if (!result)
    result = cuFuncGetAttribute(
        &maxThreads, FunctionAttribute::MaxThreadsPerBlock, function);
  // The 48 KiB that need no opting in count static shared memory too, so the
  // dynamic size alone cannot tell whether this is needed.
  if (!result && info.dynamicSharedBytes)
    result =
        cuFuncSetAttribute(function, FunctionAttribute::MaxDynamicSharedBytes,
                           info.dynamicSharedBytes);
  return result;
}

Status CudaDriver::encodeTensorMap(const TensorMapInfo &info,
                                   TensorMap &map) const {
  if (!cuTensorMapEncodeTiled)
    return Driver::encodeTensorMap(info, map);
  std::array<uint32_t, TensorMapInfo::kMaxRank> box{}, steps{};
  for (uint64_t axis = 0; axis < info.rank; ++axis) {
    box[axis] = info.box[axis];
    steps[axis] = 1;
  }
  // A copy only moves bits, so the size of an element is all that matters.
  static constexpr TensorElement elements[] = {
      TensorElement::U8, TensorElement::U16, TensorElement::U32,
      TensorElement::U64};
  return check(
      cuTensorMapEncodeTiled(
          &map, elements[std::countr_zero(info.elementBytes)], info.rank,
          reinterpret_cast<void *>(info.address), info.sizes.data(),
          &info.byteStrides[1], box.data(), steps.data(),
          TensorInterleave::None,
          static_cast<TensorSwizzle>(std::bit_width(info.swizzleBytes / 32)),
          static_cast<TensorPromotion>(
              std::bit_width(info.promotionBytes / 64)),
          TensorFill::Zero),
      "describe a tensor");
}

constinit const DriverInfo cuda::kDriverInfo{
    .chipPrefix = kChipPrefix,
    .loadsAssembly = true,
    .streamType = "CUstream or cudaStream_t",
    .contextRule = "in the calling thread's CUDA context, or else device 0's "
                   "primary context",
    .get = getStarted<CudaDriver>};
