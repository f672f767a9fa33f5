//===- api-client.c - A client of include/tile-c --------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "tile-c/JIT.h"

#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>

// What version 1 declared. A change of type, number or layout does not compile,
// and a function that is gone does not link.

// NOLINTNEXTLINE(bugprone-macro-parentheses): `result` is a type.
#define FUNCTION(result, name, ...) result (*const name##V1)(__VA_ARGS__) = name
#define NUMBER(name, value) _Static_assert((name) == (value), #name)
#define FIELD(type, name, at) NUMBER(offsetof(type, name), at)

FUNCTION(void, mlirTileRegisterDialects, MlirDialectRegistry);
FUNCTION(void, mlirTileRegisterPasses, void);
FUNCTION(MlirStringRef, mlirTileGetVersion, void);
FUNCTION(MlirModule, mlirTileModuleCreateParse, MlirContext, MlirStringRef,
         MlirStringRef);
FUNCTION(intptr_t, mlirTileGetNumTargets, void);
FUNCTION(MlirStringRef, mlirTileGetTarget, intptr_t);
FUNCTION(intptr_t, mlirTileTargetGetNumKinds, MlirStringRef);
FUNCTION(MlirStringRef, mlirTileTargetGetKind, MlirStringRef, intptr_t);
FUNCTION(MlirTileOptions, mlirTileOptionsCreate, MlirStringRef);
FUNCTION(void, mlirTileOptionsDestroy, MlirTileOptions);
FUNCTION(void, mlirTileOptionsSetKind, MlirTileOptions, MlirStringRef);
FUNCTION(void, mlirTileOptionsSetEntry, MlirTileOptions, MlirStringRef);
FUNCTION(void, mlirTileOptionsSetPipelineOptions, MlirTileOptions,
         MlirStringRef);
FUNCTION(void, mlirTileOptionsSetSubgroupSize, MlirTileOptions, unsigned);
FUNCTION(void, mlirTileOptionsSetRemarks, MlirTileOptions, bool);
FUNCTION(void, mlirTileOptionsSetTuningFile, MlirTileOptions, MlirStringRef);
FUNCTION(void, mlirTileOptionsSetPtxas, MlirTileOptions, MlirStringRef);
FUNCTION(void, mlirTileOptionsSetLibdevice, MlirTileOptions, MlirStringRef);
FUNCTION(void, mlirTileOptionsSetOcml, MlirTileOptions, MlirStringRef);
FUNCTION(void, mlirTileOptionsSetStageCallback, MlirTileOptions,
         MlirTileStageCallback, void *);
FUNCTION(MlirLogicalResult, mlirTileBuildPipeline, MlirOpPassManager,
         MlirTileOptions, MlirContext);
FUNCTION(MlirTileCompilation, mlirTileCompile, MlirModule, MlirTileOptions);
FUNCTION(void, mlirTileCompilationDestroy, MlirTileCompilation);
FUNCTION(intptr_t, mlirTileCompilationGetNumEntries, MlirTileCompilation);
FUNCTION(MlirStringRef, mlirTileCompilationGetEntryName, MlirTileCompilation,
         intptr_t);
FUNCTION(MlirType, mlirTileCompilationGetEntryType, MlirTileCompilation,
         intptr_t);
FUNCTION(MlirLogicalResult, mlirTileCompilationEmit, MlirTileCompilation,
         MlirStringRef, MlirStringCallback, void *);
FUNCTION(MlirLogicalResult, mlirTileCompilationEmitLibrary, MlirTileCompilation,
         MlirStringRef, MlirStringCallback, MlirStringCallback, void *);
FUNCTION(MlirLogicalResult, mlirTileCompilationEmitReport, MlirTileCompilation,
         MlirStringCallback, void *);
FUNCTION(MlirStringRef, mlirTileGetMessage, void);
FUNCTION(MlirStringRef, mlirTileElementGetName, MlirTileElement);
FUNCTION(MlirTileResult, mlirTileArrayRead, const MlirTileArray *, void *,
         void *);
FUNCTION(MlirTileResult, mlirTileArrayWrite, const MlirTileArray *, void *,
         const void *);
FUNCTION(MlirTileResult, mlirTileRunnableOpenLibrary, MlirStringRef,
         MlirTileRunnable *);
FUNCTION(void, mlirTileRunnableDestroy, MlirTileRunnable);
FUNCTION(MlirStringRef, mlirTileRunnableGetTarget, MlirTileRunnable);
FUNCTION(intptr_t, mlirTileRunnableGetNumEntries, MlirTileRunnable);
FUNCTION(MlirStringRef, mlirTileRunnableGetEntryName, MlirTileRunnable,
         intptr_t);
