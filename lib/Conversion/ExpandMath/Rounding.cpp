//===- Rounding.cpp - Conversions that need help to round -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Conversion/ExpandMath/Rounding.h"

using namespace mlir;
using namespace mlir::tile;
using arith::RoundingMode;

Value tile::expandRoundingMode(ElementwiseBuilder &b, arith::TruncFOp op) {
  std::optional<RoundingMode> mode = op.getRoundingmode();
  if (!mode)
    return nullptr;
  Value x = op.getIn();
  Type type = op.getType();
  Value nearest = b.make<arith::TruncFOp>(type, x);

  auto stepMagnitude = [&](int64_t steps) {
    unsigned width = getElementTypeOrSelf(type).getIntOrFloatBitWidth();
    Value bits =
        b.make<arith::BitcastOp>(b.getShaped(b.getIntegerType(width)), nearest);
    return b.make<arith::BitcastOp>(
        type, b.make<arith::AddIOp>(bits, b.integerLike(bits, steps)));
  };
  auto getMagnitude = [&](Value narrow) {
    return b.abs(b.make<arith::ExtFOp>(x.getType(), narrow));
  };
  auto towardZero = [&] {
    return b.select(b.less(b.abs(x), getMagnitude(nearest)), stepMagnitude(-1),
                    nearest);
  };
  auto awayFromZero = [&] {
    return b.select(b.less(getMagnitude(nearest), b.abs(x)), stepMagnitude(1),
                    nearest);
  };
  auto isNegative = [&] { return b.less(x, b.floatLike(x, 0)); };

  switch (*mode) {
  case RoundingMode::to_nearest_even:
    return nearest;
  case RoundingMode::toward_zero:
    return towardZero();
  case RoundingMode::downward:
    return b.select(isNegative(), awayFromZero(), towardZero());
  case RoundingMode::upward:
    return b.select(isNegative(), towardZero(), awayFromZero());
  case RoundingMode::to_nearest_away: {
    Value away = awayFromZero();
    Value isTie = b.make<arith::CmpFOp>(arith::CmpFPredicate::OEQ,
                                        b.sub(b.abs(x), getMagnitude(nearest)),
                                        b.sub(getMagnitude(away), b.abs(x)));
    return b.select(isTie, away, nearest);
  }
  }
  llvm_unreachable("unknown rounding mode");
}

// Rounds to odd at f32's precision: the lowest bit that stays is set if any bit
// below it was, so that no false tie arises.
Value tile::expandIntegerToBF16(ElementwiseBuilder &b, Operation *op) {
  constexpr unsigned kF32Precision = 24;
  Value x = op->getOperand(0);
  Type type = op->getResult(0).getType();
  unsigned width = getElementTypeOrSelf(x).getIntOrFloatBitWidth();
  if (!getElementTypeOrSelf(type).isBF16() || width <= kF32Precision)
    return nullptr;

  bool isSigned = isa<arith::SIToFPOp>(op);
  Value magnitude = isSigned ? b.make<math::AbsIOp>(x) : x;
  Value leadingZeros = b.make<math::CountLeadingZerosOp>(
      b.make<arith::OrIOp>(magnitude, b.integerLike(x, 1)));
  Value lostAtMost = b.constant(b.getIntegerAttr(
      getElementTypeOrSelf(x), APInt::getAllOnes(width).lshr(kF32Precision)));
  Value lost = b.make<arith::ShRUIOp>(lostAtMost, leadingZeros);
  Value carry = b.make<arith::AddIOp>(b.make<arith::AndIOp>(x, lost), lost);
  Value odd =
      b.make<arith::AndIOp>(b.make<arith::OrIOp>(x, carry),
                            b.make<arith::XOrIOp>(lost, b.integerLike(x, -1)));

  Type f32 = b.getShaped(b.getF32Type());
  Value exact = isSigned ? b.make<arith::SIToFPOp>(f32, odd)
                         : b.make<arith::UIToFPOp>(f32, odd);
  return b.make<arith::TruncFOp>(type, exact);
}
