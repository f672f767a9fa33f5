//===- Forms.cpp - Integer values as polynomials --------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Conversion/TritonToTile/Raise/Forms.h"

#include "Conversion/TritonToTile/Raise/Influence.h"

#include "mlir/IR/Matchers.h"

#include <cmath>

using namespace mlir;
using namespace mlir::tile;
using Kind = Symbols::Kind;
using MaybePolynomial = std::optional<Polynomial>;

/// Past these limits an access stays a gather.
static constexpr size_t kMaxTerms = 24;
static constexpr size_t kMaxDegree = 4;

static unsigned getBits(Value value) { return Quantity(value).getBits(); }

bool Forms::tryAssuming(function_ref<bool()> attempt) {
  Conditions outer = std::exchange(assumed, {});
  bool isKept = attempt() && Symbols::mayHold(assumed);
  if (isKept)
    outer.merge(assumed);
  assumed = std::move(outer);
  return isKept;
}

std::optional<SmallVector<Polynomial>> Forms::mapAxes(Operation *op) {
  if (!isa<BroadcastOp, ReshapeOp, TransposeOp>(op))
    return std::nullopt;
  ArrayRef<int64_t> from = getShape(op->getOperand(0).getType()),
                    to = getShape(op->getResult(0).getType());
  SmallVector<Polynomial> coordinates(from.size());
  if (auto broadcast = dyn_cast<BroadcastOp>(op)) {
    for (auto [axis, dim] : llvm::enumerate(broadcast.getDims()))
      coordinates[axis] = from[axis] == 1 ? 0 : Polynomial::of(dim);
    return coordinates;
  }
  if (auto transpose = dyn_cast<TransposeOp>(op)) {
    for (auto [dim, axis] : llvm::enumerate(transpose.getPermutation()))
      coordinates[axis] = Polynomial::of(dim);
    return coordinates;
  }
  // A reshape may split axes, but not join them.
  Variable dim = 0;
  for (auto [size, coordinate] : llvm::zip_equal(from, coordinates)) {
    int64_t covered = 1;
    for (; covered < size; covered *= to[dim++])
      if (to[dim] > 1)
        coordinate = coordinate * to[dim] + Polynomial::of(dim);
    if (covered != size)
      return std::nullopt;
  }
  return coordinates;
}

Polynomial Forms::moveAxes(const Polynomial &polynomial,
                           ArrayRef<Polynomial> coordinates) {
  return polynomial.substitute([&](Variable variable) {
    return Symbols::isAxis(variable) ? coordinates[variable]
                                     : Polynomial::of(variable);
  });
}

MaybePolynomial Forms::getCongruent(Value value) {
  return remember(congruents, value, [&]() -> MaybePolynomial {
    MaybePolynomial form;
    if (depth < kMaxDepth && getBits(value) > 1 && tryAssuming([&] {
          Operation *op = value.getDefiningOp();
          form = op ? derive(op) : deriveCarried(cast<BlockArgument>(value));
          return form && !form->hasWrapped() &&
                 form->getTerms().size() <= kMaxTerms &&
                 form->getDegree() <= kMaxDegree;
        }))
      return form;
    if (isTileType(value.getType()))
      return std::nullopt;
    return symbols.get(value);
  });
}

bool Forms::assumeFits(const Polynomial &polynomial, ArrayRef<int64_t> shape,
                       unsigned bits) {
  bits = std::min(bits, kMaxExactBits);
  if (symbols.getMagnitudeLimit(polynomial) < std::ldexp(1, bits - 1))
    return true;
  Interval interval = getInterval(polynomial, shape);
  if (!interval.low || !interval.high)
    return false;
  assume(*interval.low - llvm::minIntN(bits));
  assume(llvm::maxIntN(bits) - *interval.high);
  return true;
}

MaybePolynomial Forms::getExact(Value value) {
  bool isScalar = !isTileType(value.getType());
  MaybePolynomial form;
  if (tryAssuming([&] {
        form = getCongruent(value);
        return form &&
               ((isScalar && form == symbols.get(value)) ||
                assumeFits(*form, getShape(value.getType()), getBits(value)));
      }))
    return form;
  return isScalar ? MaybePolynomial(symbols.get(value)) : std::nullopt;
}

/// The value of each element, which is the same signed or unsigned.
MaybePolynomial Forms::getNatural(Value value) {
  MaybePolynomial form = getExact(value);
  if (!form)
    return std::nullopt;
  MaybePolynomial low = getInterval(*form, getShape(value.getType())).low;
  if (!low)
    return std::nullopt;
  assume(*low);
  return form;
}

