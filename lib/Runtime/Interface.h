//===- Interface.h - What a caller must know of a program -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef TILE_LIB_RUNTIME_INTERFACE_H
#define TILE_LIB_RUNTIME_INTERFACE_H

#include <cstdint>
#include <string>
#include <vector>

// Libraries hold these structures in the form of Launch/Serialization.h, so any
// change to them needs a new `kLibraryInterfaceVersion`.

namespace mlir::tile::runtime {

/// One value that the caller of an entry passes.
struct EntryParameter {
  enum class Kind { Scalar, Pointer, Size, Stride };

  Kind kind;
  /// The argument of the source function that it belongs to.
  unsigned argument;
  /// Of a size or a stride.
  unsigned dimension = 0;
};

enum class ScalarType : uint8_t { I1, I8, I16, I32, I64, F16, BF16, F32, F64 };

/// An argument of an entry, or a `tile.param`.
struct ArgumentInfo {
  /// Stands for a size or a stride that the caller chooses.
  static constexpr int64_t kDynamic = INT64_MIN;

  /// May be empty.
  std::string name;
  /// As MLIR prints it.
  std::string type;
  ScalarType element = ScalarType::I64;
  bool isArray = false;
  /// False only if the entry surely leaves the array as it is.
  bool isWritten = false;
  /// Whether the strides follow from the sizes, whatever `strides` says.
  bool isRowMajor = false;
  std::vector<int64_t> sizes, strides;
};

struct EntrySignature {
  std::string name;
  std::vector<ArgumentInfo> arguments;
  std::vector<EntryParameter> parameters;
};

struct Interface {
  std::string target;
  std::vector<EntrySignature> entries;
  std::vector<ArgumentInfo> params;
};

} // namespace mlir::tile::runtime

#endif // TILE_LIB_RUNTIME_INTERFACE_H
