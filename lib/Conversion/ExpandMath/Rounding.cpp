//===- Rounding.cpp - Conversions that need help to round -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Conversion/ExpandMath/Rounding.h"

#include "Conversion/ExpandMath/PortableFunctions.h"
#include "Conversion/ExpandMath/Real.h"

using namespace mlir;
using namespace mlir::tile;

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

/// The neighbour of the exact sum whose lowest bit is set, unless the sum is a
/// float or not finite. Rounding that further is like rounding the sum.
static Real addRoundingToOdd(Real x, Real y) {
  ElementwiseBuilder &b = x.getBuilder();
  Pair sum = addExactly(x, y);
  Value bits = sum.high.toBits();
  Value signsDiffer = b.with<arith::ShRUIOp>(
      b.make<arith::XOrIOp>(bits, sum.low.toBits()), x.getWidth() - 1);
  Value odd = b.with<arith::OrIOp>(b.make<arith::SubIOp>(bits, signsDiffer), 1);
  return select(0 < abs(sum.low), x.fromBits(odd), sum.high);
}

Value tile::expandFusedMultiplyAdd(ElementwiseBuilder &b, math::FmaOp op) {
  Type type = op.getType();
  auto widen = [&](Value x) {
    return Real(b, type.isF64() ? x : b.make<arith::ExtFOp>(b.getF64Type(), x));
  };
  Real x = widen(op.getA()), y = widen(op.getB()), z = widen(op.getC());
  if (!type.isF64())
    return b.make<arith::TruncFOp>(type, addRoundingToOdd(x * y, z));
  Pair product = multiplyExactly(x, y), sum = addExactly(product.high, z);
  Real rest = addRoundingToOdd(sum.low, product.low);
  return select(0 < abs(rest), sum.high + rest, sum.high);
}
