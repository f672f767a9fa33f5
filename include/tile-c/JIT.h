//===- JIT.h - The C API for compiling to run here ------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef TILE_C_JIT_H
#define TILE_C_JIT_H

// Compiles a module for a device of this machine; see docs/python.md. The
// result is a *bundle*: bytes that a cache can keep, and that load without
// compiling anything. The library behind this header is TileJITCAPI.

#include "tile-c/Runtime.h"
#include "tile-c/Tile.h"

#ifdef __cplusplus
extern "C" {
#endif

/// Lets a context read Triton IR. It claims the names of Triton's dialects, so
/// it is only for a context that will not have those.
MLIR_CAPI_EXPORTED void
mlirTileRegisterTritonReader(MlirDialectRegistry registry);

/// Hardware, or what stands in for it.
typedef struct MlirTileDevice {
  void *ptr;
} MlirTileDevice;

/// Finds the hardware of `target`, or else, and always with `emulate`, what
/// runs its code on the CPU. "reference" is the interpreter. An empty target
/// is that of the best GPU here, or "sm_90" if there is none.
MLIR_CAPI_EXPORTED MlirTileResult mlirTileDeviceFind(MlirStringRef target,
                                                     bool emulate,
                                                     MlirTileDevice *device);

/// Strings that the functions below return last until this call. Runnables do
/// not need their device.
MLIR_CAPI_EXPORTED void mlirTileDeviceDestroy(MlirTileDevice device);

MLIR_CAPI_EXPORTED MlirStringRef mlirTileDeviceGetTarget(MlirTileDevice device);
MLIR_CAPI_EXPORTED MlirStringRef
mlirTileDeviceGetDescription(MlirTileDevice device);
/// Empty for hardware.
MLIR_CAPI_EXPORTED MlirStringRef
mlirTileDeviceWhyEmulated(MlirTileDevice device);
/// What `mlirTileBundleBuild` puts before the caller's pipeline options.
MLIR_CAPI_EXPORTED MlirStringRef
mlirTileDeviceGetPipelineOptions(MlirTileDevice device);

/// Passes to one call of `callback` all that a bundle depends on, other than
/// its module and options: the device, this very build of the compiler and of
/// LLVM, and the contents of the toolkit that `options` lead to.
MLIR_CAPI_EXPORTED void mlirTileBundleGetKey(MlirTileDevice device,
                                             MlirTileOptions options,
                                             MlirStringCallback callback,
                                             void *userData);

/// Passes the bundle to one call of `callback`. The device replaces the target
/// and kind of the options. Errors go to the context's diagnostic handlers.
MLIR_CAPI_EXPORTED MlirLogicalResult mlirTileBundleBuild(
    MlirModule module, MlirTileDevice device, MlirTileOptions options,
    MlirStringCallback callback, void *userData);

/// `bundle` must be whole, and have been built under the same key.
MLIR_CAPI_EXPORTED MlirTileResult mlirTileBundleLoad(
    MlirStringRef bundle, MlirTileDevice device, MlirTileRunnable *runnable);

#ifdef __cplusplus
}
#endif

#endif // TILE_C_JIT_H
