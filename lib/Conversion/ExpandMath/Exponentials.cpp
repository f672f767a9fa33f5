//===- Exponentials.cpp - exp, log and their kin --------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Conversion/ExpandMath/FloatFunctions.h"
#include "Conversion/ExpandMath/PortableFunctions.h"
#include "Conversion/ExpandMath/Real.h"

#include "llvm/ADT/TypeSwitch.h"

#include <cmath>
#include <numbers>

using namespace mlir;
using namespace mlir::tile;

static constexpr long double kLn2 = std::numbers::ln2_v<long double>;
static constexpr long double kLn10 = std::numbers::ln10_v<long double>;

/// Keeps a NaN.
static Real clamp(Real x, double limit) {
  return select(x < -limit, -limit, select(limit < x, limit, x));
}

/// Parts of `constant`; the first times any exponent is exact.
static std::array<Real, 2> splitFactor(Real model, long double constant) {
  int bits = model.getPrecision() / 2;
  long double high = std::ldexp(std::round(std::ldexp(constant, bits)), -bits);
  return {model.like(high), model.like(constant - high)};
}

//===----------------------------------------------------------------------===//
// Exponentials
//===----------------------------------------------------------------------===//

namespace {
/// 2^exponent * (1 + fraction).
struct Power {
  /// From 2^n * e^r, for a whole `n` and |r| <= ln(2) / 2.
  Power(Real n, Real r)
      : exponent(n.getBuilder().make<arith::FPToSIOp>(
            n.getBuilder().getIntegerType(n.getWidth()), n)),
        fraction(fma(r * r, sumSeries(r, 0.35, 0.35, getCoefficient), r)) {}

  static long double getCoefficient(int k) { return 1 / factorial(k + 2); }

  Real evaluate() const { return scale(1 + fraction, exponent); }
  Real evaluateHalf() const { return scale(0.5 + 0.5 * fraction, exponent); }

  Value exponent;
  Real fraction;
};
} // namespace

/// Beyond this, 2^x and 2^-x are infinity and zero.
static double getExponentLimit(Real x) {
  return x.getMaxExponent() + 2 * x.getPrecision();
}

static Real roundToWhole(Real x) {
  return x.like(x.getBuilder().make<math::RoundEvenOp>(x));
}

/// e^(x + correction).
static Power getPower(Real x, std::optional<Real> correction = std::nullopt) {
  x = clamp(x, getExponentLimit(x) * std::numbers::ln2);
  Real n = roundToWhole(x * (1 / kLn2));
  auto [high, low] = splitFactor(x, -kLn2);
  Real exact = fma(n, high, x);
  return {n,
          correction ? exact + fma(n, low, *correction) : fma(n, low, exact)};
}

static Real computeExp2(Real x) {
  x = clamp(x, getExponentLimit(x));
  Real n = roundToWhole(x);
  return Power(n, (x - n) * kLn2).evaluate();
}

static Real computeExpM1(Real x) {
  Power power = getPower(x);
  Real whole = scale(x.like(1), power.exponent);
  Real result = select(abs(x) < 8, fma(whole, power.fraction, whole - 1),
                       power.evaluate() - 1);
  return copySign(result, x);
}

static Real computeCosh(Real x) {
  Real half = getPower(abs(x)).evaluateHalf();
  return half + 0.25 / half;
}

static Real computeSinh(Real x) {
  Real half = getPower(abs(x)).evaluateHalf(), square = x * x;
  Real tail =
      sumSeries(square, 1, 1, [](int k) { return 1 / factorial(2 * k + 3); });
  return select(abs(x) < 1, fma(x * square, tail, x),
                copySign(half - 0.25 / half, x));
}

static Real computeTanh(Real x) {
  Real grown = computeExpM1(2 * abs(x));
  return copySign(select(32 < abs(x), 1, grown / (grown + 2)), x);
}

//===----------------------------------------------------------------------===//
// Logarithms
//===----------------------------------------------------------------------===//

/// The largest square of (m - 1) / (m + 1), in which the logarithm is a series.
static constexpr double kLogSeriesBound = 0.0295;

