//===- Congruence.h - Facts of the form x = r mod m -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef TILE_LIB_ANALYSIS_CONGRUENCE_H
#define TILE_LIB_ANALYSIS_CONGRUENCE_H

#include <cstdint>

namespace mlir::tile {

/// The integers `residue + k * modulus`. Modulus 0 is one value, and modulus 1
/// is all of them. The arithmetic is that of unbounded integers; `wrap`
/// accounts for overflow.
class Congruence {
public:
  Congruence() = default;
  static Congruence get(int64_t modulus, int64_t residue) {
    return normalize(modulus, residue);
  }
  static Congruence getConstant(int64_t value) { return get(0, value); }
  static Congruence getMultipleOf(int64_t factor) { return get(factor, 0); }

  int64_t getModulus() const { return modulus; }
  int64_t getResidue() const { return residue; }

  bool contains(int64_t value) const;
  bool isMultipleOf(int64_t factor) const {
    return modulus % factor == 0 && residue % factor == 0;
  }
  /// Whether any of the values is a multiple of `factor`.
  bool mayBeMultipleOf(int64_t factor) const;
  /// The largest power of two, up to `limit`, that divides every value.
  int64_t getAlignment(int64_t limit) const;

  Congruence operator+(Congruence other) const;
  Congruence operator-(Congruence other) const;
  Congruence operator*(Congruence other) const;
  /// Holds for the quotient in any rounding; says something only if the
  /// division is exact.
  Congruence divideBy(int64_t divisor) const;

  /// What is left after adding any multiple of `2^bits`.
  Congruence wrap(unsigned bits) const;
  /// Holds for the values of either.
  Congruence join(Congruence other) const;
  /// Holds for the values that are in both.
  Congruence meet(Congruence other) const;

  bool operator==(const Congruence &) const = default;

private:
  static Congruence normalize(__int128 modulus, __int128 residue);

  int64_t modulus = 1;
  int64_t residue = 0;
};

} // namespace mlir::tile

#endif // TILE_LIB_ANALYSIS_CONGRUENCE_H
