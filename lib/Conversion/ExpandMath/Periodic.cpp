//===- Periodic.cpp - Trigonometry and remainders -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Conversion/ExpandMath/PortableFunctions.h"
#include "Conversion/ExpandMath/Real.h"

#include "mlir/Dialect/SCF/IR/SCF.h"
#include "llvm/ADT/TypeSwitch.h"

#include <cmath>
#include <numbers>

using namespace mlir;
using namespace mlir::tile;
using arith::CmpIPredicate;

static constexpr long double kPi = std::numbers::pi_v<long double>;

namespace {
/// The magnitude of a float as significand * 2^exponent, both i64.
struct Unpacked {
  explicit Unpacked(Real x) {
    ElementwiseBuilder &b = x.getBuilder();
    int fractionBits = x.getPrecision() - 1;
    Value bits = b.resize(abs(x).toBits(), b.getI64Type());
    // Zero for subnormals and for the smallest normal numbers.
    Value steps = b.with<arith::MaxSIOp>(
        b.with<arith::SubIOp>(b.with<arith::ShRUIOp>(bits, fractionBits), 1),
        0);
    significand =
        b.make<arith::SubIOp>(bits, b.with<arith::ShLIOp>(steps, fractionBits));
    exponent =
        b.with<arith::AddIOp>(steps, 1 - x.getMaxExponent() - fractionBits);
  }

  Value significand;
  Value exponent;
};
} // namespace

static Value compare(ElementwiseBuilder &b, CmpIPredicate predicate, Value x,
                     int64_t constant) {
  return b.make<arith::CmpIOp>(predicate, x, b.integerLike(x, constant));
}

//===----------------------------------------------------------------------===//
// Reduction of angles. Only the fraction of a turn matters, so an exponent
// picks the few digits of 1 / (2 pi) that the significand is multiplied by.
//===----------------------------------------------------------------------===//

static constexpr int kLimbBits = 32;
/// Digits before the point, so that small exponents pick zeros.
static constexpr int kLeadingLimbs = 2;
/// Enough for the largest f64.
static constexpr int kFractionLimbs = 40;

/// The limb of 1 / (2 pi) at `position`, counted from the most significant.
static uint32_t getTurnsPerRadian(int position) {
  constexpr unsigned bits = kFractionLimbs * kLimbBits;
  static const APInt digits = [] {
    APInt one = APInt::getOneBitSet(2 * bits + kLimbBits, bits);
    auto arccot = [&](uint64_t n) {
      APInt sum(one.getBitWidth(), 0), power = one.udiv(n);
      for (uint64_t k = 0; !power.isZero(); ++k, power = power.udiv(n * n))
        sum += k % 2 ? -power.udiv(2 * k + 1) : power.udiv(2 * k + 1);
      return sum;
    };
    // Machin's formula.
    return one.shl(bits).udiv(arccot(5) * 32 - arccot(239) * 8);
  }();
  return digits.extractBitsAsZExtValue(
      kLimbBits, bits + (kLeadingLimbs - position - 1) * kLimbBits);
}

/// The fraction of 2^exponent / (2 pi) in `count` limbs, the lowest first.
static SmallVector<Value> getWindow(ElementwiseBuilder &b, Value exponent,
                                    int maxExponent, int count) {
  Value start = b.resize(
      b.with<arith::AddIOp>(exponent, int64_t{kLeadingLimbs} * kLimbBits),
      b.getI32Type());
  SmallVector<Value> limbs;
  for (int i = 0; i <= count; ++i)
    limbs.push_back(b.i32(llvm::bit_cast<int32_t>(getTurnsPerRadian(i))));
  for (int first = 1; first <= maxExponent / kLimbBits + kLeadingLimbs;
       ++first) {
    Value isReached =
        compare(b, CmpIPredicate::sge, start, int64_t{first} * kLimbBits);
    for (int i = 0; i <= count; ++i)
      limbs[i] =
          b.select(isReached,
                   b.i32(llvm::bit_cast<int32_t>(getTurnsPerRadian(first + i))),
                   limbs[i]);
  }

  auto widen = [&](Value x) { return b.resize(x, b.getI64Type()); };
  Value shift = widen(b.with<arith::AndIOp>(start, kLimbBits - 1));
  SmallVector<Value> window;
  for (int i = count - 1; i >= 0; --i) {
    Value both = b.make<arith::OrIOp>(
        b.with<arith::ShLIOp>(widen(limbs[i]), kLimbBits), widen(limbs[i + 1]));
    window.push_back(
        b.with<arith::ShRUIOp>(b.make<arith::ShLIOp>(both, shift), kLimbBits));
  }
  return window;
}

