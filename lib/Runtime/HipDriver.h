//===- HipDriver.h - The HIP driver, loaded at run time -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef TILE_LIB_RUNTIME_HIPDRIVER_H
#define TILE_LIB_RUNTIME_HIPDRIVER_H

#include "Runtime/Driver.h"

#include <cstddef>

// We declare what we use, so that building needs no ROCm.
// test/Runtime/declarations.test holds these to HIP's own header.

namespace mlir::tile::runtime::hip {

enum Result : int {
  Success = 0,
  OutOfMemory = 2,
  InvalidDevice = 101,
  InvalidImage = 200,
  NoBinaryForGpu = 209,
  InvalidKernelFile = 218,
  SharedObjectInitFailed = 303,
  NotSupported = 801,
  CaptureUnsupported = 900,
  CaptureInvalidated = 901,
  CaptureImplicit = 906,
};

enum class FunctionAttribute : int { MaxThreadsPerBlock = 0 };

enum class CaptureStatus : int { None = 0 };

/// The fields that we read of a layout that HIP 6.0 froze.
struct Properties {
  char name[256];
  char beforeSharedBytes[40];
  size_t maxSharedBytes;
  char beforeArchitecture[856];
  /// The chip and its features, as in "gfx942:sramecc+:xnack-".
  char architecture[256];
  char rest[56];
};

/// A module or a function.
using Handle = void *;

/// X(symbol, result type, parameter types...), for each function.
#define TILE_HIP_FUNCTIONS(X)                                                  \
  X(hipInit, Result, unsigned)                                                 \
  X(hipGetErrorName, const char *, Result)                                     \
  X(hipGetErrorString, const char *, Result)                                   \
  X(hipGetLastError, Result)                                                   \
  X(hipGetDevice, Result, int *)                                               \
  X(hipSetDevice, Result, int)                                                 \
  X(hipDeviceSynchronize, Result)                                              \
  X(hipGetDevicePropertiesR0600, Result, Properties *, int)                    \
  X(hipModuleLoadData, Result, Handle *, const void *)                         \
  X(hipModuleUnload, Result, Handle)                                           \
  X(hipModuleGetFunction, Result, Handle *, Handle, const char *)              \
  X(hipFuncGetAttribute, Result, int *, FunctionAttribute, Handle)             \
  X(hipModuleLaunchKernel, Result, Handle, unsigned, unsigned, unsigned,       \
    unsigned, unsigned, unsigned, unsigned, Stream, void **, void **)          \
  X(hipMallocAsync, Result, void **, size_t, Stream)                           \
  X(hipFreeAsync, Result, void *, Stream)                                      \
  X(hipMemcpyHtoDAsync, Result, void *, const void *, size_t, Stream)          \
  X(hipMemcpyDtoHAsync, Result, void *, void *, size_t, Stream)                \
  X(hipStreamIsCapturing, Result, Stream, CaptureStatus *)                     \
  X(hipStreamSynchronize, Result, Stream)                                      \
  X(hipThreadExchangeStreamCaptureMode, Result, Driver::CaptureMode *)

extern const DriverInfo kDriverInfo;

} // namespace mlir::tile::runtime::hip

#endif // TILE_LIB_RUNTIME_HIPDRIVER_H