MaybePolynomial Forms::derive(Operation *op) {
  if (APInt constant; matchPattern(op, m_ConstantInt(&constant)))
    return constant.getSExtValue();
  if (isa<IotaOp>(op))
    return Polynomial::of(0);
  if (std::optional<SmallVector<Polynomial>> coordinates = mapAxes(op)) {
    MaybePolynomial source = getCongruent(op->getOperand(0));
    return source ? MaybePolynomial(moveAxes(*source, *coordinates)) : source;
  }

  if (isa<arith::ExtSIOp, arith::ExtUIOp, arith::IndexCastOp,
          arith::IndexCastUIOp, arith::TruncIOp>(op)) {
    Value source = op->getOperand(0);
    if (getBits(op->getResult(0)) <= getBits(source))
      return getCongruent(source);
    return isa<arith::ExtUIOp, arith::IndexCastUIOp>(op) ? getNatural(source)
                                                         : getExact(source);
  }
  // A scalar quotient stands for itself; only its interval is needed.
  if (isa<arith::DivSIOp, arith::DivUIOp, arith::RemSIOp, arith::RemUIOp>(op) &&
      isTileType(op->getResult(0).getType()))
    return deriveDivision(op, isa<arith::DivSIOp, arith::DivUIOp>(op));

  if (!isa<arith::AddIOp, arith::MulIOp, arith::ShLIOp, arith::SubIOp>(op))
    return std::nullopt;
  MaybePolynomial lhs = getCongruent(op->getOperand(0)),
                  rhs = getCongruent(op->getOperand(1));
  if (!lhs || !rhs)
    return std::nullopt;
  if (isa<arith::AddIOp, arith::SubIOp>(op))
    return isa<arith::AddIOp>(op) ? *lhs + *rhs : *lhs - *rhs;
  if (isa<arith::MulIOp>(op))
    return *lhs * *rhs;
  int64_t shift = rhs->getConstant().value_or(-1);
  if (shift < 0 || shift + 1 >= getBits(op->getResult(0)))
    return std::nullopt;
  return *lhs * (int64_t{1} << shift);
}

/// Matrix products wrap the rows past the end round, so that loads need no
/// mask, and then store none of those rows.
bool Forms::isUnusedPastDivisor(Value remainder, const Polynomial &dividend,
                                const Polynomial &divisor) {
  if (getShape(remainder.getType()).size() != 1)
    return false;
  FailureOr<Influence> influence = findInfluence(remainder);
  if (failed(influence))
    return false;
  auto getSlack = [&](int64_t axis) {
    return moveAxes(divisor - 1 - dividend, Polynomial::of(axis));
  };
  for (auto [scatter, axis] : influence->scatters) {
    SmallVector<Conjunct> conjuncts;
    if (scatter.getMask())
      (void)getConjuncts(scatter.getMask(), /*holds=*/true, conjuncts);
    if (llvm::none_of(conjuncts, [&](const Conjunct &conjunct) {
          return conjunct.slack == getSlack(axis);
        }))
      return false;
  }
  for (auto [gather, axis] : influence->gathers)
    usedElements[gather].push_back({getSlack(axis), nullptr});
  return true;
}

MaybePolynomial Forms::deriveDivision(Operation *op, bool isQuotient) {
  Value result = op->getResult(0);
  MaybePolynomial dividend = getNatural(op->getOperand(0)),
                  divisor = getNatural(op->getOperand(1));
  if (!dividend || !divisor || symbols.varies(*divisor))
    return std::nullopt;
  Polynomial run = dividend->termsWith(Symbols::isAxis),
             first = *dividend - run;
  int64_t length = run == 0 ? 1 : 0;
  for (auto [axis, size] : llvm::enumerate(getShape(result.getType())))
    if (run == Polynomial::of(axis))
      length = size;

  // A run that starts at a multiple of its length has one quotient by another
  // such multiple, and its remainders are a run as well.
  if (length > 0 && first.getCommonFactor() % length == 0 &&
      divisor->getCommonFactor() % length == 0) {
    assume(*divisor - 1);
    Polynomial runs =
        symbols.get(isQuotient ? Kind::Quotient : Kind::Remainder,
                    first.divideBy(length), divisor->divideBy(length));
    return isQuotient ? runs : runs * length + run;
  }
  if (!isQuotient && isUnusedPastDivisor(result, *dividend, *divisor))
    return dividend;
  return std::nullopt;
}

/// A value that gains the same on each trip is linear in the loop's counter.
MaybePolynomial Forms::deriveCarried(BlockArgument carried) {
  auto loop = dyn_cast<scf::ForOp>(carried.getOwner()->getParentOp());
  if (!loop || carried == loop.getInductionVar() || loop.getUnsignedCmp())
    return std::nullopt;
  auto isInvariant = [&](Value value) {
    while (auto broadcast = value.getDefiningOp<BroadcastOp>())
      value = broadcast.getSource();
    return isDefinedOutside(value, loop);
  };
  Polynomial gain;
  for (Value next = loop.getTiedLoopYieldedValue(carried)->get();
       next != carried;) {
    Operation *op = next.getDefiningOp();
    if (!isa_and_present<arith::AddIOp, arith::SubIOp>(op))
      return std::nullopt;
    next = op->getOperand(0);
    Value change = op->getOperand(1);
    if (isa<arith::AddIOp>(op) && isInvariant(next))
      std::swap(next, change);
    MaybePolynomial part =
        isInvariant(change) ? getCongruent(change) : std::nullopt;
    if (!part)
      return std::nullopt;
    gain = isa<arith::AddIOp>(op) ? gain + *part : gain - *part;
  }

  MaybePolynomial first = getCongruent(loop.getTiedLoopInit(carried)->get());
  if (!first)
    return std::nullopt;
  Polynomial travelled =
      symbols.get(loop.getInductionVar()) - *getExact(loop.getLowerBound());
  Polynomial step = *getExact(loop.getStep());
  if (int64_t size = step.getConstant().value_or(0);
      size > 0 && gain.getCommonFactor() % size == 0)
    return *first + gain.divideBy(size) * travelled;
  return *first + gain * symbols.get(Kind::Quotient, travelled, step);
}
