//===- MathOps.cpp - The math dialect -------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Emulator/Reference/Elementwise.h"

#include "mlir/Dialect/Math/IR/Math.h"

#include <cmath>

using namespace mlir;
using namespace mlir::math;
using namespace mlir::tile;
using namespace mlir::tile::reference;
using Int = const APInt &;
using Float = const APFloat &;
using Unary = double (*)(double);
using Binary = double (*)(double, double);

/// Each is computed as a double, and then rounded to its type.
static void addFunctionRules(Rules &rules) {
  addElementwise<AcosOp, Unary>(rules, std::acos);
  addElementwise<AcoshOp, Unary>(rules, std::acosh);
  addElementwise<AsinOp, Unary>(rules, std::asin);
  addElementwise<AsinhOp, Unary>(rules, std::asinh);
  addElementwise<AtanOp, Unary>(rules, std::atan);
  addElementwise<Atan2Op, Binary>(rules, std::atan2);
  addElementwise<AtanhOp, Unary>(rules, std::atanh);
  addElementwise<CbrtOp, Unary>(rules, std::cbrt);
  addElementwise<CeilOp, Unary>(rules, std::ceil);
  addElementwise<CosOp, Unary>(rules, std::cos);
  addElementwise<CoshOp, Unary>(rules, std::cosh);
  addElementwise<ErfOp, Unary>(rules, std::erf);
  addElementwise<ErfcOp, Unary>(rules, std::erfc);
  addElementwise<ExpOp, Unary>(rules, std::exp);
  addElementwise<Exp2Op, Unary>(rules, std::exp2);
  addElementwise<ExpM1Op, Unary>(rules, std::expm1);
  addElementwise<FloorOp, Unary>(rules, std::floor);
  addElementwise<LogOp, Unary>(rules, std::log);
  addElementwise<Log10Op, Unary>(rules, std::log10);
  addElementwise<Log1pOp, Unary>(rules, std::log1p);
  addElementwise<Log2Op, Unary>(rules, std::log2);
  addElementwise<PowFOp, Binary>(rules, std::pow);
  addElementwise<RoundOp, Unary>(rules, std::round);
  addElementwise<RoundEvenOp, Unary>(rules, std::nearbyint);
  addElementwise<SinOp, Unary>(rules, std::sin);
  addElementwise<SinhOp, Unary>(rules, std::sinh);
  addElementwise<SqrtOp, Unary>(rules, std::sqrt);
  addElementwise<TanOp, Unary>(rules, std::tan);
  addElementwise<TanhOp, Unary>(rules, std::tanh);
  addElementwise<TruncOp, Unary>(rules, std::trunc);
  addElementwise<RsqrtOp>(rules, [](double a) { return 1 / std::sqrt(a); });
  addElementwise<ClampFOp>(rules, [](double a, double low, double high) {
    return maximum(minimum(a, high), low);
  });
  addElementwise<FPowIOp>(rules, [](double base, Int exponent) {
    // As a double, a large exponent would lose its parity.
    double magnitude = std::pow(std::abs(base), exponent.signedRoundToDouble());
    return exponent[0] ? std::copysign(magnitude, base) : magnitude;
  });
  rules.add<SincosOp>([](Interpreter &state, SincosOp op) {
    mapElements<Unary>(state, op.getSin(), std::sin);
    mapElements<Unary>(state, op.getCos(), std::cos);
  });
}

/// These depend on the operands' own format.
static void addFormatRules(Rules &rules) {
  addElementwise<AbsFOp>(rules, [](Float a) { return llvm::abs(a); });
  addElementwise<CopySignOp>(
      rules, [](Float a, Float sign) { return APFloat::copySign(a, sign); });
  addElementwise<FmaOp>(rules, [](APFloat a, Float b, Float c) {
    a.fusedMultiplyAdd(b, c, APFloat::rmNearestTiesToEven);
    return a;
  });
  addElementwise<IsFiniteOp>(rules, [](Float a) { return a.isFinite(); });
  addElementwise<IsInfOp>(rules, [](Float a) { return a.isInfinity(); });
  addElementwise<IsNaNOp>(rules, [](Float a) { return a.isNaN(); });
  addElementwise<IsNormalOp>(rules, [](Float a) { return a.isNormal(); });
}

static APInt raise(Int base, Int exponent) {
  unsigned width = base.getBitWidth();
  // A negative power truncates to zero, unless the base is 1 or -1.
  if (exponent.isNegative() && !base.abs().isOne())
    return APInt::getZero(width);
  APInt result(width, 1);
  for (unsigned bit = width; bit-- > 0;)
    result = exponent[bit] ? result * result * base : result * result;
  return result;
}

static void addIntegerMathRules(Rules &rules) {
  addElementwise<AbsIOp>(rules, [](Int a) { return a.abs(); });
  addElementwise<CountLeadingZerosOp>(
      rules, [](Int a) -> uint64_t { return a.countl_zero(); });
  addElementwise<CountTrailingZerosOp>(
      rules, [](Int a) -> uint64_t { return a.countr_zero(); });
  addElementwise<CtPopOp>(rules,
                          [](Int a) -> uint64_t { return a.popcount(); });
  addElementwise<IPowIOp>(rules, [](Int a, Int b) { return raise(a, b); });
}

void reference::addMathRules(Rules &rules) {
  addFunctionRules(rules);
  addFormatRules(rules);
  addIntegerMathRules(rules);
}