FUNCTION(intptr_t, mlirTileRunnableGetNumArguments, MlirTileRunnable, intptr_t);
FUNCTION(MlirTileArgumentInfo, mlirTileRunnableGetArgument, MlirTileRunnable,
         intptr_t, intptr_t);
FUNCTION(intptr_t, mlirTileRunnableGetNumParams, MlirTileRunnable);
FUNCTION(MlirTileArgumentInfo, mlirTileRunnableGetParam, MlirTileRunnable,
         intptr_t);
FUNCTION(MlirTileValue, mlirTileRunnableGetParamValue, MlirTileRunnable,
         intptr_t);
FUNCTION(MlirTileResult, mlirTileRunnableSetParamValue, MlirTileRunnable,
         intptr_t, const MlirTileValue *);
FUNCTION(MlirTileResult, mlirTileRunnableCall, MlirTileRunnable,
         const MlirTileCall *);
FUNCTION(MlirTileResult, mlirTileRunnableTime, MlirTileRunnable,
         const MlirTileCall *, intptr_t, double *);
FUNCTION(MlirTileResult, mlirTileRunnableSynchronize, MlirTileRunnable);
FUNCTION(void, mlirTileRunnableGetStatistics, MlirTileRunnable,
         MlirStringCallback, void *);
FUNCTION(void, mlirTileRegisterTritonReader, MlirDialectRegistry);
FUNCTION(MlirTileResult, mlirTileDeviceFind, MlirStringRef, bool,
         MlirTileDevice *);
FUNCTION(void, mlirTileDeviceDestroy, MlirTileDevice);
FUNCTION(MlirStringRef, mlirTileDeviceGetTarget, MlirTileDevice);
FUNCTION(MlirStringRef, mlirTileDeviceGetDescription, MlirTileDevice);
FUNCTION(MlirStringRef, mlirTileDeviceWhyEmulated, MlirTileDevice);
FUNCTION(MlirStringRef, mlirTileDeviceGetPipelineOptions, MlirTileDevice);
FUNCTION(void, mlirTileBundleGetKey, MlirTileDevice, MlirTileOptions,
         MlirStringCallback, void *);
FUNCTION(MlirLogicalResult, mlirTileBundleBuild, MlirModule, MlirTileDevice,
         MlirTileOptions, MlirStringCallback, void *);
FUNCTION(MlirTileResult, mlirTileBundleLoad, MlirStringRef, MlirTileDevice,
         MlirTileRunnable *);

NUMBER(MlirTileOk, 0);
NUMBER(MlirTileAssertionFailed, 1);
NUMBER(MlirTileInvalidArgument, 2);
NUMBER(MlirTileUnavailable, 3);
NUMBER(MlirTileOutOfMemory, 4);
NUMBER(MlirTileDeviceError, 5);
NUMBER(MlirTileWrongType, 6);
NUMBER(MlirTileSigned, 0);
NUMBER(MlirTileUnsigned, 1);
NUMBER(MlirTileFloat, 2);
NUMBER(MlirTileBFloat, 4);
NUMBER(MlirTileComplex, 5);
NUMBER(MlirTileBool, 6);
NUMBER(MlirTileHostMemory, 1);
NUMBER(MlirTileCudaMemory, 2);
NUMBER(MlirTileRocmMemory, 10);
NUMBER(MlirTileSignedValue, 0);
NUMBER(MlirTileUnsignedValue, 1);
NUMBER(MlirTileFloatValue, 2);
NUMBER(MlirTileArrayValue, 3);

NUMBER(sizeof(MlirTileElement), 2);
FIELD(MlirTileElement, kind, 0);
FIELD(MlirTileElement, bits, 1);
NUMBER(sizeof(MlirTileMemory), 8);
FIELD(MlirTileMemory, kind, 0);
FIELD(MlirTileMemory, ordinal, 4);
NUMBER(sizeof(MlirTileArray), 40);
FIELD(MlirTileArray, data, 0);
FIELD(MlirTileArray, memory, 8);
FIELD(MlirTileArray, element, 16);
FIELD(MlirTileArray, isReadOnly, 18);
FIELD(MlirTileArray, rank, 20);
FIELD(MlirTileArray, sizes, 24);
FIELD(MlirTileArray, strides, 32);
NUMBER(sizeof(MlirTileValue), 48);
FIELD(MlirTileValue, kind, 0);
FIELD(MlirTileValue, asSigned, 8);
FIELD(MlirTileValue, asUnsigned, 8);
FIELD(MlirTileValue, asFloat, 8);
FIELD(MlirTileValue, asArray, 8);
NUMBER(sizeof(MlirTileArgumentInfo), 48);
FIELD(MlirTileArgumentInfo, name, 0);
FIELD(MlirTileArgumentInfo, type, 16);
FIELD(MlirTileArgumentInfo, element, 32);
FIELD(MlirTileArgumentInfo, isArray, 34);
FIELD(MlirTileArgumentInfo, isWritten, 35);
FIELD(MlirTileArgumentInfo, rank, 36);
FIELD(MlirTileArgumentInfo, sizes, 40);
NUMBER(sizeof(MlirTileCall), 40);
FIELD(MlirTileCall, entry, 0);
FIELD(MlirTileCall, numArguments, 8);
FIELD(MlirTileCall, arguments, 16);
FIELD(MlirTileCall, stream, 24);
FIELD(MlirTileCall, waits, 32);

