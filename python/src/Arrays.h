//===- Arrays.h - Python objects as arrays and numbers --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef TILE_PYTHON_SRC_ARRAYS_H
#define TILE_PYTHON_SRC_ARRAYS_H

#include "Bindings.h"
#include "DLPack.h"

#include <optional>
#include <vector>

namespace mlir::tile::python {

/// How objects of one type become values; see mlir_tile/_producers.py.
struct Producer {
  enum class Kind { Other, Bool, Int, Float, Array };

  /// Asks Python only once for each type.
  static const Producer &get(nb::handle object);

  Kind kind = Kind::Other;
  nb::object methods;
  const dlpack::ExchangeAPI *exchange = nullptr;
  bool isImmutable = false;
  /// May be None.
  nb::object isNegated;
};

/// An argument of a call. Its arrays stay in place when it is moved.
class Imported {
public:
  /// An object that is no array or number has no value. Raises whatever an
  /// array's library does if it cannot share the array.
  explicit Imported(nb::handle object);
  Imported(Imported &&) = default;
  Imported &operator=(Imported &&) = default;

  bool isArray() const { return producer->kind == Producer::Kind::Array; }
  bool isOnDevice() const {
    return isArray() && value->asArray.memory.kind != MlirTileHostMemory;
  }

  /// The stream on which the library of a device array now works, if it tells.
  std::optional<void *> getCurrentStream() const;
  /// Makes `stream` wait for the work that produces a device array.
  void orderBefore(void *stream) const;

  nb::handle object;
  const Producer *producer;
  std::optional<MlirTileValue> value;

private:
  void importArray();
  void importInteger();

  /// Keeps the memory alive.
  nb::object capsule;
  /// The sizes, then the strides.
  std::vector<int64_t> extents;
};

} // namespace mlir::tile::python

#endif // TILE_PYTHON_SRC_ARRAYS_H
