//===- Bindings.h - What both extensions need -----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef TILE_PYTHON_SRC_BINDINGS_H
#define TILE_PYTHON_SRC_BINDINGS_H

#include "tile-c/Runtime.h"

#include <nanobind/nanobind.h>

#include <string>
#include <string_view>

namespace mlir::tile::python {

namespace nb = nanobind;

/// Names the capsule in which one extension hands a runnable to the other.
constexpr char kRunnableCapsule[] = "mlir_tile.Runnable";

inline nb::capsule toCapsule(MlirTileRunnable runnable) {
  return {runnable.ptr, kRunnableCapsule,
          [](void *owned) noexcept { mlirTileRunnableDestroy({owned}); }};
}

inline MlirStringRef toStringRef(std::string_view text) {
  return {text.data(), text.size()};
}

inline MlirStringRef toStringRef(const nb::bytes &bytes) {
  return {bytes.c_str(), bytes.size()};
}

/// A program's strings need not be UTF-8.
inline nb::str toStr(MlirStringRef text) {
  return nb::steal<nb::str>(PyUnicode_DecodeUTF8(
      text.data, static_cast<Py_ssize_t>(text.length), "backslashreplace"));
}

/// A `MlirStringCallback` whose user data is a `std::string`.
inline void append(MlirStringRef part, void *text) {
  static_cast<std::string *>(text)->append(part.data, part.length);
}

/// Raises the exception for a failure of the C API.
inline void check(MlirTileResult result) {
  if (result == MlirTileOk)
    return;
  nb::object type;
  if (result == MlirTileWrongType)
    type = nb::borrow(PyExc_TypeError);
  else if (result == MlirTileInvalidArgument)
    type = nb::borrow(PyExc_ValueError);
  else if (result == MlirTileOutOfMemory)
    type = nb::borrow(PyExc_MemoryError);
  else
    type = nb::module_::import_("mlir_tile.errors")
               .attr(result == MlirTileAssertionFailed ? "KernelAssertionError"
                                                       : "DeviceError");
  PyErr_SetObject(type.ptr(), toStr(mlirTileGetMessage()).ptr());
  nb::raise_python_error();
}

/// Lets other threads run during `work`, which must not touch Python.
auto withoutGIL(auto work) {
  nb::gil_scoped_release release;
  return work();
}

} // namespace mlir::tile::python

#endif // TILE_PYTHON_SRC_BINDINGS_H
