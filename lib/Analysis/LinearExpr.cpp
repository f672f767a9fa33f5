//===- LinearExpr.cpp - Linear expressions and their inequalities ---------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Analysis/LinearExpr.h"

#include "mlir/Analysis/Presburger/Simplex.h"
#include "mlir/Analysis/Presburger/Utils.h"
#include "llvm/ADT/MapVector.h"

using namespace mlir;
using namespace mlir::tile;
using llvm::DynamicAPInt;

DynamicAPInt LinearExpr::getCoefficient(Quantity quantity) const {
  for (const Term &term : terms)
    if (term.quantity == quantity)
      return term.coefficient;
  return DynamicAPInt(0);
}

LinearExpr LinearExpr::operator+(const LinearExpr &other) const {
  LinearExpr sum = *this;
  sum.constant += other.constant;
  for (const Term &term : other.terms) {
    Term *same = llvm::find_if(sum.terms, [&](const Term &candidate) {
      return candidate.quantity == term.quantity;
    });
    if (same == sum.terms.end())
      sum.terms.push_back(term);
    else if (same->coefficient == -term.coefficient)
      sum.terms.erase(same);
    else
      same->coefficient += term.coefficient;
  }
  return sum;
}

LinearExpr LinearExpr::operator*(int64_t factor) const {
  if (factor == 0)
    return {};
  LinearExpr product = *this;
  product.constant *= factor;
  for (Term &term : product.terms)
    term.coefficient *= factor;
  return product;
}

static DynamicAPInt getLowerBound(const LinearExpr &expr,
                                  FactsLookup getFacts) {
  DynamicAPInt bound = expr.getConstant();
  for (const auto &[quantity, coefficient] : expr.getTerms()) {
    IntegerFacts facts = getFacts(quantity);
    bound += coefficient * (coefficient > 0 ? facts.getMin() : facts.getMax());
  }
  return bound;
}

bool tile::impliesNonNegative(ArrayRef<LinearExpr> known,
                              const LinearExpr &goal, FactsLookup getFacts) {
  if (getLowerBound(goal, getFacts) >= 0)
    return true;
  if (known.empty())
    return false;

  // Look for a contradiction in `known` and `goal < 0`.
  SmallVector<LinearExpr> rows(known);
  rows.push_back(goal * -1 - 1);
  llvm::SmallMapVector<Quantity, IntegerFacts, 8> columns;
  for (const LinearExpr &row : rows)
    for (const LinearExpr::Term &term : row.getTerms())
      columns.try_emplace(term.quantity, getFacts(term.quantity));
  for (const auto &[quantity, facts] : columns) {
    rows.push_back(LinearExpr(quantity) - facts.getMin());
    rows.push_back(LinearExpr(facts.getMax()) - LinearExpr(quantity));
  }

  // The simplex works on rationals. Writing each quantity as `m * k + r` and
  // rounding each row to its common factor recovers most of what integers add:
  // that multiples of 8 which differ, differ by 8.
  presburger::Simplex simplex(columns.size());
  for (const LinearExpr &row : rows) {
    SmallVector<DynamicAPInt> coefficients;
    DynamicAPInt constant = row.getConstant();
    for (const auto &[quantity, facts] : columns) {
      DynamicAPInt coefficient = row.getCoefficient(quantity);
      coefficients.push_back(coefficient * facts.getCongruence().getModulus());
      constant += coefficient * facts.getCongruence().getResidue();
    }
    DynamicAPInt factor = presburger::normalizeRange(coefficients);
    coefficients.push_back(factor > 1 ? floorDiv(constant, factor) : constant);
    simplex.addInequality(coefficients);
    if (simplex.isEmpty())
      return true;
  }
  return false;
}

bool tile::isMultipleOf(const LinearExpr &expr, int64_t factor,
                        FactsLookup getFacts) {
  auto reduce = [&](const DynamicAPInt &value) {
    return Congruence::get(factor, static_cast<int64_t>(value % factor));
  };
  Congruence sum = reduce(expr.getConstant());
  for (const auto &[quantity, coefficient] : expr.getTerms())
    sum = sum + reduce(coefficient) * getFacts(quantity).getCongruence();
  return sum.isMultipleOf(factor);
}
