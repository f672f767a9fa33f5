//===- Rounding.cpp - Conversions that need help to round -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Conversion/ExpandMath/Rounding.h"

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
