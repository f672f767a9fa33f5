//===- Real.h - Formulas on f32 and f64 scalars ---------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef TILE_LIB_CONVERSION_EXPANDMATH_REAL_H
#define TILE_LIB_CONVERSION_EXPANDMATH_REAL_H

#include "Conversion/ExpandMath/ElementwiseBuilder.h"

namespace mlir::tile {

/// A scalar f32 or f64 whose operators build ops. Formulas on it must hold
/// whether or not `fma` rounds its product.
class Real {
public:
  Real(ElementwiseBuilder &builder, Value value)
      : builder(&builder), value(value) {}

  operator Value() const { return value; }
  ElementwiseBuilder &getBuilder() const { return *builder; }

  /// Another value of this type.
  Real like(Value other) const { return {*builder, other}; }
  Real like(long double constant) const;

  /// The bits of the significand, the hidden one included.
  int getPrecision() const;
  int getMaxExponent() const;
  unsigned getWidth() const { return value.getType().getIntOrFloatBitWidth(); }

  Value toBits() const;
  Real fromBits(Value bits) const;

private:
  ElementwiseBuilder *builder;
  Value value;
};

// NOLINTBEGIN(bugprone-macro-parentheses): a type takes none.
#define TILE_REAL_OPERATOR(Result, op)                                         \
  Result operator op(Real x, Real y);                                          \
  inline Result operator op(Real x, long double y) { return x op x.like(y); }  \
  inline Result operator op(long double x, Real y) { return y.like(x) op y; }
// NOLINTEND(bugprone-macro-parentheses)
TILE_REAL_OPERATOR(Real, +)
TILE_REAL_OPERATOR(Real, -)
TILE_REAL_OPERATOR(Real, *)
TILE_REAL_OPERATOR(Real, /)
TILE_REAL_OPERATOR(Value, <)
#undef TILE_REAL_OPERATOR
Real operator-(Real x);

Value isEqual(Real x, Real y);
Value isEqual(Real x, long double y);
Value isFinite(Real x);
Value isNaN(Real x);
Real select(Value condition, Real x, Real y);
Real select(Value condition, long double x, Real y);
Real abs(Real x);
Real copySign(Real magnitude, Real sign);
Real floor(Real x);
Real fma(Real x, Real y, Real z);
Real sqrt(Real x);

/// x * 2^n, for an integer `n` as wide as `x`, up to twice the largest
/// exponent.
Real scale(Real x, Value n);

/// The sum of `coefficient(k)` * x^k, for |x| <= `bound`. It ends where the
/// terms, which count `weight` times towards the result, cease to matter.
Real sumSeries(Real x, double bound, double weight,
               function_ref<long double(int)> coefficient);

long double factorial(int n);

/// The unrounded sum of two floats, which has nearly twice their precision. Its
/// operators take finite values only.
struct Pair {
  Pair(Real high, Real low) : high(high), low(low) {}
  Pair(Real value) : Pair(value, value.like(0)) {}

  Pair like(long double constant) const;

  Real high;
  Real low;
};

Pair addExactly(Real x, Real y);
Pair multiplyExactly(Real x, Real y);
Pair operator+(Pair x, Pair y);
Pair operator*(Pair x, Pair y);
/// Makes up for the error of the target's division.
Pair operator/(Pair x, Pair y);
Pair select(Value condition, Pair x, Pair y);

} // namespace mlir::tile

#endif // TILE_LIB_CONVERSION_EXPANDMATH_REAL_H
