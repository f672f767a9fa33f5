//===- Polynomial.cpp - Integer polynomials -------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Conversion/TritonToTile/Raise/Polynomial.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/MathExtras.h"

#include <numeric>

using namespace mlir;
using namespace mlir::tile;

void Polynomial::add(const Monomial &monomial, int64_t coefficient) {
  int64_t &sum = terms[monomial];
  wrapped |= llvm::AddOverflow(sum, coefficient, sum) != 0 || sum == INT64_MIN;
  if (sum == 0)
    terms.erase(monomial);
}

int64_t Polynomial::getCoefficient(const Monomial &monomial) const {
  auto found = terms.find(monomial);
  return found == terms.end() ? 0 : found->second;
}

std::optional<int64_t> Polynomial::getConstant() const {
  if (wrapped || getDegree() > 0)
    return std::nullopt;
  return getCoefficient({});
}

size_t Polynomial::getDegree() const {
  size_t degree = 0;
  for (const Monomial &monomial : llvm::make_first_range(terms))
    degree = std::max(degree, monomial.size());
  return degree;
}

uint64_t Polynomial::getCommonFactor() const {
  uint64_t factor = 0;
  for (int64_t coefficient : llvm::make_second_range(terms))
    factor = std::gcd(factor, llvm::AbsoluteValue(coefficient));
  return factor;
}

bool Polynomial::isPositiveSum() const { return positiveTerms() == *this; }

bool Polynomial::mentions(function_ref<bool(Variable)> matches) const {
  return !termsWith(matches).terms.empty();
}

Polynomial Polynomial::termsWith(function_ref<bool(Variable)> matches) const {
  Polynomial result = *this;
  std::erase_if(result.terms, [&](const auto &term) {
    return llvm::none_of(term.first, matches);
  });
  return result;
}

Polynomial Polynomial::positiveTerms() const {
  Polynomial result = *this;
  std::erase_if(result.terms, [](const auto &term) { return term.second < 0; });
  return result;
}

Polynomial
Polynomial::substitute(function_ref<Polynomial(Variable)> replace) const {
  Polynomial sum;
  sum.wrapped = wrapped;
  for (const auto &[monomial, coefficient] : terms) {
    Polynomial product = coefficient;
    for (Variable variable : monomial)
      product = product * replace(variable);
    sum = sum + product;
  }
  return sum;
}

std::map<Monomial, Polynomial>
Polynomial::collect(function_ref<bool(Variable)> matches) const {
  std::map<Monomial, Polynomial> groups;
  for (const auto &[monomial, coefficient] : terms) {
    Monomial matched, others;
    for (Variable variable : monomial)
      (matches(variable) ? matched : others).push_back(variable);
    groups[matched].add(others, coefficient);
    groups[matched].wrapped |= wrapped;
  }
  return groups;
}

Polynomial Polynomial::divideBy(int64_t divisor) const {
  if (wrapped)
    return *this;
  Polynomial result;
  for (const auto &[monomial, coefficient] : terms)
    result.add(monomial, coefficient / divisor);
  return result;
}

std::optional<int64_t> Polynomial::getMultipleOf(const Polynomial &unit) const {
  if (unit.terms.empty())
    return std::nullopt;
  const auto &[monomial, coefficient] = *unit.terms.begin();
  int64_t factor = divideBy(coefficient).getCoefficient(monomial);
  if (unit * factor != *this)
    return std::nullopt;
  return factor;
}

bool Polynomial::covers(const Polynomial &part) const {
  return llvm::all_of(part.terms, [&](const auto &term) {
    int64_t own = getCoefficient(term.first);
    return term.second > 0 ? own >= term.second : own <= term.second;
  });
}

namespace mlir::tile {

Polynomial operator+(Polynomial lhs, const Polynomial &rhs) {
  for (const auto &[monomial, coefficient] : rhs.terms)
    lhs.add(monomial, coefficient);
  lhs.wrapped |= rhs.wrapped;
  return lhs;
}

Polynomial operator*(const Polynomial &lhs, const Polynomial &rhs) {
  Polynomial product;
  product.wrapped = lhs.wrapped || rhs.wrapped;
  for (const auto &[left, leftCoefficient] : lhs.terms) {
    for (const auto &[right, rightCoefficient] : rhs.terms) {
      Monomial both;
      std::ranges::merge(left, right, std::back_inserter(both));
      int64_t coefficient = 0;
      product.wrapped |= llvm::MulOverflow(leftCoefficient, rightCoefficient,
                                           coefficient) != 0;
      product.add(both, coefficient);
    }
  }
  return product;
}

} // namespace mlir::tile
