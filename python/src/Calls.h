//===- Calls.h - Calling an entry on Python objects -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef TILE_PYTHON_SRC_CALLS_H
#define TILE_PYTHON_SRC_CALLS_H

#include "Arrays.h"

#include <span>

namespace mlir::tile::python {

struct Entry {
  /// `capsule` owns the runnable.
  Entry(nb::capsule capsule, intptr_t number);

  /// `stream` is None, or what `_producers.stream_handle` takes.
  void call(std::span<const Imported *const> arguments,
            nb::handle stream) const;
  /// The seconds for all `repeats`.
  double time(std::span<const Imported *const> arguments, nb::handle stream,
              intptr_t repeats) const;

  nb::capsule capsule;
  MlirTileRunnable runnable;
  intptr_t number;
};

inline MlirTileRunnable getRunnable(const nb::capsule &capsule) {
  return {capsule.data(kRunnableCapsule)};
}

/// Appends `object`. A library's refusal to share it becomes a TypeError.
void importArgument(nb::handle object, std::vector<Imported> &arguments);

/// Adds the class `Dispatcher` of mlir_tile/module.py's base.
void bindDispatcher(nb::module_ &module);

} // namespace mlir::tile::python

#endif // TILE_PYTHON_SRC_CALLS_H
