//===- Compilation.cpp - Options and compilations for C -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "CAPI/Wrap.h"

#include "Target/KernelPipeline.h"
#include "mlir/CAPI/IR.h"
#include "mlir/CAPI/Pass.h"
#include "mlir/CAPI/Support.h"
#include "mlir/Pass/PassInstrumentation.h"

using namespace mlir;
using namespace mlir::tile;

//===----------------------------------------------------------------------===//
// Options
//===----------------------------------------------------------------------===//

namespace {
class StageReporter : public PassInstrumentation {
public:
  StageReporter(MlirTileStageCallback callback, void *userData)
      : callback(callback), userData(userData) {}

  void runAfterPass(Pass *pass, Operation *op) override {
    // Passes that only run others are no stages. Upstream's has no name.
    if (!pass->getArgument().empty() &&
        pass->getArgument() != kKernelPipelineName)
      callback(wrap(pass->getArgument()), wrap(op), userData);
  }

private:
  MlirTileStageCallback callback;
  void *userData;
};
} // namespace

MlirTileOptions mlirTileOptionsCreate(MlirStringRef target) {
  return wrap(new CompilationOptions{.target = unwrap(target).str()});
}

void mlirTileOptionsDestroy(MlirTileOptions options) { delete unwrap(options); }

void mlirTileOptionsSetKind(MlirTileOptions options, MlirStringRef kind) {
  unwrap(options)->kind = unwrap(kind);
}

void mlirTileOptionsSetEntry(MlirTileOptions options, MlirStringRef entry) {
  unwrap(options)->entry = unwrap(entry);
}

void mlirTileOptionsSetPipelineOptions(MlirTileOptions options,
                                       MlirStringRef text) {
  unwrap(options)->pipelineOptions = unwrap(text);
}

void mlirTileOptionsSetSubgroupSize(MlirTileOptions options, unsigned threads) {
  unwrap(options)->subgroupSize = threads;
}

void mlirTileOptionsSetRemarks(MlirTileOptions options, bool enable) {
  unwrap(options)->remarks = enable;
}

void mlirTileOptionsSetTuningFile(MlirTileOptions options, MlirStringRef path) {
  unwrap(options)->tuningFile = unwrap(path);
}

void mlirTileOptionsSetPtxas(MlirTileOptions options, MlirStringRef path) {
  unwrap(options)->ptxas = unwrap(path);
}

void mlirTileOptionsSetLibdevice(MlirTileOptions options, MlirStringRef path) {
  unwrap(options)->libdevice = unwrap(path);
}

void mlirTileOptionsSetOcml(MlirTileOptions options, MlirStringRef path) {
  unwrap(options)->ocml = unwrap(path);
}

void mlirTileOptionsSetStageCallback(MlirTileOptions options,
                                     MlirTileStageCallback callback,
                                     void *userData) {
  unwrap(options)->configurePassManager = [=](PassManager &pm) {
    if (callback)
      pm.addInstrumentation(
          std::make_unique<StageReporter>(callback, userData));
  };
}

MlirLogicalResult mlirTileBuildPipeline(MlirOpPassManager pm,
                                        MlirTileOptions options,
                                        MlirContext context) {
  return wrap(buildPipeline(*unwrap(pm), *unwrap(options), unwrap(context)));
}

//===----------------------------------------------------------------------===//
// Compilations
//===----------------------------------------------------------------------===//

MlirTileCompilation mlirTileCompile(MlirModule module,
                                    MlirTileOptions options) {
  FailureOr<Compilation> result = compile(unwrap(module), *unwrap(options));
  return wrap(failed(result) ? nullptr : new Compilation(std::move(*result)));
}

void mlirTileCompilationDestroy(MlirTileCompilation compilation) {
  delete unwrap(compilation);
}

intptr_t mlirTileCompilationGetNumEntries(MlirTileCompilation compilation) {
  return unwrap(compilation)->getEntries().size();
}

MlirStringRef mlirTileCompilationGetEntryName(MlirTileCompilation compilation,
                                              intptr_t pos) {
  return wrap(StringRef(unwrap(compilation)->getEntries()[pos].name));
}

MlirType mlirTileCompilationGetEntryType(MlirTileCompilation compilation,
                                         intptr_t pos) {
  return wrap(unwrap(compilation)->getEntries()[pos].type);
}

static MlirLogicalResult deliver(const FailureOr<std::string> &output,
                                 MlirStringCallback callback, void *userData) {
  if (failed(output))
    return mlirLogicalResultFailure();
  callback(wrap(StringRef(*output)), userData);
  return mlirLogicalResultSuccess();
}

MlirLogicalResult mlirTileCompilationEmit(MlirTileCompilation compilation,
                                          MlirStringRef kind,
                                          MlirStringCallback callback,
                                          void *userData) {
  return deliver(unwrap(compilation)->emit(unwrap(kind)), callback, userData);
}

MlirLogicalResult mlirTileCompilationEmitLibrary(
    MlirTileCompilation compilation, MlirStringRef fileName,
    MlirStringCallback libraryCallback, MlirStringCallback headerCallback,
    void *userData) {
  FailureOr<SharedLibrary> library =
      unwrap(compilation)->emitLibrary(unwrap(fileName));
  if (failed(library))
    return mlirLogicalResultFailure();
  libraryCallback(wrap(StringRef(library->image)), userData);
  headerCallback(wrap(StringRef(library->header)), userData);
  return mlirLogicalResultSuccess();
}

MlirLogicalResult mlirTileCompilationEmitReport(MlirTileCompilation compilation,
                                                MlirStringCallback callback,
                                                void *userData) {
  return deliver(unwrap(compilation)->emitReport(), callback, userData);
}