/// The e and m of x = 2^e * m, where m is within a factor of sqrt(2) of one.
static std::array<Real, 2> decompose(Real x) {
  ElementwiseBuilder &b = x.getBuilder();
  int precision = x.getPrecision();
  Value isTiny = x < std::ldexp(1, 1 - x.getMaxExponent());
  Value bits = select(isTiny, x * std::ldexp(1, precision), x).toBits();
  Value exponent = b.with<arith::ShRSIOp>(
      b.make<arith::SubIOp>(bits, x.like(std::sqrt(0.5)).toBits()),
      precision - 1);
  Real e = x.like(b.make<arith::SIToFPOp>(Value(x).getType(), exponent));
  return {select(isTiny, e - precision, e),
          x.fromBits(b.make<arith::SubIOp>(
              bits, b.with<arith::ShLIOp>(exponent, precision - 1)))};
}

/// `logarithm`, unless `x` is not positive and finite.
static Real withSpecialLogs(Real x, Real logarithm) {
  return select(0 < x, select(x < INFINITY, logarithm, x),
                select(isEqual(x, 0), -INFINITY, x.like(NAN)));
}

/// The logarithm to the base whose natural logarithm is `logOfBase`.
static Real computeLog(Real x, long double logOfBase = 1) {
  auto [e, m] = decompose(x);
  // With s = f / (2 + f), ln(1 + f) = 2 atanh(s) and 2s = f - s * f. The
  // division then only reaches a small correction.
  Real f = m - 1, s = f / (2 + f), square = s * s;
  Real tail = square * sumSeries(square, kLogSeriesBound, kLogSeriesBound,
                                 [](int k) { return 2.0L / (2 * k + 3); });
  Real halfSquare = 0.5 * f * f;
  Real logM = f + fma(s, halfSquare + tail, -halfSquare);
  if (logOfBase == kLn2)
    return withSpecialLogs(x, fma(logM, x.like(1 / kLn2), e));
  auto [high, low] = splitFactor(x, kLn2 / logOfBase);
  Real rest = logOfBase == 1 ? logM : logM * (1 / logOfBase);
  return withSpecialLogs(x, fma(e, high, fma(e, low, rest)));
}

/// With the extra bits that a product with an exponent would expose.
static Pair computeWideLog(Real x) {
  auto [e, m] = decompose(x);
  Pair s = Pair(m - 1) / addExactly(m, x.like(1)), square = s * s;
  Real tail = square.high * sumSeries(square.high, kLogSeriesBound, 1,
                                      [](int k) { return 2.0L / (2 * k + 5); });
  Pair logM = Pair(2 * s.high, 2 * s.low) +
              s * square * (s.like(2.0L / 3) + Pair(tail));
  return s.like(kLn2) * Pair(e) + logM;
}

static Real computeLog1p(Real x) {
  Pair sum = addExactly(x.like(1), x);
  Real log = computeLog(sum.high);
  return copySign(select(isFinite(log), log + sum.low / sum.high, log), x);
}

/// ln(1 + argument), or its limit ln(2a) where one is nothing beside a^2.
static Real withLargeAreas(Real a, Real argument) {
  Value isLarge = std::ldexp(1, a.getPrecision() / 2 + 1) < a;
  Real log = computeLog1p(select(isLarge, a - 1, argument));
  return select(isLarge, log + kLn2, log);
}

static Real computeAsinh(Real x) {
  Real a = abs(x), square = a * a;
  return copySign(withLargeAreas(a, a + square / (1 + sqrt(1 + square))), x);
}

static Real computeAcosh(Real x) {
  Real t = x - 1;
  return select(x < 1, NAN, withLargeAreas(x, t + sqrt(fma(t, t, 2 * t))));
}

static Real computeAtanh(Real x) {
  Real a = abs(x);
  Real ratio = (Pair(2 * a) / addExactly(x.like(1), -a)).high;
  Real area = select(a < 1, 0.5 * computeLog1p(ratio),
                     select(isEqual(a, 1), INFINITY, x.like(NAN)));
  return copySign(area, x);
}

//===----------------------------------------------------------------------===//
// Powers
//===----------------------------------------------------------------------===//

/// a^y, for an `a` that is not negative.
static Real raise(Real a, Pair y) {
  Pair log = computeWideLog(a);
  Real rough = withSpecialLogs(a, log.high) * y.high;
  Pair product = select(abs(rough) < getExponentLimit(a), log * y, Pair(rough));
  return getPower(product.high, product.low).evaluate();
}

static Real computePow(Real x, Real y) {
  ElementwiseBuilder &b = x.getBuilder();
  Real power = select(isEqual(abs(x), 1), select(isNaN(y), y, x.like(1)),
                      raise(abs(x), y));
  Value isEven = isEqual(2 * floor(0.5 * y), y);
  power =
      select(isEqual(floor(y), y), select(isEven, power, copySign(power, x)),
             select(b.both(x < 0, isFinite(x)), NAN, power));
  return select(b.make<arith::OrIOp>(isEqual(x, 1), isEqual(y, 0)), 1, power);
}

