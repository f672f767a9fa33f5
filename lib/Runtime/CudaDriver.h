//===- CudaDriver.h - The CUDA driver, loaded at run time -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef TILE_LIB_RUNTIME_CUDADRIVER_H
#define TILE_LIB_RUNTIME_CUDADRIVER_H

#include "Runtime/Device.h"

#include <cstddef>

// We declare what we use, so that building needs no CUDA toolkit.
// test/Runtime/cuda-declarations.test holds these to the driver's own header.

namespace mlir::tile::runtime::cuda {

enum class Result : int {
  Success = 0,
  OutOfMemory = 2,
  NoBinaryForGpu = 209,
  JitCompilerNotFound = 221,
  UnsupportedPtxVersion = 222,
  JitCompilationDisabled = 223,
  NotSupported = 801,
};

enum class DeviceAttribute : int {
  ComputeCapabilityMajor = 75,
  ComputeCapabilityMinor = 76,
  MaxSharedMemoryPerBlockOptIn = 97,
};

enum class FunctionAttribute : int {
  MaxThreadsPerBlock = 0,
  MaxDynamicSharedBytes = 8,
};

enum class CaptureStatus : int { None = 0 };

using Context = void *;
using Library = void *;
using Kernel = void *;
using Function = void *;

/// X(symbol, parameter types...), for each function. All return a `Result`.
#define TILE_CUDA_FUNCTIONS(X)                                                 \
  X(cuInit, unsigned)                                                          \
  X(cuGetErrorName, Result, const char **)                                     \
  X(cuGetErrorString, Result, const char **)                                   \
  X(cuDeviceGet, int *, int)                                                   \
  X(cuDeviceGetName, char *, int, int)                                         \
  X(cuDeviceGetAttribute, int *, DeviceAttribute, int)                         \
  X(cuDevicePrimaryCtxRetain, Context *, int)                                  \
  X(cuCtxGetCurrent, Context *)                                                \
  X(cuCtxSetCurrent, Context)                                                  \
  X(cuCtxGetDevice, int *)                                                     \
  X(cuCtxGetId, Context, uint64_t *)                                           \
  X(cuLibraryLoadData, Library *, const void *, int *, void **, unsigned,      \
    int *, void **, unsigned)                                                  \
  X(cuLibraryUnload, Library)                                                  \
  X(cuLibraryGetKernel, Kernel *, Library, const char *)                       \
  X(cuKernelGetFunction, Function *, Kernel)                                   \
  X(cuFuncGetAttribute, int *, FunctionAttribute, Function)                    \
  X(cuFuncSetAttribute, Function, FunctionAttribute, int)                      \
  X(cuLaunchKernel, Function, unsigned, unsigned, unsigned, unsigned,          \
    unsigned, unsigned, unsigned, Stream, void **, void **)                    \
  X(cuMemAllocAsync, DeviceAddress *, size_t, Stream)                          \
  X(cuMemFreeAsync, DeviceAddress, Stream)                                     \
  X(cuMemcpyHtoDAsync_v2, DeviceAddress, const void *, size_t, Stream)         \
  X(cuMemcpyDtoHAsync_v2, void *, DeviceAddress, size_t, Stream)               \
  X(cuStreamIsCapturing, Stream, CaptureStatus *)                              \
  X(cuStreamSynchronize, Stream)

struct Driver {
#define TILE_DECLARE(symbol, ...) Result (*symbol)(__VA_ARGS__) = nullptr;
  TILE_CUDA_FUNCTIONS(TILE_DECLARE) // NOLINT(readability-identifier-naming)
#undef TILE_DECLARE

  /// A failure reads "cannot ACTION: " and then the driver's words.
  Status check(Result result, std::string_view action) const {
    return result == Result::Success ? Status() : describe(result, action);
  }

private:
  Status describe(Result result, std::string_view action) const;
};

/// Loads and initialises the driver, once in the life of the process. Every
/// failure is `Unavailable`.
Status getDriver(const Driver *&driver);

} // namespace mlir::tile::runtime::cuda

#endif // TILE_LIB_RUNTIME_CUDADRIVER_H
