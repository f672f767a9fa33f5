//===- capi-client.c - Uses the C API as a C program would ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "tile-c/Tile.h"

#include "mlir-c/Diagnostics.h"

#include <stdio.h>
#include <stdlib.h>

#define STR mlirStringRefCreateFromCString

static const char kProgram[] =
    "\xEF\xBB\xBF"
    "func.func @copy(%x: memref<256xf32>, %y: memref<256xf32>) {\r\n"
    "  %c1 = arith.constant 1 : index\r\n"
    "  tile.launch (%i) in (%c1) {\r\n"
    "    %t = tile.load %x[%i] : memref<256xf32> -> tensor<256xf32>\r\n"
    "    tile.store %t, %y[%i] : tensor<256xf32>, memref<256xf32>\r\n"
    "  }\r\n"
    "  return\r\n"
    "}\r\n";

static void require(bool condition) {
  if (!condition)
    exit(1);
}

static void print(MlirStringRef text, void *unused) {
  fwrite(text.data, 1, text.length, stdout);
}

static void printLine(const char *label, MlirStringRef text) {
  printf("%s: %.*s\n", label, (int)text.length, text.data);
}

static void printMagic(MlirStringRef image, void *unused) {
  printLine("magic", mlirStringRefCreate(image.data + 1, 3));
}

static void printStage(MlirStringRef pass, MlirOperation op, void *unused) {
  printLine("stage", pass);
}

static MlirLogicalResult printDiagnostic(MlirDiagnostic diagnostic,
                                         void *unused) {
  bool isError = mlirDiagnosticGetSeverity(diagnostic) == MlirDiagnosticError;
  printf("%s at ", isError ? "error" : "remark");
  mlirLocationPrint(mlirDiagnosticGetLocation(diagnostic), print, NULL);
  printf(": ");
  mlirDiagnosticPrint(diagnostic, print, NULL);
  printf("\n");
  return mlirLogicalResultSuccess();
}

static void listTargets(void) {
  printLine("version", mlirTileGetVersion());
  for (intptr_t i = 0; i < mlirTileGetNumTargets(); ++i) {
    MlirStringRef target = mlirTileGetTarget(i);
    printLine("target", target);
    for (intptr_t k = 0; k < mlirTileTargetGetNumKinds(target); ++k)
      printLine("kind", mlirTileTargetGetKind(target, k));
  }
}

static void compile(MlirModule module) {
  MlirTileOptions options = mlirTileOptionsCreate(STR("gfx942"));
  mlirTileOptionsSetEntry(options, STR("missing"));
  require(mlirTileCompilationIsNull(mlirTileCompile(module, options)));
  mlirTileOptionsSetEntry(options, STR("copy"));
  mlirTileOptionsSetRemarks(options, true);
  mlirTileOptionsSetPipelineOptions(options, STR("unroll=false"));
  mlirTileOptionsSetStageCallback(options, printStage, NULL);
  MlirTileCompilation result = mlirTileCompile(module, options);
  mlirTileOptionsDestroy(options);
  require(!mlirTileCompilationIsNull(result) &&
          mlirTileCompilationGetNumEntries(result) == 1);

  printLine("entry", mlirTileCompilationGetEntryName(result, 0));
  mlirTypePrint(mlirTileCompilationGetEntryType(result, 0), print, NULL);
  mlirTileCompilationEmit(result, STR(""), print, NULL);
  mlirTileCompilationEmit(result, STR("hsaco"), printMagic, NULL);
  require(mlirLogicalResultIsFailure(
      mlirTileCompilationEmit(result, STR("ptx"), print, NULL)));
  mlirTileCompilationEmitLibrary(result, STR("libmoves.so"), printMagic, print,
                                 NULL);
  mlirTileCompilationEmitReport(result, print, NULL);
  mlirTileCompilationDestroy(result);
}

static void lowerInPlace(MlirModule module, MlirContext context) {
  MlirTileOptions options = mlirTileOptionsCreate(STR("sm_80"));
  MlirPassManager pm = mlirPassManagerCreate(context);
  mlirTileBuildPipeline(mlirPassManagerGetAsOpPassManager(pm), options,
                        context);
  mlirPassManagerRunOnOp(pm, mlirModuleGetOperation(module));
  mlirOperationPrint(mlirModuleGetOperation(module), print, NULL);
  mlirPassManagerDestroy(pm);
  mlirTileOptionsDestroy(options);
}

int main(void) {
  MlirDialectRegistry registry = mlirDialectRegistryCreate();
  mlirTileRegisterDialects(registry);
  mlirTileRegisterPasses();
  MlirContext context = mlirContextCreateWithRegistry(registry, true);
  mlirDialectRegistryDestroy(registry);
  mlirContextAttachDiagnosticHandler(context, printDiagnostic, NULL, NULL);
  printLine("dialect",
            mlirDialectHandleGetNamespace(mlirGetDialectHandle__tile__()));
  listTargets();

  require(mlirModuleIsNull(
      mlirTileModuleCreateParse(context, STR("tile.what"), STR("bad.mlir"))));
  MlirModule module =
      mlirTileModuleCreateParse(context, STR(kProgram), STR("copy.mlir"));
  require(!mlirModuleIsNull(module));
  compile(module);
  lowerInPlace(module, context);
  mlirModuleDestroy(module);
  mlirContextDestroy(context);
  return 0;
}
