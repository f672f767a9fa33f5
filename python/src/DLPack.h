//===- DLPack.h - The parts of DLPack 1 that we read ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef TILE_PYTHON_SRC_DLPACK_H
#define TILE_PYTHON_SRC_DLPACK_H

#include <nanobind/ndarray.h>

namespace mlir::tile::python::dlpack {

/// An unversioned capsule starts with one.
using Tensor = nanobind::dlpack::dltensor;

constexpr uint32_t kMajorVersion = 1;

struct Version {
  uint32_t major, minor;
};

struct VersionedTensor {
  static constexpr uint64_t kReadOnly = 1, kCopied = 2;

  Version version;
  void *manager;
  void (*deleter)(VersionedTensor *);
  uint64_t flags;
  Tensor tensor;
};

/// What `__dlpack_c_exchange_api__` holds. A failure sets Python's error.
struct ExchangeAPI {
  Version version;
  const ExchangeAPI *older;
  void *allocate, *toManaged, *fromManaged;
  /// May be null. The result lasts only until Python code next runs.
  int (*describe)(void *object, Tensor *tensor);
  int (*getCurrentStream)(int32_t deviceType, int32_t ordinal, void **stream);
};

} // namespace mlir::tile::python::dlpack

#endif // TILE_PYTHON_SRC_DLPACK_H
