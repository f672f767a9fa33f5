//===- RuntimeModule.cpp - mlir_tile._runtime -----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Calls.h"

using namespace mlir::tile::python;

// _runtime.pyi describes these functions.

static nb::str getName(MlirTileElement element) {
  return toStr(mlirTileElementGetName(element));
}

static nb::tuple toTuple(const int64_t *extents, int32_t rank) {
  nb::list list;
  for (int64_t extent : std::span(extents, rank))
    list.append(extent);
  return nb::tuple(list);
}

static nb::tuple toTuple(const MlirTileArgumentInfo &info) {
  return nb::make_tuple(toStr(info.name), toStr(info.type), info.isArray,
                        getName(info.element), toTuple(info.sizes, info.rank),
                        info.isWritten);
}

static Imported importOne(nb::handle object) {
  std::vector<Imported> imported;
  importArgument(object, imported);
  return std::move(imported.front());
}

static nb::object describe(nb::handle object) {
  Imported imported = importOne(object);
  if (!imported.isArray())
    return nb::none();
  const MlirTileArray &array = imported.value->asArray;
  nb::str device("cpu");
  if (imported.isOnDevice())
    device = nb::str("{}:{}").format(
        array.memory.kind == MlirTileCudaMemory ? "cuda" : "rocm",
        array.memory.ordinal);
  return nb::make_tuple(
      getName(array.element), toTuple(array.sizes, array.rank),
      toTuple(array.strides, array.rank), device,
      reinterpret_cast<uintptr_t>(array.data), array.isReadOnly);
}

static void transfer(nb::handle object, nb::handle packed, bool writes) {
  Imported array = importOne(object), host = importOne(packed);
  void *stream =
      array.isOnDevice() ? array.getCurrentStream().value_or(nullptr) : nullptr;
  void *elements = host.value->asArray.data;
  check(withoutGIL([&] {
    return writes ? mlirTileArrayWrite(&array.value->asArray, stream, elements)
                  : mlirTileArrayRead(&array.value->asArray, stream, elements);
  }));
}

static nb::capsule openLibrary(const nb::bytes &path) {
  MlirTileRunnable runnable;
  check(mlirTileRunnableOpenLibrary({path.c_str(), path.size()}, &runnable));
  return toCapsule(runnable);
}

static nb::list listEntries(const nb::capsule &capsule) {
  MlirTileRunnable runnable = getRunnable(capsule);
  nb::list entries;
  for (intptr_t entry = 0; entry < mlirTileRunnableGetNumEntries(runnable);
       ++entry) {
    nb::list arguments;
    for (intptr_t pos = 0;
         pos < mlirTileRunnableGetNumArguments(runnable, entry); ++pos)
      arguments.append(
          toTuple(mlirTileRunnableGetArgument(runnable, entry, pos)));
    entries.append(nb::make_tuple(
        toStr(mlirTileRunnableGetEntryName(runnable, entry)), arguments));
  }
  return entries;
}

static nb::list listParams(const nb::capsule &capsule) {
  MlirTileRunnable runnable = getRunnable(capsule);
  nb::list params;
  for (intptr_t param = 0; param < mlirTileRunnableGetNumParams(runnable);
       ++param)
    params.append(toTuple(mlirTileRunnableGetParam(runnable, param)));
  return params;
}

static nb::object getParam(const nb::capsule &capsule, intptr_t param) {
  MlirTileValue value =
      mlirTileRunnableGetParamValue(getRunnable(capsule), param);
  if (value.kind == MlirTileFloatValue)
    return nb::float_(value.asFloat);
  return nb::int_(value.asSigned);
}

static bool setParam(const nb::capsule &capsule, intptr_t param,
                     nb::handle object) {
  Imported number = importOne(object);
  if (number.value)
    check(mlirTileRunnableSetParamValue(getRunnable(capsule), param,
                                        &*number.value));
  return number.value.has_value();
}

/// Calls `use` with the arguments that `objects` are.
static auto withArguments(const nb::args &objects, auto use) {
  std::vector<Imported> imported;
  std::vector<const Imported *> arguments;
  imported.reserve(objects.size());
  arguments.reserve(objects.size());
  for (nb::handle object : objects) {
    importArgument(object, imported);
    arguments.push_back(&imported.back());
  }
  return use(arguments);
}

static void bindEntry(nb::module_ &module) {
  nb::class_<Entry>(module, "Entry")
      .def(nb::init<nb::capsule, intptr_t>())
      .def(
          "__call__",
          [](const Entry &entry, const nb::args &args, nb::handle stream) {
            withArguments(args, [&](auto &all) { entry.call(all, stream); });
          },
          nb::arg("args"), nb::arg("stream").none() = nb::none())
      .def(
          "_time",
          [](const Entry &entry, const nb::args &args, nb::handle stream,
             intptr_t repeats) {
            return withArguments(args, [&](auto &all) {
              return entry.time(all, stream, repeats);
            });
          },
          nb::arg("args"), nb::arg("stream").none(), nb::arg("repeats"));
}

// NOLINTNEXTLINE(readability-identifier-naming, bugprone-reserved-identifier)
NB_MODULE(_runtime, module) {
  // Kernels are mostly globals, some of which outlive the interpreter's end.
  nb::set_leak_warnings(false);
  bindEntry(module);
  bindDispatcher(module);
  module.def("describe", describe, nb::arg().none());
  module.def("transfer", transfer);
  module.def("open_library", openLibrary);
  module.def("entries", listEntries);
  module.def("params", listParams);
  module.def("get_param", getParam);
  module.def("set_param", setParam, nb::arg(), nb::arg(), nb::arg().none());
  module.def("target", [](const nb::capsule &capsule) {
    return toStr(mlirTileRunnableGetTarget(getRunnable(capsule)));
  });
  module.def("statistics", [](const nb::capsule &capsule) {
    std::string json;
    mlirTileRunnableGetStatistics(getRunnable(capsule), append, &json);
    return toStr(toStringRef(json));
  });
  module.def("synchronize", [](const nb::capsule &capsule) {
    MlirTileRunnable runnable = getRunnable(capsule);
    check(withoutGIL([&] { return mlirTileRunnableSynchronize(runnable); }));
  });
}
