//===- IntegerFacts.cpp - What is known of one integer --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Analysis/IntegerFacts.h"

#include "llvm/Support/KnownBits.h"
#include "llvm/Support/MathExtras.h"

using namespace mlir::tile;
using llvm::APInt;
using llvm::ConstantRange;

using Wide = __int128;

static ConstantRange getSignedRange(unsigned bits, int64_t min, int64_t max) {
  return ConstantRange::getNonEmpty(APInt(bits, min, /*isSigned=*/true),
                                    APInt(bits, max, /*isSigned=*/true) + 1);
}

IntegerFacts::IntegerFacts(const ConstantRange &range, Congruence congruence)
    : range(range), congruence(congruence) {
  // No value at all means dead code, of which any claim is true. Claiming
  // nothing spares every caller the case.
  if (range.isEmptySet())
    this->range = ConstantRange::getFull(getBits());

  Wide min = getMin(), max = getMax();
  if (Wide modulus = congruence.getModulus()) {
    min += ((congruence.getResidue() - min) % modulus + modulus) % modulus;
    max -= ((max - congruence.getResidue()) % modulus + modulus) % modulus;
  } else {
    min = std::max<Wide>(min, congruence.getResidue());
    max = std::min<Wide>(max, congruence.getResidue());
  }
  if (min > max)
    return;
  ConstantRange tight = this->range.intersectWith(
      getSignedRange(getBits(), min, max), ConstantRange::Signed);
  if (!tight.isEmptySet())
    this->range = tight;
  if (min == max)
    this->congruence = Congruence::getConstant(min);
}

IntegerFacts IntegerFacts::getUnknown(unsigned bits) {
  return {ConstantRange::getFull(bits)};
}

IntegerFacts IntegerFacts::getConstant(const APInt &value) {
  return {ConstantRange(value)};
}

IntegerFacts IntegerFacts::getBetween(unsigned bits, int64_t min, int64_t max,
                                      Congruence congruence) {
  if (min > max)
    return getUnknown(bits);
  return {getSignedRange(bits, min, max), congruence};
}

std::optional<int64_t> IntegerFacts::getConstant() const {
  if (const APInt *value = range.getSingleElement())
    return value->getSExtValue();
  return std::nullopt;
}

bool IntegerFacts::fitsSigned(unsigned bits) const {
  return llvm::isIntN(bits, getMin()) && llvm::isIntN(bits, getMax());
}

IntegerFacts IntegerFacts::join(const IntegerFacts &other) const {
  return {range.unionWith(other.range, ConstantRange::Signed),
          congruence.join(other.congruence)};
}

IntegerFacts IntegerFacts::meet(const IntegerFacts &other) const {
  return {range.intersectWith(other.range, ConstantRange::Signed),
          congruence.meet(other.congruence)};
}

IntegerFacts IntegerFacts::cast(unsigned bits, bool isSigned) const {
  bool keepsValue =
      bits <= getBits() ? fitsSigned(bits) : isSigned || isNonNegative();
  return {isSigned ? range.sextOrTrunc(bits) : range.zextOrTrunc(bits),
          keepsValue ? congruence : congruence.wrap(std::min(bits, getBits()))};
}

bool IntegerFacts::mayBeUnspecified(IntegerOp op, const IntegerFacts &lhsFacts,
                                    const IntegerFacts &rhsFacts) {
  const ConstantRange &lhs = lhsFacts.range, &rhs = rhsFacts.range;
  unsigned bits = lhs.getBitWidth();
  switch (op) {
  case IntegerOp::DivS:
  case IntegerOp::CeilDivS:
  case IntegerOp::FloorDivS:
  case IntegerOp::RemS:
    if (lhs.contains(APInt::getSignedMinValue(bits)) &&
        rhs.contains(APInt::getAllOnes(bits)))
      return true;
    [[fallthrough]];
  case IntegerOp::DivU:
  case IntegerOp::CeilDivU:
  case IntegerOp::RemU:
    return rhs.contains(APInt::getZero(bits));
  case IntegerOp::ShL:
  case IntegerOp::ShRS:
  case IntegerOp::ShRU:
    return rhs.getUnsignedMax().uge(bits);
  default:
    return false;
  }
}

