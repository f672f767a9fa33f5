//===- Intervals.cpp - The ranges of polynomials, for the host ------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Conversion/TritonToTile/Raise/Forms.h"

#include "llvm/ADT/TypeSwitch.h"

#include <numeric>

using namespace mlir;
using namespace mlir::tile;
using Kind = Symbols::Kind;
using MaybePolynomial = std::optional<Polynomial>;

static MaybePolynomial
combine(const MaybePolynomial &lhs, const MaybePolynomial &rhs,
        function_ref<Polynomial(const Polynomial &, const Polynomial &)> with) {
  return lhs && rhs ? MaybePolynomial(with(*lhs, *rhs)) : std::nullopt;
}

/// Each variable is assumed not to be negative, so a monomial grows with it.
Interval Forms::getInterval(const Polynomial &polynomial,
                            ArrayRef<int64_t> shape) {
  Interval sum = {0, 0};
  for (const auto &[monomial, coefficient] : polynomial.getTerms()) {
    Interval term = {coefficient, coefficient};
    for (Variable variable : monomial) {
      Interval factor = Symbols::isAxis(variable)
                            ? Interval{0, shape[variable] - 1}
                            : getInterval(variable);
      if (!factor.low)
        return {};
      assume(*factor.low);
      term = {combine(term.low, factor.low, std::multiplies()),
              combine(term.high, factor.high, std::multiplies())};
    }
    if (coefficient < 0)
      std::swap(term.low, term.high);
    sum = {combine(sum.low, term.low, std::plus()),
           combine(sum.high, term.high, std::plus())};
  }
  return sum;
}

Interval Forms::getInterval(Variable variable) {
  if (!symbols.varies(variable))
    return {Polynomial::of(variable), Polynomial::of(variable)};
  return remember(intervals, variable, [&] {
    // NOLINTNEXTLINE(performance-unnecessary-copy-initialization): more follow.
    Symbols::Symbol symbol = symbols[variable];
    Interval interval;
    bool isKnown =
        depth < kMaxDepth && tryAssuming([&] {
          interval = symbol.value ? deriveInterval(symbol.value)
                                  : apply(symbol.kind, symbol.lhs, symbol.rhs);
          return interval.low.has_value();
        });
    return isKnown ? interval : Interval();
  });
}

Interval Forms::apply(Kind kind, const Polynomial &lhs, const Polynomial &rhs) {
  auto get = [&](Kind of, const MaybePolynomial &x, const MaybePolynomial &y) {
    return x && y ? MaybePolynomial(symbols.get(of, *x, *y)) : std::nullopt;
  };
  auto getLeast = [&](const MaybePolynomial &x, const MaybePolynomial &y) {
    return x && y ? get(Kind::Minimum, x, y) : x ? x : y;
  };
  Interval x = getInterval(lhs), y = getInterval(rhs);
  if (kind == Kind::Minimum)
    return {get(kind, x.low, y.low), getLeast(x.high, y.high)};
  if (kind == Kind::Maximum)
    return {x.low && y.low ? get(kind, x.low, y.low)
            : x.low        ? x.low
                           : y.low,
            get(kind, x.high, y.high)};
  if (!y.low)
    return {};
  assume(*y.low - 1);
  if (kind == Kind::Remainder)
    return {0, getLeast(x.high, combine(y.high, 1, std::minus()))};
  return {0, get(kind, x.high, y.low)};
}

Interval Forms::deriveInterval(Value scalar) {
  if (scf::ForOp loop = scf::getForInductionVarOwner(scalar))
    return deriveCounterInterval(loop);
  if (auto id = dyn_cast<BlockArgument>(scalar)) {
    if (id.getOwner() != launch.getBody())
      return {};
    Polynomial last = symbols.get(launch.getGrid()[id.getArgNumber()]) - 1;
    assume(last);
    return {0, last};
  }

  Operation *op = scalar.getDefiningOp();
  auto of = [&](Kind kind) {
    return [this, kind](Operation *binary) {
      Value first = binary->getOperand(0);
      MaybePolynomial lhs = kind == Kind::Minimum || kind == Kind::Maximum
                                ? getExact(first)
                                : getNatural(first);
      return lhs ? apply(kind, *lhs, *getExact(binary->getOperand(1)))
                 : Interval();
    };
  };
  return TypeSwitch<Operation *, Interval>(op)
      .Case<arith::DivSIOp, arith::DivUIOp>(of(Kind::Quotient))
      .Case<arith::RemSIOp, arith::RemUIOp>(of(Kind::Remainder))
      .Case<arith::MinSIOp>(of(Kind::Minimum))
      .Case<arith::MaxSIOp>(of(Kind::Maximum))
      .Case([&](arith::SelectOp select) {
        Polynomial x = *getExact(select.getTrueValue()),
                   y = *getExact(select.getFalseValue());
        return Interval{apply(Kind::Minimum, x, y).low,
                        apply(Kind::Maximum, x, y).high};
      })
      .Default([](Operation *) { return Interval(); });
}

/// The counter is a multiple of whatever divides both its start and its step.
Interval Forms::deriveCounterInterval(scf::ForOp loop) {
  Polynomial begin = *getExact(loop.getLowerBound());
  MaybePolynomial low = getInterval(begin).low;
  MaybePolynomial end = getInterval(*getExact(loop.getUpperBound())).high;
  if (!low || loop.getUnsignedCmp())
    return {};
  assume(*low);
  if (!end)
    return {low, std::nullopt};
  auto unit = static_cast<int64_t>(std::clamp<uint64_t>(
      std::gcd(begin.getCommonFactor(),
               getExact(loop.getStep())->getCommonFactor()),
      1, INT64_MAX));
  Polynomial last = symbols.get(Kind::Maximum, *end - 1, *low);
  return {low, symbols.get(Kind::Quotient, last, unit) * unit};
}