static const char *const kSource =
    "func.func @scale(%x: memref<?xf32>) {\n"
    "  %c1 = arith.constant 1 : index\n"
    "  %factor = tile.param \"factor\" default 2.0 : f32\n"
    "  tile.launch (%i) in (%c1) {\n"
    "    %t = tile.load %x[%i] : memref<?xf32> -> tensor<5xf32>\n"
    "    %f = tile.broadcast %factor : f32 -> tensor<5xf32>\n"
    "    %y = arith.mulf %t, %f : tensor<5xf32>\n"
    "    tile.store %y, %x[%i] : tensor<5xf32>, memref<?xf32>\n"
    "  }\n"
    "  return\n"
    "}\n";

static void print(MlirStringRef text, const char *end) {
  printf("%.*s%s", (int)text.length, text.data, end);
}

static void check(MlirTileResult result) {
  if (result == MlirTileOk)
    return;
  print(mlirTileGetMessage(), "\n");
  exit(1);
}

typedef struct Loader {
  MlirTileDevice device;
  MlirTileRunnable runnable;
} Loader;

static void load(MlirStringRef bundle, void *userData) {
  Loader *loader = userData;
  check(mlirTileBundleLoad(bundle, loader->device, &loader->runnable));
}

static void build(Loader *loader) {
  MlirDialectRegistry registry = mlirDialectRegistryCreate();
  mlirTileRegisterDialects(registry);
  MlirContext context = mlirContextCreateWithRegistry(registry, false);
  MlirModule module = mlirTileModuleCreateParse(
      context, mlirStringRefCreateFromCString(kSource),
      mlirStringRefCreateFromCString("scale.mlir"));
  MlirTileOptions options =
      mlirTileOptionsCreate(mlirTileDeviceGetTarget(loader->device));
  if (mlirModuleIsNull(module) ||
      mlirLogicalResultIsFailure(
          mlirTileBundleBuild(module, loader->device, options, load, loader)))
    exit(1);
  mlirTileOptionsDestroy(options);
  mlirModuleDestroy(module);
  mlirContextDestroy(context);
  mlirDialectRegistryDestroy(registry);
}

int main(void) {
  Loader loader = {0};
  check(mlirTileDeviceFind(mlirStringRefCreateFromCString("sm_90"), true,
                           &loader.device));
  build(&loader);
  MlirTileRunnable runnable = loader.runnable;
  print(mlirTileRunnableGetTarget(runnable), " ");
  print(mlirTileRunnableGetEntryName(runnable, 0), "(");
  print(mlirTileRunnableGetArgument(runnable, 0, 0).type, ") ");
  print(mlirTileRunnableGetParam(runnable, 0).name, " = ");
  printf("%g\n", mlirTileRunnableGetParamValue(runnable, 0).asFloat);

  MlirTileValue factor = {.kind = MlirTileFloatValue, .asFloat = 2.5};
  check(mlirTileRunnableSetParamValue(runnable, 0, &factor));
  float x[] = {1, 2, 3};
  const int64_t size = 3, stride = 1;
  MlirTileValue array = {.kind = MlirTileArrayValue,
                         .asArray = {.data = x,
                                     .memory = {MlirTileHostMemory, 0},
                                     .element = {MlirTileFloat, 32},
                                     .rank = 1,
                                     .sizes = &size,
                                     .strides = &stride}};
  MlirTileCall call = {.numArguments = 1, .arguments = &array, .waits = true};
  check(mlirTileRunnableCall(runnable, &call));
  printf("%g %g %g\n", x[0], x[1], x[2]);

  array.asArray.element.kind = MlirTileSigned;
  printf("%d ", mlirTileRunnableCall(runnable, &call));
  print(mlirTileGetMessage(), "\n");
  mlirTileRunnableDestroy(runnable);
  mlirTileDeviceDestroy(loader.device);
  return 0;
}
