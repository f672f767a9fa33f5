//===- Scalars.h - Elements as numbers ------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef TILE_LIB_EMULATOR_REFERENCE_SCALARS_H
#define TILE_LIB_EMULATOR_REFERENCE_SCALARS_H

#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "mlir/IR/Types.h"
#include "llvm/ADT/APFloat.h"
#include "llvm/ADT/APInt.h"

namespace mlir::tile::reference {

/// Converts between the bits of an element and a number to compute with.
class ScalarFormat {
public:
  /// The format of a scalar, or of the elements of a tile.
  explicit ScalarFormat(Type type);

  unsigned getWidth() const { return width; }
  const llvm::fltSemantics &getSemantics() const { return *semantics; }

  /// An `APInt` holds the bits of any element. A `double` or an `APFloat`
  /// holds a float exactly.
  template <typename Number>
  Number decode(uint64_t bits) const {
    if constexpr (std::is_same_v<Number, APInt>)
      return APInt(width, bits);
    else if constexpr (std::is_same_v<Number, APFloat>)
      return APFloat(*semantics, APInt(width, bits));
    else
      return decodeDouble(bits);
  }

  /// An integer wraps to the width.
  uint64_t encode(uint64_t value) const {
    return value & llvm::maskTrailingOnes<uint64_t>(width);
  }
  uint64_t encode(bool value) const { return value; }
  uint64_t encode(const APInt &value) const {
    return encode(value.getZExtValue());
  }
  /// A float rounds to nearest, ties to even.
  uint64_t encode(APFloat value) const;
  uint64_t encode(double value) const;

private:
  double decodeDouble(uint64_t bits) const;

  unsigned width;
  /// Null for an integer.
  const llvm::fltSemantics *semantics = nullptr;
};

/// In all four, -0 is less than +0. The first two keep a NaN, and the others
/// skip it.
double minimum(double a, double b);
double maximum(double a, double b);
double minimumNumber(double a, double b);
double maximumNumber(double a, double b);

APInt combine(vector::CombiningKind kind, const APInt &a, const APInt &b);
double combine(vector::CombiningKind kind, double a, double b);

} // namespace mlir::tile::reference

#endif // TILE_LIB_EMULATOR_REFERENCE_SCALARS_H
