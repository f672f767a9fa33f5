//===- Masks.cpp - Masks as conjunctions of polynomials -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Conversion/TritonToTile/Raise/Forms.h"

#include "mlir/IR/Matchers.h"

using namespace mlir;
using namespace mlir::tile;
using MaybePolynomial = std::optional<Polynomial>;

/// Past this limit an access stays a gather.
static constexpr size_t kMaxConjuncts = 32;

MaybePolynomial Forms::getSlack(arith::CmpIOp comparison, bool holds) {
  using enum arith::CmpIPredicate;
  arith::CmpIPredicate predicate = comparison.getPredicate();
  if (!holds)
    predicate = arith::invertPredicate(predicate);
  auto is = [&](auto... predicates) {
    return ((predicate == predicates) || ...);
  };
  if (is(eq, ne))
    return std::nullopt;
  auto getSide = [&](Value side) -> MaybePolynomial {
    MaybePolynomial form =
        is(ult, ule, ugt, uge) ? getNatural(side) : getExact(side);
    return form && assumeFits(*form, getShape(side.getType()), kMaxExactBits)
               ? form
               : std::nullopt;
  };
  MaybePolynomial lhs = getSide(comparison.getLhs()),
                  rhs = getSide(comparison.getRhs());
  if (!lhs || !rhs)
    return std::nullopt;
  return (is(slt, sle, ult, ule) ? *rhs - *lhs : *lhs - *rhs) -
         is(slt, sgt, ult, ugt);
}

LogicalResult Forms::getConjuncts(Value mask, bool holds,
                                  SmallVectorImpl<Conjunct> &conjuncts) {
  llvm::SaveAndRestore deeper(depth, depth + 1);
  if (depth > kMaxDepth || conjuncts.size() > kMaxConjuncts)
    return failure();
  Operation *op = mask.getDefiningOp();
  if (holds ? isa_and_present<arith::AndIOp>(op)
            : isa_and_present<arith::OrIOp>(op))
    return failure(failed(getConjuncts(op->getOperand(0), holds, conjuncts)) ||
                   failed(getConjuncts(op->getOperand(1), holds, conjuncts)));
  if (auto coordinates = op ? mapAxes(op) : std::nullopt) {
    size_t known = conjuncts.size();
    if (failed(getConjuncts(op->getOperand(0), holds, conjuncts)))
      return failure();
    for (Conjunct &conjunct : llvm::drop_begin(conjuncts, known))
      if (conjunct.slack)
        conjunct.slack = moveAxes(*conjunct.slack, *coordinates);
    return success();
  }

  Conjunct conjunct;
  if (holds && !isTileType(mask.getType()))
    conjunct.scalar = mask;
  if (APInt constant; matchPattern(mask, m_ConstantInt(&constant)))
    conjunct.slack = constant.isZero() == holds ? -1 : 0;
  if (auto comparison = dyn_cast_if_present<arith::CmpIOp>(op))
    if (MaybePolynomial slack; tryAssuming([&] {
          slack = getSlack(comparison, holds);
          return slack.has_value();
        }))
      conjunct.slack = slack;
  conjuncts.push_back(conjunct);
  return success(conjunct.slack || conjunct.scalar);
}
