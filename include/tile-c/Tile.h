//===- Tile.h - The C API -------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef TILE_C_TILE_H
#define TILE_C_TILE_H

// The C form of tile/InitAll.h and tile/Compilation.h; see docs/integration.md.
// Errors and remarks go to the diagnostic handlers of the context. Strings are
// copied, and need no terminator. A context, and whatever was made in it,
// serves one thread at a time.

#include "mlir-c/IR.h"
#include "mlir-c/Pass.h"

#ifdef __cplusplus
extern "C" {
#endif

//===----------------------------------------------------------------------===//
// Registration
//===----------------------------------------------------------------------===//

MLIR_DECLARE_CAPI_DIALECT_REGISTRATION(Tile, tile);

/// Adds the tile dialect and the upstream dialects that programs and the
/// stages of the pipeline are written in.
MLIR_CAPI_EXPORTED void mlirTileRegisterDialects(MlirDialectRegistry registry);

/// Makes every pass and named pipeline known to `mlirParsePassPipeline`.
/// Nothing in this header needs it.
MLIR_CAPI_EXPORTED void mlirTileRegisterPasses(void);

/// The release, such as "0.1.0".
MLIR_CAPI_EXPORTED MlirStringRef mlirTileGetVersion(void);

/// Parses and verifies text or bytecode as the tools do: it skips a byte-order
/// mark, and refuses nesting that would overflow the stack. Locations get
/// `name` as their file. Returns a null module after an error.
MLIR_CAPI_EXPORTED MlirModule mlirTileModuleCreateParse(MlirContext context,
                                                        MlirStringRef source,
                                                        MlirStringRef name);

//===----------------------------------------------------------------------===//
// Targets
//===----------------------------------------------------------------------===//

MLIR_CAPI_EXPORTED intptr_t mlirTileGetNumTargets(void);

/// A value of `--target`, such as "sm_90". The string lives for ever.
MLIR_CAPI_EXPORTED MlirStringRef mlirTileGetTarget(intptr_t pos);

/// Zero for an unknown target.
MLIR_CAPI_EXPORTED intptr_t mlirTileTargetGetNumKinds(MlirStringRef target);

/// A value of `--emit`, such as "ptx". The string lives for ever.
MLIR_CAPI_EXPORTED MlirStringRef mlirTileTargetGetKind(MlirStringRef target,
                                                       intptr_t pos);

//===----------------------------------------------------------------------===//
// Options, which mean what the flags of tile-compile mean
//===----------------------------------------------------------------------===//

typedef struct MlirTileOptions {
  void *ptr;
} MlirTileOptions;

MLIR_CAPI_EXPORTED MlirTileOptions mlirTileOptionsCreate(MlirStringRef target);
MLIR_CAPI_EXPORTED void mlirTileOptionsDestroy(MlirTileOptions options);

/// The kind that will be wanted; by default the target's assembly. Any other
/// can still be emitted, at worst by compiling again.
MLIR_CAPI_EXPORTED void mlirTileOptionsSetKind(MlirTileOptions options,
                                               MlirStringRef kind);
MLIR_CAPI_EXPORTED void mlirTileOptionsSetEntry(MlirTileOptions options,
                                                MlirStringRef entry);
MLIR_CAPI_EXPORTED void
mlirTileOptionsSetPipelineOptions(MlirTileOptions options, MlirStringRef text);
MLIR_CAPI_EXPORTED void mlirTileOptionsSetSubgroupSize(MlirTileOptions options,
                                                       unsigned threads);
MLIR_CAPI_EXPORTED void mlirTileOptionsSetRemarks(MlirTileOptions options,
                                                  bool enable);
MLIR_CAPI_EXPORTED void mlirTileOptionsSetTuningFile(MlirTileOptions options,
                                                     MlirStringRef path);
MLIR_CAPI_EXPORTED void mlirTileOptionsSetPtxas(MlirTileOptions options,
                                                MlirStringRef path);
MLIR_CAPI_EXPORTED void mlirTileOptionsSetLibdevice(MlirTileOptions options,
                                                    MlirStringRef path);
MLIR_CAPI_EXPORTED void mlirTileOptionsSetOcml(MlirTileOptions options,
                                               MlirStringRef path);

/// Gets the name of a pass that has just run, and the module or `gpu.module`
/// that it ran on, which it may read until it returns.
typedef void (*MlirTileStageCallback)(MlirStringRef pass, MlirOperation op,
                                      void *userData);

/// `mlirTileCompile` calls `callback` after each pass.
MLIR_CAPI_EXPORTED void
mlirTileOptionsSetStageCallback(MlirTileOptions options,
                                MlirTileStageCallback callback, void *userData);

/// Appends the target's passes to a pass manager on modules.
MLIR_CAPI_EXPORTED MlirLogicalResult mlirTileBuildPipeline(
    MlirOpPassManager pm, MlirTileOptions options, MlirContext context);

//===----------------------------------------------------------------------===//
// Compilations
//===----------------------------------------------------------------------===//

typedef struct MlirTileCompilation {
  void *ptr;
} MlirTileCompilation;

/// Compiles a copy of `module`. The result is null after an error. It needs
/// neither `module` nor `options`, but must be destroyed before their context.
MLIR_CAPI_EXPORTED MlirTileCompilation mlirTileCompile(MlirModule module,
                                                       MlirTileOptions options);

static inline bool mlirTileCompilationIsNull(MlirTileCompilation compilation) {
  return !compilation.ptr;
}

MLIR_CAPI_EXPORTED void
mlirTileCompilationDestroy(MlirTileCompilation compilation);

MLIR_CAPI_EXPORTED intptr_t
mlirTileCompilationGetNumEntries(MlirTileCompilation compilation);

/// The string lives as long as `compilation`.
MLIR_CAPI_EXPORTED MlirStringRef
mlirTileCompilationGetEntryName(MlirTileCompilation compilation, intptr_t pos);

/// The entry's function type, on memrefs and scalars.
MLIR_CAPI_EXPORTED MlirType
mlirTileCompilationGetEntryType(MlirTileCompilation compilation, intptr_t pos);

/// Passes the whole output to one call of `callback`. `kind` is any of the
/// target's but "library", or empty for that of the options.
MLIR_CAPI_EXPORTED MlirLogicalResult
mlirTileCompilationEmit(MlirTileCompilation compilation, MlirStringRef kind,
                        MlirStringCallback callback, void *userData);

/// Passes a shared library and its C header to one call each. The library's own
/// functions are named after `fileName`, such as "libgelu.so".
MLIR_CAPI_EXPORTED MlirLogicalResult mlirTileCompilationEmitLibrary(
    MlirTileCompilation compilation, MlirStringRef fileName,
    MlirStringCallback libraryCallback, MlirStringCallback headerCallback,
    void *userData);

/// Passes the table of `--report` to one call of `callback`.
MLIR_CAPI_EXPORTED MlirLogicalResult
mlirTileCompilationEmitReport(MlirTileCompilation compilation,
                              MlirStringCallback callback, void *userData);

#ifdef __cplusplus
}
#endif

#endif // TILE_C_TILE_H