static Real computeCbrt(Real x) {
  return copySign(raise(abs(x), Pair(x).like(1.0L / 3)), x);
}

//===----------------------------------------------------------------------===//
// Error functions
//===----------------------------------------------------------------------===//

static constexpr double kErfSeriesBound = 0.5;

static Real computeSmallErf(Real x) {
  // The first term is split, so that most of it is exact.
  auto getCoefficient = [](int k) {
    return 2 * std::numbers::inv_sqrtpi_v<long double> * (k % 2 ? -1 : 1) /
               (factorial(k) * (2 * k + 1)) -
           (k == 0);
  };
  return fma(
      x, sumSeries(x * x, kErfSeriesBound * kErfSeriesBound, 1, getCoefficient),
      x);
}

/// The trapezoid rule, with step h, on
///   erfc(a) = a/pi * e^(-a^2) * integral of e^(-t^2) / (t^2 + a^2) dt.
/// With the residue of the poles, its error is e^(-pi^2 / h^2).
static Real computeLargeErfc(Real a) {
  constexpr long double pi = std::numbers::pi_v<long double>;
  long double reach = std::sqrt((a.getPrecision() + 4) * kLn2), h = pi / reach;
  a = clamp(a, std::sqrt(getExponentLimit(a) * std::numbers::ln2));
  Pair square = multiplyExactly(a, a), sum = a.like(0);
  for (int k = static_cast<int>(reach / h); k >= 0; --k) {
    long double node = k * h * k * h;
    long double weight = (k == 0 ? 1 : 2) * h / pi * std::exp(-node);
    if (weight < 1.0 / 64)
      sum.high = sum.high + weight / (node + square.high);
    else
      sum = sum + sum.like(weight) / (sum.like(node) + square);
  }
  sum = sum * Pair(a);
  Power decay = getPower(-square.high, -square.low);
  Real rule =
      scale(sum.high + fma(sum.high, decay.fraction, sum.low), decay.exponent);
  Real residue = 2 / (1 - getPower(a * (2 * pi / h)).evaluate());
  return select(a < reach, rule + residue, rule);
}

static Real computeErf(Real x) {
  return select(abs(x) < kErfSeriesBound, computeSmallErf(x),
                copySign(1 - computeLargeErfc(abs(x)), x));
}

static Real computeErfc(Real x) {
  Real large = computeLargeErfc(abs(x));
  return select(abs(x) < kErfSeriesBound, 1 - computeSmallErf(x),
                select(x < 0, 2 - large, large));
}

Value tile::expandExponential(ElementwiseBuilder &b, Operation *op) {
  Real x(b, op->getOperand(0));
  // The fitted polynomials for f32 are shorter than series.
  bool isFitted = Value(x).getType().isF32();
  auto exp2 = [&](Value y) -> Value { return computeExp2(x.like(y)); };
  return TypeSwitch<Operation *, Value>(op)
      .Case([&](math::AcoshOp) { return computeAcosh(x); })
      .Case([&](math::AsinhOp) { return computeAsinh(x); })
      .Case([&](math::AtanhOp) { return computeAtanh(x); })
      .Case([&](math::CbrtOp) { return computeCbrt(x); })
      .Case([&](math::CoshOp) { return computeCosh(x); })
      .Case([&](math::ErfOp) {
        return isFitted ? buildErf(b, x, exp2) : computeErf(x);
      })
      .Case([&](math::ErfcOp) { return computeErfc(x); })
      .Case([&](math::ExpOp) { return getPower(x).evaluate(); })
      .Case([&](math::Exp2Op) { return computeExp2(x); })
      .Case([&](math::ExpM1Op) { return computeExpM1(x); })
      .Case([&](math::LogOp) { return computeLog(x); })
      .Case([&](math::Log10Op) { return computeLog(x, kLn10); })
      .Case([&](math::Log1pOp) { return computeLog1p(x); })
      .Case([&](math::Log2Op) { return computeLog(x, kLn2); })
      .Case([&](math::PowFOp op) { return computePow(x, x.like(op.getRhs())); })
      .Case([&](math::SinhOp) { return computeSinh(x); })
      .Case([&](math::TanhOp) {
        return isFitted ? buildTanh(b, x, exp2) : computeTanh(x);
      })
      .Default(Value());
}
