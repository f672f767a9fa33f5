//===- CudaDriver.h - The CUDA driver, loaded at run time -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef TILE_LIB_RUNTIME_CUDADRIVER_H
#define TILE_LIB_RUNTIME_CUDADRIVER_H

#include "Runtime/Driver.h"

#include <cstddef>

// We declare what we use, so that building needs no CUDA toolkit.
// test/Runtime/declarations.test holds these to the driver's own header.

namespace mlir::tile::runtime::cuda {

enum Result : int {
  Success = 0,
  OutOfMemory = 2,
  NotInitialized = 3,
  Deinitialized = 4,
  NoBinaryForGpu = 209,
  JitCompilerNotFound = 221,
  UnsupportedPtxVersion = 222,
  JitCompilationDisabled = 223,
  NotSupported = 801,
  CaptureUnsupported = 900,
  CaptureInvalidated = 901,
  CaptureImplicit = 906,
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

enum class TensorElement : int { U8 = 0, U16 = 1, U32 = 2, U64 = 4 };
enum class TensorInterleave : int { None = 0 };
enum class TensorSwizzle : int { None = 0, Bytes32, Bytes64, Bytes128 };
enum class TensorPromotion : int { None = 0, Bytes64, Bytes128, Bytes256 };
enum class TensorFill : int { Zero = 0 };

/// A context, a library, a kernel or a function.
using Handle = void *;

/// X(symbol, parameter types...), for each function. All return a `Result`.
#define TILE_CUDA_FUNCTIONS(X)                                                 \
  X(cuInit, unsigned)                                                          \
  X(cuGetErrorName, Result, const char **)                                     \
  X(cuGetErrorString, Result, const char **)                                   \
  X(cuDeviceGet, int *, int)                                                   \
  X(cuDeviceGetName, char *, int, int)                                         \
  X(cuDeviceGetAttribute, int *, DeviceAttribute, int)                         \
  X(cuDevicePrimaryCtxRelease_v2, int)                                         \
  X(cuDevicePrimaryCtxRetain, Handle *, int)                                   \
  X(cuCtxGetCurrent, Handle *)                                                 \
  X(cuCtxSetCurrent, Handle)                                                   \
  X(cuCtxGetDevice, int *)                                                     \
  X(cuCtxGetId, Handle, uint64_t *)                                            \
  X(cuCtxSynchronize)                                                          \
  X(cuLibraryLoadData, Handle *, const void *, int *, void **, unsigned,       \
    int *, void **, unsigned)                                                  \
  X(cuLibraryUnload, Handle)                                                   \
  X(cuLibraryGetKernel, Handle *, Handle, const char *)                        \
  X(cuKernelGetFunction, Handle *, Handle)                                     \
  X(cuFuncGetAttribute, int *, FunctionAttribute, Handle)                      \
  X(cuFuncSetAttribute, Handle, FunctionAttribute, int)                        \
  X(cuLaunchKernel, Handle, unsigned, unsigned, unsigned, unsigned, unsigned,  \
    unsigned, unsigned, Stream, void **, void **)                              \
  X(cuMemAllocAsync, DeviceAddress *, size_t, Stream)                          \
  X(cuMemFreeAsync, DeviceAddress, Stream)                                     \
  X(cuMemcpyHtoDAsync_v2, DeviceAddress, const void *, size_t, Stream)         \
  X(cuMemcpyDtoHAsync_v2, void *, DeviceAddress, size_t, Stream)               \
  X(cuStreamIsCapturing, Stream, CaptureStatus *)                              \
  X(cuStreamSynchronize, Stream)                                               \
  X(cuThreadExchangeStreamCaptureMode, Driver::CaptureMode *)

/// The same for those that only some programs need.
#define TILE_OPTIONAL_CUDA_FUNCTIONS(X)                                        \
  X(cuTensorMapEncodeTiled, void *, TensorElement, uint32_t, void *,           \
    const uint64_t *, const uint64_t *, const uint32_t *, const uint32_t *,    \
    TensorInterleave, TensorSwizzle, TensorPromotion, TensorFill)

extern const DriverInfo kDriverInfo;

} // namespace mlir::tile::runtime::cuda

#endif // TILE_LIB_RUNTIME_CUDADRIVER_H
