//===- IdleDriver.cpp - A driver that takes no time -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

// A libcuda.so.1 that claims an sm_90 and runs nothing, so that the time of a
// call is all the caller's. Defaults.cpp has the functions that tell nothing.

#include "Runtime/CudaDriver.h"

#include <array>

using namespace mlir::tile::runtime;
using namespace mlir::tile::runtime::cuda;

namespace {
/// The start of DLPack's tensor, and its table of functions.
struct Tensor {
  void *data;
  int32_t deviceType;
};
struct ExchangeAPI {
  std::array<void *, 5> others;
  int (*describe)(void *object, Tensor *tensor);
  int (*getCurrentStream)(int32_t deviceType, int32_t ordinal, void **stream);
};
} // namespace

static uint64_t launches;
static ExchangeAPI original, relabelled;

template <typename T>
static Result give(T *place, std::type_identity_t<T> value) {
  *place = value;
  return Success;
}

// NOLINTBEGIN(readability-identifier-naming)
extern "C" {

uint64_t getLaunches() { return launches; }

/// A table that does the work of `api`, and then says that the tensor is on the
/// device. PyTorch itself makes no such tensor without a real driver.
const ExchangeAPI *relabel(const ExchangeAPI *api) {
  original = relabelled = *api;
  relabelled.describe = [](void *object, Tensor *tensor) {
    constexpr int32_t kCuda = 2;
    int result = original.describe(object, tensor);
    tensor->deviceType = kCuda;
    return result;
  };
  relabelled.getCurrentStream = [](int32_t, int32_t, void **stream) -> int {
    return give(stream, nullptr);
  };
  return &relabelled;
}

Result cuCtxGetCurrent(Handle *context) { return give(context, &launches); }

Result cuDeviceGetAttribute(int *value, DeviceAttribute attribute, int) {
  if (attribute == DeviceAttribute::MaxSharedMemoryPerBlockOptIn)
    return give(value, 227 * 1024);
  return give(value,
              attribute == DeviceAttribute::ComputeCapabilityMajor ? 9 : 0);
}

Result cuFuncGetAttribute(int *maxThreads, FunctionAttribute, Handle) {
  return give(maxThreads, 1024);
}

Result cuMemAllocAsync(DeviceAddress *address, size_t, Stream) {
  static DeviceAddress next = 0;
  return give(address, next += DeviceAddress{1} << 32);
}

Result cuLaunchKernel(Handle, unsigned, unsigned, unsigned, unsigned, unsigned,
                      unsigned, unsigned, Stream, void **, void **) {
  ++launches;
  return Success;
}

} // extern "C"
// NOLINTEND(readability-identifier-naming)