/// The fraction of |x| / (2 pi), in limbs, the lowest first.
static SmallVector<Value> getTurns(Real x) {
  ElementwiseBuilder &b = x.getBuilder();
  Unpacked parts(x);
  int factorLimbs = static_cast<int>(x.getWidth()) / kLimbBits;
  // One width each for the significand, the cancellation and the result.
  int count = 3 * factorLimbs;
  SmallVector<Value> window = getWindow(
      b, parts.exponent, x.getMaxExponent() - x.getPrecision() + 1, count);
  auto getLow = [&](Value x) { return b.with<arith::AndIOp>(x, UINT32_MAX); };
  Value zero = b.integerLike(parts.significand, 0);
  SmallVector<Value> turns(count, zero);
  for (int i = 0; i < factorLimbs; ++i) {
    Value factor = getLow(
        b.with<arith::ShRUIOp>(parts.significand, int64_t{i} * kLimbBits));
    Value carry = zero;
    for (int j = i; j < count; ++j) {
      Value sum =
          b.make<arith::AddIOp>(b.make<arith::MulIOp>(factor, window[j - i]),
                                b.make<arith::AddIOp>(turns[j], carry));
      turns[j] = getLow(sum);
      carry = b.with<arith::ShRUIOp>(sum, kLimbBits);
    }
  }
  return turns;
}

/// An i32 q and an r with |r| <= pi / 4, where |x| = q * pi / 2 + r modulo a
/// turn.
static std::pair<Value, Pair> reduceAngle(Real x) {
  ElementwiseBuilder &b = x.getBuilder();
  SmallVector<Value> turns = getTurns(x);
  // Pieces of half the width become floats exactly.
  int bits = static_cast<int>(x.getWidth()) / 2;
  auto getPiece = [&](int index) {
    int end = (index + 1) * bits;
    Value limb = turns.end()[-1 - (end - 1) / kLimbBits];
    Value piece = b.with<arith::ShRUIOp>(limb, -end & (kLimbBits - 1));
    return b.with<arith::AndIOp>(piece, (int64_t{1} << bits) - 1);
  };
  Value top = getPiece(0);
  Value quadrant = b.with<arith::ShRUIOp>(
      b.with<arith::AddIOp>(top, int64_t{1} << (bits - 3)), bits - 2);
  top = b.make<arith::SubIOp>(top, b.with<arith::ShLIOp>(quadrant, bits - 2));

  Type type = Value(x).getType(), i32 = b.getI32Type();
  auto getTerm = [&](int index) {
    Value whole =
        index == 0
            ? b.make<arith::SIToFPOp>(type, b.resize(top, i32))
            : b.make<arith::UIToFPOp>(type, b.resize(getPiece(index), i32));
    return x.like(whole) * std::ldexp(1, -(index + 1) * bits);
  };
  Pair rest =
      addExactly(getTerm(0), getTerm(1)) + addExactly(getTerm(2), getTerm(3));
  Value isSmall = abs(x) < kPi / 4;
  return {b.select(isSmall, b.i32(0), b.resize(quadrant, i32)),
          select(isSmall, Pair(abs(x)), rest * rest.like(2 * kPi))};
}

//===----------------------------------------------------------------------===//
// Circular functions
//===----------------------------------------------------------------------===//

/// The sum of (-square)^k / (first + 2k)!, for an angle up to pi / 4.
static Real sumCircularSeries(Real square, int first) {
  constexpr double bound = 0.62;
  return sumSeries(square, bound, bound, [&](int k) {
    return (k % 2 ? -1 : 1) / factorial(first + 2 * k);
  });
}

/// The sine of q * pi / 2 + r.
static Pair computeSine(Value quadrant, Pair r) {
  ElementwiseBuilder &b = r.high.getBuilder();
  auto hasBit = [&](int64_t bit) {
    return compare(b, CmpIPredicate::ne, b.with<arith::AndIOp>(quadrant, bit),
                   0);
  };
  Real square = r.high * r.high;
  Pair sine(r.high, fma(-square * r.high, sumCircularSeries(square, 3), r.low));
  Pair cosine(r.high.like(1),
              -fma(square, sumCircularSeries(square, 2), r.high * r.low));
  Pair terms = select(hasBit(1), cosine, sine);
  Real sign = select(hasBit(2), -1, r.high.like(1));
  return addExactly(sign * terms.high, sign * terms.low);
}

static Real computeCircular(Real x, Operation *op) {
  auto [quadrant, r] = reduceAngle(x);
  auto getCosine = [&] {
    return computeSine(x.getBuilder().with<arith::AddIOp>(quadrant, 1), r);
  };
  if (isa<math::CosOp>(op))
    return select(isFinite(x), getCosine().high, x.like(NAN));
  Pair odd = computeSine(quadrant, r);
  if (isa<math::TanOp>(op))
    odd = odd / getCosine();
  return select(isFinite(x), odd.high * copySign(x.like(1), x), x.like(NAN));
}

