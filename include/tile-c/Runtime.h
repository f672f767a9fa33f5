//===- Runtime.h - The C API for calling entries --------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef TILE_C_RUNTIME_H
#define TILE_C_RUNTIME_H

// Calls the entries of a prebuilt library, or of a program from tile-c/JIT.h,
// on arrays that describe themselves; see docs/python.md. The library behind
// this header, TileRuntimeCAPI, needs neither LLVM nor MLIR. Every function is
// thread-safe.

#include "mlir-c/Support.h"

#ifdef __cplusplus
extern "C" {
#endif

/// The first six are the statuses of a generated library.
typedef enum MlirTileResult {
  MlirTileOk = 0,
  MlirTileAssertionFailed = 1,
  MlirTileInvalidArgument = 2,
  MlirTileUnavailable = 3,
  MlirTileOutOfMemory = 4,
  MlirTileDeviceError = 5,
  /// The number of arguments, or the type of one, is wrong.
  MlirTileWrongType = 6,
} MlirTileResult;

/// Describes this thread's latest failure, and lasts until the next one.
MLIR_CAPI_EXPORTED MlirStringRef mlirTileGetMessage(void);

//===----------------------------------------------------------------------===//
// Values
//===----------------------------------------------------------------------===//

/// The values are DLPack's, here and in the next enumeration.
typedef enum MlirTileElementKind {
  MlirTileSigned = 0,
  MlirTileUnsigned = 1,
  MlirTileFloat = 2,
  MlirTileBFloat = 4,
  MlirTileComplex = 5,
  MlirTileBool = 6,
} MlirTileElementKind;

typedef enum MlirTileMemoryKind {
  MlirTileHostMemory = 1,
  MlirTileCudaMemory = 2,
  MlirTileRocmMemory = 10,
} MlirTileMemoryKind;

/// A boolean has 8 bits.
typedef struct MlirTileElement {
  uint8_t kind;
  uint8_t bits;
} MlirTileElement;

/// NumPy's name, such as "float32". The string lives for ever.
MLIR_CAPI_EXPORTED MlirStringRef mlirTileElementGetName(MlirTileElement type);

typedef struct MlirTileMemory {
  MlirTileMemoryKind kind;
  /// The number of the device; zero for the host.
  int32_t ordinal;
} MlirTileMemory;

typedef struct MlirTileArray {
  /// The address of the first element.
  void *data;
  MlirTileMemory memory;
  MlirTileElement element;
  bool isReadOnly;
  int32_t rank;
  const int64_t *sizes;
  /// In elements.
  const int64_t *strides;
} MlirTileArray;

typedef enum MlirTileValueKind {
  MlirTileSignedValue,
  MlirTileUnsignedValue,
  MlirTileFloatValue,
  MlirTileArrayValue,
} MlirTileValueKind;

/// A number is converted to the type that takes it, if that can hold it.
typedef struct MlirTileValue {
  MlirTileValueKind kind;
  union {
    int64_t asSigned;
    uint64_t asUnsigned;
    double asFloat;
    MlirTileArray asArray;
  };
} MlirTileValue;

/// These copy between an array in any memory and its elements in row-major
/// order on the host. They follow earlier work on `stream`, and wait.
MLIR_CAPI_EXPORTED MlirTileResult mlirTileArrayRead(const MlirTileArray *array,
                                                    void *stream,
                                                    void *elements);
MLIR_CAPI_EXPORTED MlirTileResult mlirTileArrayWrite(const MlirTileArray *array,
                                                     void *stream,
                                                     const void *elements);

//===----------------------------------------------------------------------===//
// Runnables: programs that are ready to be called
//===----------------------------------------------------------------------===//

typedef struct MlirTileRunnable {
  void *ptr;
} MlirTileRunnable;

/// Opens a file from `--emit=library`, which stays in the process.
MLIR_CAPI_EXPORTED MlirTileResult
mlirTileRunnableOpenLibrary(MlirStringRef path, MlirTileRunnable *runnable);

/// Strings and arrays that the functions below return last until this call.
MLIR_CAPI_EXPORTED void mlirTileRunnableDestroy(MlirTileRunnable runnable);

MLIR_CAPI_EXPORTED MlirStringRef
mlirTileRunnableGetTarget(MlirTileRunnable runnable);

MLIR_CAPI_EXPORTED intptr_t
mlirTileRunnableGetNumEntries(MlirTileRunnable runnable);
MLIR_CAPI_EXPORTED MlirStringRef
mlirTileRunnableGetEntryName(MlirTileRunnable runnable, intptr_t entry);
MLIR_CAPI_EXPORTED intptr_t
mlirTileRunnableGetNumArguments(MlirTileRunnable runnable, intptr_t entry);

typedef struct MlirTileArgumentInfo {
  /// From the argument's location, or else empty.
  MlirStringRef name;
  /// As MLIR prints it.
  MlirStringRef type;
  MlirTileElement element;
  bool isArray;
  /// False only if the entry surely leaves the array as it is.
  bool isWritten;
  int32_t rank;
  /// Negative where any size will do.
  const int64_t *sizes;
} MlirTileArgumentInfo;

MLIR_CAPI_EXPORTED MlirTileArgumentInfo mlirTileRunnableGetArgument(
    MlirTileRunnable runnable, intptr_t entry, intptr_t pos);

MLIR_CAPI_EXPORTED intptr_t
mlirTileRunnableGetNumParams(MlirTileRunnable runnable);
/// Gives the param's name, type and element.
MLIR_CAPI_EXPORTED MlirTileArgumentInfo
mlirTileRunnableGetParam(MlirTileRunnable runnable, intptr_t param);
MLIR_CAPI_EXPORTED MlirTileValue
mlirTileRunnableGetParamValue(MlirTileRunnable runnable, intptr_t param);
MLIR_CAPI_EXPORTED MlirTileResult mlirTileRunnableSetParamValue(
    MlirTileRunnable runnable, intptr_t param, const MlirTileValue *value);

typedef struct MlirTileCall {
  intptr_t entry;
  intptr_t numArguments;
  /// The arrays must all be in one memory.
  const MlirTileValue *arguments;
  /// Of that memory's device; null is the default stream.
  void *stream;
  /// Whether to wait for the kernels, and report a failed device assertion. A
  /// call without device arrays always does.
  bool waits;
} MlirTileCall;

/// Device arrays are used where they are. Host arrays are copied to the device
/// with their strides and overlaps, and those that are written come back.
MLIR_CAPI_EXPORTED MlirTileResult
mlirTileRunnableCall(MlirTileRunnable runnable, const MlirTileCall *call);

/// Makes the call `repeats` times and waits. `seconds` is the time that took,
/// without loading the kernels or copying host arrays.
MLIR_CAPI_EXPORTED MlirTileResult
mlirTileRunnableTime(MlirTileRunnable runnable, const MlirTileCall *call,
                     intptr_t repeats, double *seconds);

/// Waits for each device that a call did not wait for, then reports and clears
/// a failed device assertion.
MLIR_CAPI_EXPORTED MlirTileResult
mlirTileRunnableSynchronize(MlirTileRunnable runnable);

/// Passes the JSON of `--stats` to one call of `callback`: an emulator's totals
/// so far, or "null".
MLIR_CAPI_EXPORTED void
mlirTileRunnableGetStatistics(MlirTileRunnable runnable,
                              MlirStringCallback callback, void *userData);

#ifdef __cplusplus
}
#endif

#endif // TILE_C_RUNTIME_H
