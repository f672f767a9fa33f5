//===- CudaDriver.cpp - The CUDA driver, loaded at run time ---------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Runtime/CudaDriver.h"

#include <dlfcn.h>

using namespace mlir::tile::runtime;
using namespace mlir::tile::runtime::cuda;

static StatusCode classify(Result result) {
  switch (result) {
  case Result::OutOfMemory:
    return StatusCode::OutOfMemory;
  case Result::NoBinaryForGpu:
  case Result::JitCompilerNotFound:
  case Result::UnsupportedPtxVersion:
  case Result::JitCompilationDisabled:
  case Result::NotSupported:
    return StatusCode::Unavailable;
  default:
    return StatusCode::DeviceError;
  }
}

Status Driver::describe(Result result, std::string_view action) const {
  std::string message = "cannot " + std::string(action) + ": ";
  const char *name = nullptr, *text = nullptr;
  if (cuGetErrorName(result, &name) == Result::Success &&
      cuGetErrorString(result, &text) == Result::Success)
    message += std::string(text) + " (" + name + ")";
  else
    message += "CUDA error " + std::to_string(static_cast<int>(result));
  return {classify(result), message};
}

static Status loadDriver(Driver &driver) {
  void *handle = dlopen("libcuda.so.1", RTLD_NOW | RTLD_LOCAL);
  if (!handle)
    return {StatusCode::Unavailable,
            std::string("no CUDA driver: ") + dlerror()};

#define TILE_BIND(symbol, ...)                                                 \
  driver.symbol =                                                              \
      reinterpret_cast<decltype(driver.symbol)>(dlsym(handle, #symbol));       \
  if (!driver.symbol)                                                          \
    return {StatusCode::Unavailable,                                           \
            "the CUDA driver is older than 12.0: it lacks " #symbol};
  TILE_CUDA_FUNCTIONS(TILE_BIND)
#undef TILE_BIND

  Status status = driver.check(driver.cuInit(0), "start the CUDA driver");
  if (status.failed())
    status.code = StatusCode::Unavailable;
  return status;
}

Status cuda::getDriver(const Driver *&driver) {
  static Driver loaded;
  // Never destroyed, so that calls during the process's exit still work.
  static const Status *status = new Status(loadDriver(loaded));
  driver = &loaded;
  return status->failed() ? *status : Status();
}
