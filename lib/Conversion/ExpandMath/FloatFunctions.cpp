//===- FloatFunctions.cpp - f32 functions without branches ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Conversion/ExpandMath/FloatFunctions.h"

#include <limits>
#include <numbers>

using namespace mlir;
using namespace mlir::tile;

namespace {

#include "Conversion/ExpandMath/Coefficients.inc"

constexpr float kSmallestNormal = std::numeric_limits<float>::min();
constexpr float kInfinity = std::numeric_limits<float>::infinity();
constexpr int32_t kFractionBits = 23;

} // namespace

static Value evaluate(ElementwiseBuilder &b, ArrayRef<float> polynomial,
                      Value x) {
  Value sum = b.f32(polynomial.front());
  for (float coefficient : polynomial.drop_front())
    sum = b.fma(sum, x, b.f32(coefficient));
  return sum;
}

/// Selecting the product rather than the factor gives one predicated multiply.
static Value scaleIf(ElementwiseBuilder &b, Value condition, Value x,
                     float factor) {
  return b.select(condition, b.mul(x, b.f32(factor)), x);
}

static Value isSubnormal(ElementwiseBuilder &b, Value x) {
  return b.less(b.abs(x), b.f32(kSmallestNormal));
}

static Value raiseTwo(ElementwiseBuilder &b, Exp2Builder exp2, Value x) {
  return exp2 ? exp2(x) : b.native<math::Exp2Op>(x);
}

// Evaluating both pieces is shorter than selecting each coefficient, because a
// multiply-add takes one constant for free and a select of two does not.
Value tile::buildErf(ElementwiseBuilder &b, Value x, Exp2Builder exp2) {
  Value magnitude = b.abs(x);
  Value small = b.fma(evaluate(b, kErfSmall, b.mul(x, x)), x, x);
  // The polynomial keeps falling, so large operands need no clamp.
  Value complement = raiseTwo(b, exp2, evaluate(b, kErfLarge, magnitude));
  Value large = b.make<math::CopySignOp>(b.sub(b.f32(1), complement), x);
  return b.select(b.less(magnitude, b.f32(kErfSplit)), small, large);
}

// exp(x) = 2^n * 2^f, where f = x * log2(e) - n is found without rounding the
// product.
Value tile::buildExp(ElementwiseBuilder &b, Value x) {
  constexpr float kLog2eHigh = std::numbers::log2e_v<float>;
  constexpr float kLog2eLow = std::numbers::log2e - kLog2eHigh;
  static_assert(kLog2eLow > 0, "an infinite x must not give inf - inf");
  // Adding this rounds to an integer, and leaves its biased form in the lowest
  // bits.
  constexpr float kRounder = 0x1.8p23f + 127;

  // With n clamped to the normal exponents, f takes the excess, and the last
  // product overflows or rounds to a subnormal as it should.
  Value rounded = b.fma(x, b.f32(kLog2eHigh), b.f32(kRounder));
  rounded = b.make<arith::MaxNumFOp>(rounded, b.f32(kRounder - 126));
  rounded = b.make<arith::MinNumFOp>(rounded, b.f32(kRounder + 127));
  Value f = b.fma(x, b.f32(kLog2eHigh), b.sub(b.f32(kRounder), rounded));
  f = b.fma(x, b.f32(kLog2eLow), f);
  Value power = b.fromBits(
      b.make<arith::ShLIOp>(b.toBits(rounded), b.i32(kFractionBits)));
  return b.mul(b.native<math::Exp2Op>(f), power);
}

Value tile::buildExp2(ElementwiseBuilder &b, Value x) {
  Value tiny = b.less(x, b.f32(-64));
  Value raised = b.select(tiny, b.add(x, b.f32(64)), x);
  return scaleIf(b, tiny, b.native<math::Exp2Op>(raised), 0x1p-64f);
}

