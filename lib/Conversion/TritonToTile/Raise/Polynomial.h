//===- Polynomial.h - Integer polynomials ---------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef TILE_LIB_CONVERSION_TRITONTOTILE_RAISE_POLYNOMIAL_H
#define TILE_LIB_CONVERSION_TRITONTOTILE_RAISE_POLYNOMIAL_H

#include "mlir/Support/LLVM.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/SmallVector.h"

#include <map>
#include <optional>
#include <tuple>

namespace mlir::tile {

using Variable = unsigned;

/// A product of variables, which are sorted and may repeat.
using Monomial = SmallVector<Variable, 3>;

/// A sum of monomials with coefficients of 64 bits.
class Polynomial {
public:
  Polynomial(int64_t constant = 0) { add({}, constant); }
  Polynomial(const Monomial &monomial, int64_t coefficient) {
    add(monomial, coefficient);
  }
  static Polynomial of(Variable variable) { return {Monomial{variable}, 1}; }

  /// Whether a coefficient has wrapped on the way, which leaves the sum only
  /// congruent to the true one.
  bool hasWrapped() const { return wrapped; }
  /// None has the coefficient zero.
  const std::map<Monomial, int64_t> &getTerms() const { return terms; }
  int64_t getCoefficient(const Monomial &monomial) const;
  std::optional<int64_t> getConstant() const;
  size_t getDegree() const;
  /// Divides every coefficient; zero for the zero polynomial.
  uint64_t getCommonFactor() const;
  /// Whether no coefficient is negative.
  bool isPositiveSum() const;
  bool mentions(function_ref<bool(Variable)> matches) const;

  /// The terms that have a variable that `matches`.
  Polynomial termsWith(function_ref<bool(Variable)> matches) const;
  /// The terms with a positive coefficient.
  Polynomial positiveTerms() const;
  Polynomial substitute(function_ref<Polynomial(Variable)> replace) const;
  /// Writes this as a sum of monomials in the variables that `matches`, with
  /// coefficients in the others.
  std::map<Monomial, Polynomial>
  collect(function_ref<bool(Variable)> matches) const;
  /// Divides each coefficient, toward zero.
  Polynomial divideBy(int64_t divisor) const;
  /// The number that gives this when multiplied by `unit`, if there is one.
  std::optional<int64_t> getMultipleOf(const Polynomial &unit) const;
  /// Whether this has each term of `part`, with the same sign and at least its
  /// magnitude.
  bool covers(const Polynomial &part) const;

  friend Polynomial operator+(Polynomial lhs, const Polynomial &rhs);
  friend Polynomial operator*(const Polynomial &lhs, const Polynomial &rhs);
  friend Polynomial operator-(const Polynomial &lhs, const Polynomial &rhs) {
    return lhs + rhs * -1;
  }
  bool operator==(const Polynomial &other) const = default;
  bool operator<(const Polynomial &other) const {
    return std::tie(wrapped, terms) < std::tie(other.wrapped, other.terms);
  }

private:
  void add(const Monomial &monomial, int64_t coefficient);

  std::map<Monomial, int64_t> terms;
  bool wrapped = false;
};

} // namespace mlir::tile

#endif // TILE_LIB_CONVERSION_TRITONTOTILE_RAISE_POLYNOMIAL_H