static Real computeAtan2(Real y, Real x) {
  ElementwiseBuilder &b = x.getBuilder();
  Value isSteep = abs(x) < abs(y);
  Real small = select(isSteep, abs(x), abs(y));
  Real large = select(isSteep, abs(y), abs(x));
  // Only the ratio matters: keep it from infinities, zeros and subnormals.
  Value isInfinite = isEqual(large, INFINITY);
  small =
      select(isInfinite, select(isEqual(small, large), 1, x.like(0)), small);
  large = select(b.make<arith::OrIOp>(isInfinite, isEqual(large, 0)), 1, large);
  Real factor = select(large < std::ldexp(1, 2 * x.getPrecision()),
                       std::ldexp(1, 3 * x.getPrecision()), x.like(0.125));
  small = small * factor;
  large = large * factor;

  // The angle is a whole number of eighths of a turn, plus atan(t).
  constexpr double bound = std::numbers::sqrt2 - 1;
  Value isDiagonal = large * bound < small;
  Pair t = select(isDiagonal, addExactly(small, -large), Pair(small)) /
           select(isDiagonal, addExactly(small, large), Pair(large));
  Real square = t.high * t.high;
  Real tail = sumSeries(square, bound * bound, bound * bound, [](int k) {
    return (k % 2 ? 1.0L : -1.0L) / (2 * k + 3);
  });
  Real angle = t.high + fma(t.high * square, tail, t.low);
  Real eighths = select(isDiagonal, 1, x.like(0));
  auto reflect = [&](Value condition, int about) {
    eighths = select(condition, about - eighths, eighths);
    angle = select(condition, -angle, angle);
  };
  reflect(isSteep, 2);
  reflect(copySign(x.like(1), x) < 0, 4);
  Pair base = Pair(eighths) * t.like(kPi / 4);
  return select(b.make<arith::OrIOp>(isNaN(x), isNaN(y)), NAN,
                copySign(base.high + (base.low + angle), y));
}

/// The other leg of a right triangle whose hypotenuse is one.
static Real getOtherLeg(Real x) {
  Pair square = multiplyExactly(x, -x) + Pair(x.like(1));
  return select(1 < abs(x), NAN, sqrt(square.high));
}

//===----------------------------------------------------------------------===//
// Remainder
//===----------------------------------------------------------------------===//

/// Long division of the significands, as many bits at a time as i64 holds.
static Real computeRemainder(Real x, Real y) {
  ElementwiseBuilder &b = x.getBuilder();
  Unpacked dividend(x), divisor(y);
  Value modulus = b.with<arith::MaxUIOp>(divisor.significand, 1);
  Value gap = b.make<arith::SubIOp>(dividend.exponent, divisor.exponent);
  int64_t stride = 64 - x.getPrecision();
  Value first = b.make<arith::RemUIOp>(dividend.significand, modulus);
  auto loop = scf::ForOp::create(b, b.integerLike(gap, 0), gap,
                                 b.integerLike(gap, stride), first);
  b.setInsertionPointToStart(loop.getBody());
  Value shift = b.with<arith::MinSIOp>(
      b.make<arith::SubIOp>(gap, loop.getInductionVar()), stride);
  scf::YieldOp::create(
      b, b.make<arith::RemUIOp>(
             b.make<arith::ShLIOp>(loop.getRegionIterArg(0), shift), modulus));
  b.setInsertionPointAfter(loop);

  Real rest = scale(
      x.like(b.make<arith::UIToFPOp>(Value(x).getType(), loop.getResult(0))),
      b.resize(divisor.exponent, b.getIntegerType(x.getWidth())));
  return select(b.both(isFinite(x), 0 < abs(y)),
                select(abs(x) < abs(y), x, copySign(rest, x)), x.like(NAN));
}

Value tile::expandPeriodic(ElementwiseBuilder &b, Operation *op) {
  Real x(b, op->getOperand(0)), y(b, op->getOperands().back());
  return TypeSwitch<Operation *, Value>(op)
      .Case([&](arith::RemFOp) { return computeRemainder(x, y); })
      .Case([&](math::AcosOp) { return computeAtan2(getOtherLeg(x), x); })
      .Case([&](math::AsinOp) { return computeAtan2(x, getOtherLeg(x)); })
      .Case([&](math::AtanOp) { return computeAtan2(x, x.like(1)); })
      .Case([&](math::Atan2Op) { return computeAtan2(x, y); })
      .Case<math::CosOp, math::SinOp, math::TanOp>(
          [&](Operation *op) { return computeCircular(x, op); })
      .Default(Value());
}