/// A rounded quotient grows with the dividend, and is monotonic in a positive
/// divisor, so its extremes lie at the corners.
static ConstantRange divideRounded(const IntegerFacts &lhs,
                                   const IntegerFacts &rhs, bool roundsUp) {
  if (rhs.getMin() <= 0)
    return ConstantRange::getFull(lhs.getBits());
  auto divide = [&](int64_t dividend, int64_t divisor) {
    return roundsUp ? llvm::divideCeilSigned(dividend, divisor)
                    : llvm::divideFloorSigned(dividend, divisor);
  };
  return getSignedRange(lhs.getBits(),
                        std::min(divide(lhs.getMin(), rhs.getMin()),
                                 divide(lhs.getMin(), rhs.getMax())),
                        std::max(divide(lhs.getMax(), rhs.getMin()),
                                 divide(lhs.getMax(), rhs.getMax())));
}

static ConstantRange applyToRanges(IntegerOp op, const IntegerFacts &lhsFacts,
                                   const IntegerFacts &rhsFacts) {
  const ConstantRange &lhs = lhsFacts.getRange(), &rhs = rhsFacts.getRange();
  switch (op) {
  case IntegerOp::Add:
    return lhs.add(rhs);
  case IntegerOp::Sub:
    return lhs.sub(rhs);
  case IntegerOp::Mul:
    return lhs.multiply(rhs);
  case IntegerOp::DivS:
    return lhs.sdiv(rhs);
  case IntegerOp::DivU:
    return lhs.udiv(rhs);
  case IntegerOp::CeilDivU:
    if (!lhsFacts.isNonNegative())
      return ConstantRange::getFull(lhs.getBitWidth());
    [[fallthrough]];
  case IntegerOp::CeilDivS:
    return divideRounded(lhsFacts, rhsFacts, /*roundsUp=*/true);
  case IntegerOp::FloorDivS:
    return divideRounded(lhsFacts, rhsFacts, /*roundsUp=*/false);
  case IntegerOp::RemS:
    return lhs.srem(rhs);
  case IntegerOp::RemU:
    return lhs.urem(rhs);
  case IntegerOp::And:
    return lhs.binaryAnd(rhs);
  case IntegerOp::Or:
    return lhs.binaryOr(rhs);
  case IntegerOp::Xor:
    return lhs.binaryXor(rhs);
  case IntegerOp::ShL:
    return lhs.shl(rhs);
  case IntegerOp::ShRS:
    return lhs.ashr(rhs);
  case IntegerOp::ShRU:
    return lhs.lshr(rhs);
  case IntegerOp::MinS:
    return lhs.smin(rhs);
  case IntegerOp::MinU:
    return lhs.umin(rhs);
  case IntegerOp::MaxS:
    return lhs.smax(rhs);
  case IntegerOp::MaxU:
    return lhs.umax(rhs);
  }
  llvm_unreachable("unknown integer op");
}

/// The low bits that a congruence fixes.
static llvm::KnownBits getLowBits(const IntegerFacts &facts) {
  Congruence low = facts.getCongruence().wrap(facts.getBits());
  APInt mask(64, low.getModulus() - 1), value(64, low.getResidue());
  llvm::KnownBits known(64);
  known.One = value & mask;
  known.Zero = ~value & mask;
  return known;
}

static Congruence toCongruence(const llvm::KnownBits &known) {
  unsigned count = (known.Zero | known.One).countr_one();
  return Congruence::get(int64_t{1} << count, known.One.getSExtValue());
}

/// The factor by which a shift of `amount` multiplies or divides.
static Congruence getShiftFactor(const IntegerFacts &amount) {
  int64_t least = amount.getRange().getUnsignedMin().getZExtValue();
  if (amount.getConstant() && least < 63)
    return Congruence::getConstant(int64_t{1} << least);
  return Congruence::getMultipleOf(int64_t{1} << std::min<int64_t>(least, 62));
}

