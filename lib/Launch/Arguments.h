//===- Arguments.h - Checks values against an entry -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef TILE_LIB_LAUNCH_ARGUMENTS_H
#define TILE_LIB_LAUNCH_ARGUMENTS_H

#include "Launch/Places.h"
#include "Launch/Strides.h"
#include "Runtime/Interface.h"

namespace mlir::tile::launch {

using Values = std::span<const MlirTileValue>;

inline Extents getSizes(const MlirTileArray &array) {
  return {array.sizes, static_cast<size_t>(array.rank)};
}
inline Extents getStrides(const MlirTileArray &array) {
  return {array.strides, static_cast<size_t>(array.rank)};
}

/// Checks the number of values, and that each is an array or a number of a type
/// that its argument takes.
runtime::Status checkTypes(const runtime::EntrySignature &entry, Values values);

/// The arguments of one call, as its entry sees them.
struct BoundArguments {
  struct Argument {
    /// The bits of a scalar, or the address of an array's first element.
    uint64_t word = 0;
    /// Null for a scalar.
    const MlirTileArray *array = nullptr;
    /// The array's, but for those that lead to no second element: any library
    /// may set these as it likes, and here they are what the type expects.
    Extents strides;
  };

  /// Checks all that `checkTypes`, which must have passed, does not. Arrays may
  /// be on the host or in `deviceMemory`.
  runtime::Status bind(const runtime::EntrySignature &entry, Values values,
                       MlirTileMemoryKind deviceMemory);

  /// What the entry's host code takes.
  std::vector<uint64_t> getWords(const runtime::EntrySignature &entry) const;

  std::vector<Argument> arguments;
  /// Where all the arrays are.
  MlirTileMemory memory = kHost;

private:
  std::vector<int64_t> allStrides;
};

} // namespace mlir::tile::launch

#endif // TILE_LIB_LAUNCH_ARGUMENTS_H
