//===- LinearExpr.h - Linear expressions and their inequalities -----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef TILE_LIB_ANALYSIS_LINEAREXPR_H
#define TILE_LIB_ANALYSIS_LINEAREXPR_H

#include "Analysis/IntegerFacts.h"
#include "Analysis/Quantity.h"

#include "llvm/ADT/DynamicAPInt.h"

namespace mlir::tile {

/// A sum of multiples of quantities and a constant, in unbounded integers.
class LinearExpr {
public:
  struct Term {
    Quantity quantity;
    llvm::DynamicAPInt coefficient;
  };

  LinearExpr(int64_t constant = 0) : constant(constant) {}
  explicit LinearExpr(Quantity quantity)
      : terms({{quantity, llvm::DynamicAPInt(1)}}), constant(0) {}

  ArrayRef<Term> getTerms() const { return terms; }
  const llvm::DynamicAPInt &getConstant() const { return constant; }
  llvm::DynamicAPInt getCoefficient(Quantity quantity) const;

  LinearExpr operator+(const LinearExpr &other) const;
  LinearExpr operator-(const LinearExpr &other) const {
    return *this + other * -1;
  }
  LinearExpr operator*(int64_t factor) const;

private:
  SmallVector<Term, 2> terms;
  llvm::DynamicAPInt constant;
};

using FactsLookup = function_ref<IntegerFacts(Quantity)>;

/// Whether `goal >= 0` follows from the facts of each quantity and from
/// `known`, whose expressions are all at least zero.
bool impliesNonNegative(ArrayRef<LinearExpr> known, const LinearExpr &goal,
                        FactsLookup getFacts);

/// Whether `expr` is always a multiple of `factor`.
bool isMultipleOf(const LinearExpr &expr, int64_t factor, FactsLookup getFacts);

} // namespace mlir::tile

#endif // TILE_LIB_ANALYSIS_LINEAREXPR_H
