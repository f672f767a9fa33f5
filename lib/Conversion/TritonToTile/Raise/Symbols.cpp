//===- Symbols.cpp - What variables stand for -----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Conversion/TritonToTile/Raise/Symbols.h"

#include <cmath>

using namespace mlir;
using namespace mlir::tile;

/// With these limits, no sum in a test overflows.
static constexpr int64_t kMaxTerm = int64_t{1} << 56;
static constexpr size_t kMaxTerms = 127;

double Symbols::getMagnitudeLimit(const Polynomial &polynomial) const {
  double sum = 0;
  for (const auto &[monomial, coefficient] : polynomial.getTerms()) {
    double product = std::abs(static_cast<double>(coefficient));
    for (Variable variable : monomial) {
      Value value = isAxis(variable) ? nullptr : (*this)[variable].value;
      int bits = value ? static_cast<int>(Quantity(value).getBits()) : 64;
      product *= isAxis(variable) ? kMaxTileElements : std::ldexp(1, bits - 1);
    }
    sum += product;
  }
  return sum;
}

Polynomial Symbols::get(Value scalar) {
  auto [known, isNew] =
      byValue.try_emplace(scalar, kMaxTileRank + symbols.size());
  if (isNew)
    symbols.push_back(
        {Kind::Scalar, scalar, 0, 0, !isDefinedOutside(scalar, launch)});
  return Polynomial::of(known->second);
}

static std::optional<Polynomial> fold(Symbols::Kind kind, const Polynomial &lhs,
                                      const Polynomial &rhs) {
  using enum Symbols::Kind;
  if (kind == Minimum || kind == Maximum) {
    std::optional<int64_t> excess = (lhs - rhs).getConstant();
    if (!excess)
      return std::nullopt;
    return (*excess < 0) == (kind == Minimum) ? lhs : rhs;
  }
  int64_t divisor = rhs.getConstant().value_or(0);
  if (lhs == 0)
    return 0;
  if (divisor <= 0 ||
      (!lhs.getConstant() && lhs.getCommonFactor() % divisor != 0))
    return std::nullopt;
  Polynomial quotient = lhs.divideBy(divisor);
  return kind == Quotient ? quotient : lhs - quotient * divisor;
}

Polynomial Symbols::get(Kind kind, const Polynomial &lhs,
                        const Polynomial &rhs) {
  if (lhs.hasWrapped() || rhs.hasWrapped())
    return lhs + rhs;
  if (std::optional<Polynomial> folded = fold(kind, lhs, rhs))
    return *folded;
  auto [known, isNew] =
      byOperands.try_emplace({kind, lhs, rhs}, kMaxTileRank + symbols.size());
  if (isNew)
    symbols.push_back({kind, nullptr, lhs, rhs, varies(lhs) || varies(rhs)});
  return Polynomial::of(known->second);
}

namespace {
/// Builds each variable once.
class Emitter {
public:
  /// Given `checks`, it adds to them that no variable is negative, and that no
  /// term is too large.
  Emitter(const Symbols &symbols, const IndexBuilder &build,
          SmallVectorImpl<Value> *checks)
      : symbols(symbols), build(build), checks(checks) {}

  Value emit(const Polynomial &polynomial) {
    Value sum = build.get(0);
    for (const auto &[monomial, coefficient] :
         llvm::reverse(polynomial.getTerms()))
      sum = build.add(sum, emit(monomial, coefficient));
    if (checks && (polynomial.getTerms().size() > kMaxTerms ||
                   llvm::AbsoluteValue(polynomial.getCoefficient({})) >
                       uint64_t{kMaxTerm}))
      checks->push_back(build.negate(build.getTrue()));
    return sum;
  }

  Value emit(Variable variable) {
    if (Value known = values.lookup(variable))
      return known;
    Value value = emit(symbols[variable]);
    if (checks)
      checks->push_back(build.le(0, value));
    return values[variable] = value;
  }

private:
  Value emit(const Monomial &monomial, int64_t coefficient) {
    bool mayOverflow =
        checks && symbols.getMagnitudeLimit({monomial, coefficient}) > kMaxTerm;
    Value product = build.get(1);
    Value room = build.get(
        static_cast<int64_t>(kMaxTerm / llvm::AbsoluteValue(coefficient)));
    for (Variable variable : monomial) {
      Value factor = emit(variable);
      if (mayOverflow)
        checks->push_back(
            build.le(factor, build.divU(room, build.max(product, 1))));
      product = build.mul(product, factor);
    }
    return build.mul(product, coefficient);
  }

  Value emit(const Symbols::Symbol &symbol) {
    using enum Symbols::Kind;
    if (symbol.kind == Scalar)
      return build.toIndex(symbol.value);
    Value lhs = emit(symbol.lhs), rhs = emit(symbol.rhs);
    if (symbol.kind == Minimum || symbol.kind == Maximum)
      return symbol.kind == Minimum ? build.min(lhs, rhs) : build.max(lhs, rhs);
    return symbol.kind == Quotient ? build.divU(lhs, rhs)
                                   : build.remU(lhs, rhs);
  }

  const Symbols &symbols;
  const IndexBuilder &build;
  SmallVectorImpl<Value> *checks;
  DenseMap<Variable, Value> values;
};
} // namespace

Value Symbols::build(const IndexBuilder &build,
                     const Polynomial &polynomial) const {
  return Emitter(*this, build, /*checks=*/nullptr).emit(polynomial);
}

bool Symbols::mayHold(const Conditions &conditions) {
  return llvm::none_of(conditions, [](const Polynomial &condition) {
    return condition.hasWrapped() ||
           (condition.positiveTerms() == 0 && condition.getCoefficient({}) < 0);
  });
}

/// Of conditions that differ only in their constants, the least implies all.
static Conditions dropImplied(const Conditions &conditions) {
  std::map<Polynomial, int64_t> least;
  for (const Polynomial &condition : conditions) {
    int64_t constant = condition.getCoefficient({});
    int64_t &known =
        least.try_emplace(condition - constant, constant).first->second;
    known = std::min(known, constant);
  }
  Conditions kept;
  for (const auto &[variables, constant] : least)
    kept.insert(variables + constant);
  return kept;
}

/// A balanced tree, since analyses look back only so far.
static Value buildAll(const IndexBuilder &build, ArrayRef<Value> tests) {
  if (tests.size() <= 1)
    return tests.empty() ? build.getTrue() : tests.front();
  Value first = buildAll(build, tests.take_front(tests.size() / 2));
  return build.both(first, buildAll(build, tests.drop_front(tests.size() / 2)));
}

Value Symbols::buildTest(const IndexBuilder &build,
                         const Conditions &conditions) const {
  SmallVector<Value> tests;
  Emitter emitter(*this, build, &tests);
  for (const Polynomial &condition : dropImplied(conditions)) {
    // A comparison of two sides tells later passes the range of each.
    Polynomial more = condition.positiveTerms();
    Value high = emitter.emit(more), low = emitter.emit(more - condition);
    if (!condition.isPositiveSum())
      tests.push_back(build.le(low, high));
  }
  return buildAll(build, tests);
}
