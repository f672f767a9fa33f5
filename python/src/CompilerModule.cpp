//===- CompilerModule.cpp - mlir_tile._compiler ---------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Diagnostics.h"
#include "tile-c/JIT.h"

using namespace mlir::tile::python;

// _compiler.pyi describes these classes.

static nb::bytes toBytes(const std::string &text) {
  return nb::bytes(text.data(), text.size());
}

namespace {

/// Destroys a handle of the C API.
template <typename Handle, void (*destroy)(Handle)>
struct Owned {
  Owned() = default;
  explicit Owned(Handle handle) : handle(handle) {}
  Owned(const Owned &) = delete;
  ~Owned() {
    if (handle.ptr)
      destroy(handle);
  }

  Handle handle{};
};

struct Device : Owned<MlirTileDevice, mlirTileDeviceDestroy> {
  Device(const nb::bytes &target, bool emulate) {
    check(mlirTileDeviceFind(toStringRef(target), emulate, &handle));
  }

  nb::capsule load(const nb::bytes &bundle) const {
    MlirStringRef bytes = toStringRef(bundle);
    MlirTileRunnable runnable;
    check(withoutGIL(
        [&] { return mlirTileBundleLoad(bytes, handle, &runnable); }));
    return toCapsule(runnable);
  }
};

struct Options : Owned<MlirTileOptions, mlirTileOptionsDestroy> {
  Options(const nb::bytes &target, const nb::bytes &entry,
          const nb::bytes &pipelineOptions, const nb::bytes &ptxas,
          const nb::bytes &tuningFile)
      : Owned(mlirTileOptionsCreate(toStringRef(target))) {
    mlirTileOptionsSetEntry(handle, toStringRef(entry));
    mlirTileOptionsSetPipelineOptions(handle, toStringRef(pipelineOptions));
    mlirTileOptionsSetPtxas(handle, toStringRef(ptxas));
    mlirTileOptionsSetTuningFile(handle, toStringRef(tuningFile));
  }
};

/// A parsed source in a context of its own. Its methods give None after an
/// error, and let other threads run.
class Program {
public:
  Program(const nb::bytes &source, const nb::bytes &name) {
    Owned<MlirDialectRegistry, mlirDialectRegistryDestroy> registry(
        mlirDialectRegistryCreate());
    mlirTileRegisterDialects(registry.handle);
    mlirTileRegisterTritonReader(registry.handle);
    context.handle = mlirContextCreateWithRegistry(registry.handle,
                                                   /*threadingEnabled=*/false);
    diagnostics.attach(context.handle);
    module.handle = mlirTileModuleCreateParse(
        context.handle, toStringRef(source), toStringRef(name));
  }

  nb::object build(const Device &device, const Options &options) {
    return collect(module.handle.ptr, [&](std::string &bundle) {
      return mlirTileBundleBuild(module.handle, device.handle, options.handle,
                                 append, &bundle);
    });
  }

  /// Compiles for the methods below.
  nb::object compile(const Options &options, bool recordsStages);

  nb::object emit(const nb::bytes &kind) {
    MlirStringRef name = toStringRef(kind);
    return collect(compilation.handle.ptr, [&](std::string &output) {
      return mlirTileCompilationEmit(compilation.handle, name, append, &output);
    });
  }

  nb::object emitReport() {
    return collect(compilation.handle.ptr, [&](std::string &report) {
      return mlirTileCompilationEmitReport(compilation.handle, append, &report);
    });
  }

  nb::object emitLibrary(const nb::bytes &fileName);

  Diagnostics diagnostics;

private:
  static nb::object collect(bool isReady, auto produce) {
    std::string output;
    if (!isReady ||
        mlirLogicalResultIsFailure(withoutGIL([&] { return produce(output); })))
      return nb::none();
    return toBytes(output);
  }

  Owned<MlirContext, mlirContextDestroy> context;
  Owned<MlirModule, mlirModuleDestroy> module;
  Owned<MlirTileCompilation, mlirTileCompilationDestroy> compilation;
};

} // namespace

