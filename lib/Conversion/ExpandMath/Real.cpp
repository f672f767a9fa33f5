//===- Real.cpp - Formulas on f32 and f64 scalars -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Conversion/ExpandMath/Real.h"

#include <cmath>

using namespace mlir;
using namespace mlir::tile;

template <typename OpT, typename... Others>
static Real apply(Real x, Others... others) {
  return x.like(x.getBuilder().make<OpT>(Value(x), Value(others)...));
}

static Value compare(arith::CmpFPredicate predicate, Real x, Real y) {
  return x.getBuilder().make<arith::CmpFOp>(predicate, x, y);
}

Real Real::like(long double constant) const {
  return like(builder->floatLike(value, static_cast<double>(constant)));
}

int Real::getPrecision() const {
  return static_cast<int>(
      cast<FloatType>(value.getType()).getFPMantissaWidth());
}

int Real::getMaxExponent() const {
  return APFloat::semanticsMaxExponent(
      cast<FloatType>(value.getType()).getFloatSemantics());
}

Value Real::toBits() const {
  return builder->make<arith::BitcastOp>(builder->getIntegerType(getWidth()),
                                         value);
}

Real Real::fromBits(Value bits) const {
  return like(builder->make<arith::BitcastOp>(value.getType(), bits));
}

Real tile::operator+(Real x, Real y) { return apply<arith::AddFOp>(x, y); }
Real tile::operator-(Real x, Real y) { return apply<arith::SubFOp>(x, y); }
Real tile::operator*(Real x, Real y) { return apply<arith::MulFOp>(x, y); }
Real tile::operator/(Real x, Real y) { return apply<arith::DivFOp>(x, y); }
Real tile::operator-(Real x) { return apply<arith::NegFOp>(x); }
Value tile::operator<(Real x, Real y) { return x.getBuilder().less(x, y); }

Value tile::isEqual(Real x, Real y) {
  return compare(arith::CmpFPredicate::OEQ, x, y);
}
Value tile::isEqual(Real x, long double y) { return isEqual(x, x.like(y)); }
Value tile::isFinite(Real x) { return abs(x) < INFINITY; }
Value tile::isNaN(Real x) { return compare(arith::CmpFPredicate::UNO, x, x); }

Real tile::select(Value condition, Real x, Real y) {
  return x.like(x.getBuilder().select(condition, x, y));
}
Real tile::select(Value condition, long double x, Real y) {
  return select(condition, y.like(x), y);
}

Real tile::abs(Real x) { return apply<math::AbsFOp>(x); }
Real tile::copySign(Real magnitude, Real sign) {
  return apply<math::CopySignOp>(magnitude, sign);
}
Real tile::floor(Real x) { return apply<math::FloorOp>(x); }
Real tile::fma(Real x, Real y, Real z) { return apply<math::FmaOp>(x, y, z); }
Real tile::sqrt(Real x) { return apply<math::SqrtOp>(x); }

Real tile::scale(Real x, Value n) {
  ElementwiseBuilder &b = x.getBuilder();
  auto getPower = [&](Value exponent) {
    return x.fromBits(b.with<arith::ShLIOp>(
        b.with<arith::AddIOp>(exponent, x.getMaxExponent()),
        x.getPrecision() - 1));
  };
  Value half = b.with<arith::ShRSIOp>(n, 1);
  return x * getPower(half) * getPower(b.make<arith::SubIOp>(n, half));
}

Real tile::sumSeries(Real x, double bound, double weight,
                     function_ref<long double(int)> coefficient) {
  double negligible = std::ldexp(1, -x.getPrecision() - 2) / weight;
  int last = 0;
  while (std::abs(coefficient(last + 1)) * std::pow(bound, last + 1) >
         negligible)
    ++last;
  Real sum = x.like(coefficient(last));
  for (int k = last - 1; k >= 0; --k)
    sum = fma(sum, x, x.like(coefficient(k)));
  return sum;
}

long double tile::factorial(int n) { return std::tgamma(n + 1.0L); }

Pair Pair::like(long double constant) const {
  long double rounded = high.getWidth() == 32 ? static_cast<float>(constant)
                                              : static_cast<double>(constant);
  return {high.like(rounded), high.like(constant - rounded)};
}

/// `large` must be the larger in magnitude.
static Pair normalize(Real large, Real small) {
  Real sum = large + small;
  return {sum, small - (sum - large)};
}

Pair tile::addExactly(Real x, Real y) {
  Real sum = x + y, partOfY = sum - x;
  return {sum, (x - (sum - partOfY)) + (y - partOfY)};
}

/// Halves whose products are exact.
static Pair split(Real x) {
  ElementwiseBuilder &b = x.getBuilder();
  int64_t lowest = int64_t{1} << (x.getPrecision() + 1) / 2;
  // An odd precision needs the bit that the sign of the low half gives.
  Value bits = x.getPrecision() % 2
                   ? b.with<arith::AddIOp>(x.toBits(), lowest / 2)
                   : x.toBits();
  Real high = x.fromBits(b.with<arith::AndIOp>(bits, -lowest));
  return {high, x - high};
}

Pair tile::multiplyExactly(Real x, Real y) {
  Pair a = split(x), b = split(y);
  Real product = x * y;
  Real error = fma(a.high, b.high, -product);
  error = fma(a.low, b.high, fma(a.high, b.low, error));
  return {product, fma(a.low, b.low, error)};
}

Pair tile::operator+(Pair x, Pair y) {
  Pair sum = addExactly(x.high, y.high);
  return normalize(sum.high, sum.low + (x.low + y.low));
}

Pair tile::operator*(Pair x, Pair y) {
  Pair product = multiplyExactly(x.high, y.high);
  return normalize(product.high,
                   fma(x.high, y.low, fma(x.low, y.high, product.low)));
}

Pair tile::operator/(Pair x, Pair y) {
  Real quotient = x.high / y.high;
  Pair product = multiplyExactly(quotient, y.high);
  Real rest =
      (x.high - product.high - product.low) + fma(-quotient, y.low, x.low);
  return normalize(quotient, rest / y.high);
}

Pair tile::select(Value condition, Pair x, Pair y) {
  return {select(condition, x.high, y.high), select(condition, x.low, y.low)};
}
