//===- Symbols.h - What variables stand for -------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef TILE_LIB_CONVERSION_TRITONTOTILE_RAISE_SYMBOLS_H
#define TILE_LIB_CONVERSION_TRITONTOTILE_RAISE_SYMBOLS_H

#include "Conversion/TritonToTile/Raise/Polynomial.h"
#include "Dialect/Tile/Transforms/IndexBuilder.h"
#include "Dialect/Tile/Transforms/Transforms.h"

#include <set>

namespace mlir::tile {

/// Polynomials in values of the host, each of which must be at least zero, as
/// must each of their variables.
using Conditions = std::set<Polynomial>;

/// The variables of one launch. The first stand for an element's coordinates in
/// its tile; the others for scalars, as signed numbers.
class Symbols {
public:
  enum class Kind { Scalar, Quotient, Remainder, Minimum, Maximum };

  struct Symbol {
    Kind kind;
    /// For `Scalar`; the other kinds apply to `lhs` and `rhs`.
    Value value;
    Polynomial lhs, rhs;
    /// Whether only the device knows it.
    bool varies;
  };

  explicit Symbols(LaunchOp launch) : launch(launch) {}

  static bool isAxis(Variable variable) { return variable < kMaxTileRank; }
  const Symbol &operator[](Variable variable) const {
    return symbols[variable - kMaxTileRank];
  }
  bool varies(Variable variable) const {
    return isAxis(variable) || (*this)[variable].varies;
  }
  bool varies(const Polynomial &polynomial) const {
    return getVaryingTerms(polynomial) != 0;
  }
  Polynomial getVaryingTerms(const Polynomial &polynomial) const {
    return polynomial.termsWith([&](Variable each) { return varies(each); });
  }
  /// What the types of its variables tell of a polynomial's magnitude.
  double getMagnitudeLimit(const Polynomial &polynomial) const;

  Polynomial get(Value scalar);
  /// A quotient or a remainder is right only for operands that are not
  /// negative, and a divisor that is not zero.
  Polynomial get(Kind kind, const Polynomial &lhs, const Polynomial &rhs);

  /// An `index` that is congruent to `polynomial`, which has no axes.
  Value build(const IndexBuilder &build, const Polynomial &polynomial) const;

  /// Whether `conditions` could hold, as far as is plain to see.
  static bool mayHold(const Conditions &conditions);
  /// Host code that is true only if `conditions` hold. It is false as well
  /// where a number is too large for it.
  Value buildTest(const IndexBuilder &build,
                  const Conditions &conditions) const;

private:
  LaunchOp launch;
  std::vector<Symbol> symbols;
  DenseMap<Value, Variable> byValue;
  std::map<std::tuple<Kind, Polynomial, Polynomial>, Variable> byOperands;
};

} // namespace mlir::tile

#endif // TILE_LIB_CONVERSION_TRITONTOTILE_RAISE_SYMBOLS_H