nb::object Program::compile(const Options &options, bool recordsStages) {
  if (!module.handle.ptr || compilation.handle.ptr)
    return nb::none();
  using Stages = std::vector<std::pair<std::string, std::string>>;
  Stages stages;
  MlirTileStageCallback record = [](MlirStringRef pass, MlirOperation op,
                                    void *all) {
    auto &[name, text] = static_cast<Stages *>(all)->emplace_back();
    append(pass, &name);
    mlirOperationPrint(op, append, &text);
  };
  mlirTileOptionsSetRemarks(options.handle, recordsStages);
  mlirTileOptionsSetStageCallback(options.handle,
                                  recordsStages ? record : nullptr, &stages);
  compilation.handle = withoutGIL(
      [&] { return mlirTileCompile(module.handle, options.handle); });
  mlirTileOptionsSetStageCallback(options.handle, nullptr, nullptr);
  if (!compilation.handle.ptr)
    return nb::none();
  nb::list list;
  for (const auto &[name, text] : stages)
    list.append(nb::make_tuple(name.c_str(), toBytes(text)));
  return list;
}

nb::object Program::emitLibrary(const nb::bytes &fileName) {
  struct {
    std::string image, header;
  } library;
  using Library = decltype(library);
  if (!compilation.handle.ptr ||
      mlirLogicalResultIsFailure(mlirTileCompilationEmitLibrary(
          compilation.handle, toStringRef(fileName),
          [](MlirStringRef part, void *to) {
            append(part, &static_cast<Library *>(to)->image);
          },
          [](MlirStringRef part, void *to) {
            append(part, &static_cast<Library *>(to)->header);
          },
          &library)))
    return nb::none();
  return nb::make_tuple(toBytes(library.image), toBytes(library.header));
}

static nb::list listTargets() {
  nb::list targets;
  for (intptr_t pos = 0; pos < mlirTileGetNumTargets(); ++pos)
    targets.append(toStr(mlirTileGetTarget(pos)));
  return targets;
}

static nb::list listKinds(const nb::bytes &target) {
  MlirStringRef name = toStringRef(target);
  nb::list kinds;
  for (intptr_t pos = 0; pos < mlirTileTargetGetNumKinds(name); ++pos)
    kinds.append(toStr(mlirTileTargetGetKind(name, pos)));
  return kinds;
}

template <MlirStringRef (*get)(MlirTileDevice)>
static nb::str getText(const Device &device) {
  return toStr(get(device.handle));
}

// NOLINTNEXTLINE(readability-identifier-naming, bugprone-reserved-identifier)
NB_MODULE(_compiler, module) {
  using Bytes = const nb::bytes &;
  module.def("targets", listTargets);
  module.def("kinds", listKinds);
  nb::class_<Options>(module, "Options")
      .def(nb::init<Bytes, Bytes, Bytes, Bytes, Bytes>());
  nb::class_<Device>(module, "Device")
      .def(nb::init<Bytes, bool>())
      .def_prop_ro("target", getText<mlirTileDeviceGetTarget>)
      .def_prop_ro("description", getText<mlirTileDeviceGetDescription>)
      .def_prop_ro("why_emulated", getText<mlirTileDeviceWhyEmulated>)
      .def_prop_ro("pipeline_options",
                   getText<mlirTileDeviceGetPipelineOptions>)
      .def("key",
           [](const Device &device, const Options &options) {
             std::string key;
             mlirTileBundleGetKey(device.handle, options.handle, append, &key);
             return toBytes(key);
           })
      .def("load", &Device::load);
  nb::class_<Program>(module, "Program")
      .def(nb::init<Bytes, Bytes>())
      .def("build", &Program::build)
      .def("compile", &Program::compile)
      .def("emit", &Program::emit)
      .def("emit_report", &Program::emitReport)
      .def("emit_library", &Program::emitLibrary)
      .def("take_diagnostics",
           [](Program &program) { return program.diagnostics.take(); });
}