static Congruence applyToCongruences(IntegerOp op, const IntegerFacts &lhsFacts,
                                     const IntegerFacts &rhsFacts) {
  Congruence lhs = lhsFacts.getCongruence(), rhs = rhsFacts.getCongruence();
  auto wrapped = [&](Congruence exact) {
    return IntegerFacts::neverWraps(op, lhsFacts, rhsFacts)
               ? exact
               : exact.wrap(lhsFacts.getBits());
  };
  auto divideBy = [&](Congruence divisor) {
    return divisor.getModulus() ? Congruence()
                                : lhs.divideBy(divisor.getResidue());
  };
  bool isSameUnsigned = lhsFacts.isNonNegative() && rhsFacts.isNonNegative();
  // A remainder is the dividend less some multiple of the divisor.
  auto getRemainder = [&] { return lhs - rhs * Congruence(); };
  switch (op) {
  case IntegerOp::Add:
    return wrapped(lhs + rhs);
  case IntegerOp::Sub:
    return wrapped(lhs - rhs);
  case IntegerOp::Mul:
    return wrapped(lhs * rhs);
  case IntegerOp::ShL:
    return wrapped(lhs * getShiftFactor(rhsFacts));
  case IntegerOp::DivS:
  case IntegerOp::CeilDivS:
  case IntegerOp::FloorDivS:
    return divideBy(rhs);
  case IntegerOp::DivU:
  case IntegerOp::CeilDivU:
    return isSameUnsigned ? divideBy(rhs) : Congruence();
  case IntegerOp::ShRS:
    return divideBy(getShiftFactor(rhsFacts));
  case IntegerOp::ShRU:
    return isSameUnsigned ? divideBy(getShiftFactor(rhsFacts)) : Congruence();
  case IntegerOp::RemS:
    return getRemainder();
  case IntegerOp::RemU:
    return isSameUnsigned ? getRemainder()
                          : getRemainder().wrap(lhsFacts.getBits());
  case IntegerOp::And:
    return toCongruence(getLowBits(lhsFacts) & getLowBits(rhsFacts));
  case IntegerOp::Or:
    return toCongruence(getLowBits(lhsFacts) | getLowBits(rhsFacts));
  case IntegerOp::Xor:
    return toCongruence(getLowBits(lhsFacts) ^ getLowBits(rhsFacts));
  case IntegerOp::MinS:
  case IntegerOp::MinU:
  case IntegerOp::MaxS:
  case IntegerOp::MaxU:
    return lhs.join(rhs);
  }
  llvm_unreachable("unknown integer op");
}

IntegerFacts IntegerFacts::apply(IntegerOp op, const IntegerFacts &lhs,
                                 const IntegerFacts &rhs) {
  if (mayBeUnspecified(op, lhs, rhs))
    return getUnknown(lhs.getBits());
  return {applyToRanges(op, lhs, rhs), applyToCongruences(op, lhs, rhs)};
}

bool IntegerFacts::neverWraps(IntegerOp op, const IntegerFacts &lhs,
                              const IntegerFacts &rhs) {
  if (mayBeUnspecified(op, lhs, rhs))
    return false;
  auto applyExactly = [&](Wide x, Wide y) {
    switch (op) {
    case IntegerOp::Add:
      return x + y;
    case IntegerOp::Sub:
      return x - y;
    case IntegerOp::Mul:
      return x * y;
    case IntegerOp::ShL:
      return x * (Wide{1} << static_cast<int>(y));
    default:
      llvm_unreachable("this op cannot wrap");
    }
  };
  for (int64_t x : {lhs.getMin(), lhs.getMax()}) {
    for (int64_t y : {rhs.getMin(), rhs.getMax()}) {
      Wide corner = applyExactly(x, y);
      if (corner < llvm::minIntN(lhs.getBits()) ||
          corner > llvm::maxIntN(lhs.getBits()))
        return false;
    }
  }
  return true;
}