/// Splits x into 2^e * m with m in [2/3, 4/3), and lets `combine` finish from e
/// and log(m). The native logarithm is too coarse for more than special values.
static Value buildLogarithm(ElementwiseBuilder &b, Value x,
                            function_ref<Value(Value, Value)> combine) {
  Value subnormal = isSubnormal(b, x);
  Value normal = scaleIf(b, subnormal, x, 0x1p24f);
  Value bits = b.toBits(normal);
  Value twoThirds = b.i32(llvm::bit_cast<int32_t>(2.0f / 3));
  Value exponentBits = b.make<arith::AndIOp>(
      b.make<arith::SubIOp>(bits, twoThirds), b.i32(-(1 << kFractionBits)));
  Value exponent =
      b.fma(b.make<arith::SIToFPOp>(x.getType(), exponentBits), b.f32(0x1p-23f),
            b.select(subnormal, b.f32(-24), b.f32(0)));

  Value m = b.fromBits(b.make<arith::SubIOp>(bits, exponentBits));
  Value f = b.sub(m, b.f32(1));
  Value logM = b.fma(b.mul(evaluate(b, kLog, f), f), f, f);

  Value coarse = b.native<math::Log2Op>(normal);
  return b.select(b.less(b.abs(coarse), b.f32(kInfinity)),
                  combine(exponent, logM), coarse);
}

Value tile::buildLog(ElementwiseBuilder &b, Value x) {
  return buildLogarithm(b, x, [&](Value exponent, Value logM) {
    return b.fma(exponent, b.f32(std::numbers::ln2), logM);
  });
}

Value tile::buildLog2(ElementwiseBuilder &b, Value x) {
  return buildLogarithm(b, x, [&](Value exponent, Value logM) {
    return b.fma(logM, b.f32(std::numbers::log2e), exponent);
  });
}

Value tile::buildLog10(ElementwiseBuilder &b, Value x) {
  return buildLogarithm(b, x, [&](Value exponent, Value logM) {
    Value whole =
        b.mul(exponent, b.f32(std::numbers::ln2 / std::numbers::ln10));
    return b.fma(logM, b.f32(std::numbers::log10e), whole);
  });
}

Value tile::buildReciprocal(ElementwiseBuilder &b, Value x) {
  // Either way the scaled operand and its reciprocal are both normal.
  Value factor =
      b.select(b.less(b.abs(x), b.f32(1)), b.f32(0x1p24f), b.f32(0x1p-24f));
  return b.mul(b.nativeReciprocal(b.mul(x, factor)), factor);
}

Value tile::buildRsqrt(ElementwiseBuilder &b, Value x) {
  Value subnormal = isSubnormal(b, x);
  Value root = b.native<math::RsqrtOp>(scaleIf(b, subnormal, x, 0x1p24f));
  return scaleIf(b, subnormal, root, 0x1p12f);
}

Value tile::buildSqrt(ElementwiseBuilder &b, Value x) {
  Value subnormal = isSubnormal(b, x);
  Value root = b.native<math::SqrtOp>(scaleIf(b, subnormal, x, 0x1p24f));
  return scaleIf(b, subnormal, root, 0x1p-12f);
}

Value tile::buildTanh(ElementwiseBuilder &b, Value x, Exp2Builder exp2) {
  Value magnitude = b.abs(x);
  Value square = b.mul(x, x);
  Value small = b.fma(b.mul(evaluate(b, kTanhSmall, square), square), magnitude,
                      magnitude);
  // 1 - 2 / (exp(2x) + 1) cancels near zero, but not from the split on.
  Value exponential =
      raiseTwo(b, exp2, b.mul(magnitude, b.f32(2 * std::numbers::log2e)));
  Value large = b.fma(b.nativeReciprocal(b.add(exponential, b.f32(1))),
                      b.f32(-2), b.f32(1));
  return b.make<math::CopySignOp>(
      b.select(b.less(magnitude, b.f32(kTanhSplit)), small, large), x);
}
