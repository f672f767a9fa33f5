//===- LayoutDigit.h - One digit of a layout ------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef TILE_DIALECT_TILE_IR_LAYOUTDIGIT_H
#define TILE_DIALECT_TILE_IR_LAYOUTDIGIT_H

#include "llvm/ADT/Hashing.h"

#include <cstdint>

namespace mlir::tile {

/// Takes `size` values, and adds its value times `stride` to a slot's
/// coordinate in dimension `dim`. Stride zero replicates.
struct LayoutDigit {
  int64_t size;
  int64_t dim;
  int64_t stride;

  bool replicates() const { return stride == 0; }
  bool movesAlong(int64_t axis) const { return stride != 0 && dim == axis; }
  bool operator==(const LayoutDigit &) const = default;
};

// NOLINTNEXTLINE(readability-identifier-naming): LLVM looks this name up.
inline llvm::hash_code hash_value(const LayoutDigit &digit) {
  return llvm::hash_combine(digit.size, digit.dim, digit.stride);
}

} // namespace mlir::tile

#endif // TILE_DIALECT_TILE_IR_LAYOUTDIGIT_H
