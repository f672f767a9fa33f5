//===- ExpandFloats.cpp - Float ops that SPIR-V lacks ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Target/SPIRV/Expansions.h"

#include "Conversion/ExpandMath/ExpandMath.h"
#include "Conversion/ExpandMath/PortableFunctions.h"
#include "Conversion/ExpandMath/Real.h"
#include "Target/SPIRV/ScalarBuilder.h"

#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using namespace mlir::tile;
using arith::CmpFPredicate;

static Value toBits(ElementwiseBuilder &b, Value x) {
  return b.make<arith::BitcastOp>(b.getIntegerType(getBits(x.getType())), x);
}

static Value compare(ElementwiseBuilder &b, CmpFPredicate predicate, Value x,
                     Value y) {
  return b.make<arith::CmpFOp>(predicate, x, y);
}

static Value isNaN(ElementwiseBuilder &b, Value x) {
  return compare(b, CmpFPredicate::UNE, x, x);
}

Value tile::promoteFloats(ElementwiseBuilder &b, Operation *op) {
  Type type = op->getResult(0).getType(), f32 = b.getF32Type();
  auto promotes = [&](Type type) {
    if (type.isF16())
      return isa<arith::DivFOp, arith::FPToSIOp, arith::FPToUIOp, arith::RemFOp,
                 arith::SIToFPOp, arith::UIToFPOp, math::FmaOp>(op);
    return type.isBF16() &&
           !isa<arith::BitcastOp, arith::ExtFOp, arith::SelectOp,
                arith::TruncFOp, math::CopySignOp>(op);
  };
  if (!promotes(type) && !promotes(op->getOperand(0).getType()))
    return nullptr;
  auto operands = llvm::map_to_vector(op->getOperands(), [&](Value x) {
    return promotes(x.getType()) ? b.make<arith::ExtFOp>(f32, x) : x;
  });
  Value result = rebuild(b, op, operands, promotes(type) ? f32 : type);
  return promotes(type) ? b.make<arith::TruncFOp>(type, result) : result;
}

static Value expandExtension(ElementwiseBuilder &b, arith::ExtFOp op) {
  if (!op.getIn().getType().isBF16())
    return nullptr;
  Value bits = b.make<arith::ExtUIOp>(b.getI32Type(), toBits(b, op.getIn()));
  Value wide = b.fromBits(b.with<arith::ShLIOp>(bits, 16));
  return op.getType().isF32() ? wide
                              : b.make<arith::ExtFOp>(op.getType(), wide);
}

/// An f32 whose lowest bit tells whether any was lost, so that rounding it
/// further gives what rounding `x` would.
static Value roundToOdd(ElementwiseBuilder &b, Value x) {
  Value nearest = b.make<arith::TruncFOp>(b.getF32Type(), x);
  Value back = b.make<arith::ExtFOp>(x.getType(), nearest);
  auto asBit = [&](Value flag) { return b.select(flag, b.i32(1), b.i32(0)); };
  Value truncated = b.make<arith::SubIOp>(b.toBits(nearest),
                                          asBit(b.less(b.abs(x), b.abs(back))));
  return b.fromBits(b.make<arith::OrIOp>(
      truncated, asBit(compare(b, CmpFPredicate::ONE, back, x))));
}

static Value expandRounding(ElementwiseBuilder &b, arith::TruncFOp op) {
  Value x = op.getIn();
  Type type = op.getType();
  if (x.getType().isF64() && !type.isF32())
    return b.make<arith::TruncFOp>(type, roundToOdd(b, x));
  if (!type.isBF16())
    return nullptr;
  Value bits = b.toBits(x);
  Value isOdd = b.with<arith::AndIOp>(b.with<arith::ShRUIOp>(bits, 16), 1);
  Value rounded =
      b.make<arith::AddIOp>(b.with<arith::AddIOp>(bits, 0x7fff), isOdd);
  rounded =
      b.select(isNaN(b, x), b.i32(0x7fc0), b.with<arith::ShRUIOp>(rounded, 16));
  return b.make<arith::BitcastOp>(
      type, b.make<arith::TruncIOp>(b.getI16Type(), rounded));
}

/// Out of range, a narrow conversion could leave a wider value in its register,
/// and so defeat a bounds check that relies on the type.
static Value expandToInteger(ElementwiseBuilder &b, Operation *op) {
  Type type = op->getResult(0).getType();
  if (getBits(type) >= 32)
    return nullptr;
  return b.make<arith::TruncIOp>(
      type, rebuild(b, op, op->getOperands(), b.getI32Type()));
}

static Value expandCopySign(ElementwiseBuilder &b, math::CopySignOp op) {
  int64_t magnitude = llvm::maxIntN(getBits(op.getType()));
  return b.make<arith::BitcastOp>(
      op.getType(),
      b.make<arith::OrIOp>(
          b.with<arith::AndIOp>(toBits(b, op.getLhs()), magnitude),
          b.with<arith::AndIOp>(toBits(b, op.getRhs()), ~magnitude)));
}

/// Gives NaN if either operand is, and takes -0 to be less than +0.
static Value expandStrictExtreme(ElementwiseBuilder &b, Operation *op) {
  Value x = op->getOperand(0), y = op->getOperand(1);
  bool isMaximum = isa<arith::MaximumFOp>(op);
  Value tie = isMaximum ? b.make<arith::AndIOp>(toBits(b, x), toBits(b, y))
                        : b.make<arith::OrIOp>(toBits(b, x), toBits(b, y));
  Value wins = b.make<arith::OrIOp>(isMaximum ? b.less(y, x) : b.less(x, y),
                                    isNaN(b, x));
  return b.select(compare(b, CmpFPredicate::OEQ, x, y),
                  b.make<arith::BitcastOp>(x.getType(), tie),
                  b.select(wins, x, y));
}

/// Gives NaN only if both operands are.
static Value expandNumberExtreme(ElementwiseBuilder &b, Operation *op) {
  Value x = op->getOperand(0), y = op->getOperand(1);
  Value loses = isa<arith::MaxNumFOp>(op) ? b.less(x, y) : b.less(y, x);
  return b.select(b.make<arith::OrIOp>(loses, isNaN(b, x)), y, x);
}

/// Rounds towards zero, or to the nearest with ties away from it.
static Value expandToWhole(ElementwiseBuilder &b, Operation *op) {
  Value x = op->getOperand(0), magnitude = b.abs(x);
  Value whole = b.make<math::FloorOp>(magnitude);
  if (isa<math::RoundOp>(op))
    whole = b.select(b.less(b.sub(magnitude, whole), b.floatLike(x, 0.5)),
                     whole, b.add(whole, b.floatLike(x, 1)));
  return b.make<math::CopySignOp>(whole, x);
}

/// Lavapipe's instruction rounds ties away from zero when a subgroup is wider
/// than the CPU's vectors. Adding a number whose ulp is 1 drops the fraction.
static Value expandRoundEven(ElementwiseBuilder &b, Value operand) {
  double whole = std::ldexp(
      1.0, cast<FloatType>(operand.getType()).getFPMantissaWidth() - 1);
  Real x(b, operand), magnitude = abs(x);
  return select(magnitude < whole, copySign(magnitude + whole - whole, x), x);
}

static Value expandComparison(ElementwiseBuilder &b, arith::CmpFOp op) {
  Value x = op.getLhs(), y = op.getRhs();
  switch (op.getPredicate()) {
  case CmpFPredicate::AlwaysFalse:
    return b.constant(b.getBoolAttr(false));
  case CmpFPredicate::AlwaysTrue:
    return b.constant(b.getBoolAttr(true));
  case CmpFPredicate::ONE:
    // SPIRV-Cross would make it true for a NaN.
    return b.make<arith::OrIOp>(b.less(x, y), b.less(y, x));
  case CmpFPredicate::ORD:
    return b.both(compare(b, CmpFPredicate::OEQ, x, x),
                  compare(b, CmpFPredicate::OEQ, y, y));
  case CmpFPredicate::UNO:
    return x == y ? isNaN(b, x)
                  : b.make<arith::OrIOp>(isNaN(b, x), isNaN(b, y));
  default:
    return nullptr;
  }
}

/// Vulkan's own functions are too coarse, unless `afn` asks for them.
static Value expandFunction(ElementwiseBuilder &b, Operation *op) {
  Value x = op->getOperand(0);
  if (isa<math::CosOp, math::Exp2Op, math::Log2Op, math::SinOp>(op) &&
      isApproximate(op))
    return nullptr;
  if (isa<math::RsqrtOp>(op) && x.getType().isF64())
    return b.make<arith::DivFOp>(b.floatLike(x, 1), b.make<math::SqrtOp>(x));
  Value expansion = expandExponential(b, op);
  return expansion ? expansion : expandPeriodic(b, op);
}

Value tile::expandFloatOp(ElementwiseBuilder &b, Operation *op) {
  return TypeSwitch<Operation *, Value>(op)
      .Case([&](arith::CmpFOp op) { return expandComparison(b, op); })
      .Case([&](arith::ExtFOp op) { return expandExtension(b, op); })
      .Case<arith::FPToSIOp, arith::FPToUIOp>(
          [&](Operation *op) { return expandToInteger(b, op); })
      .Case<arith::MaximumFOp, arith::MinimumFOp>(
          [&](Operation *op) { return expandStrictExtreme(b, op); })
      .Case<arith::MaxNumFOp, arith::MinNumFOp>(
          [&](Operation *op) { return expandNumberExtreme(b, op); })
      .Case([&](arith::TruncFOp op) { return expandRounding(b, op); })
      .Case([&](math::CopySignOp op) { return expandCopySign(b, op); })
      .Case([&](math::RoundEvenOp op) {
        return expandRoundEven(b, op.getOperand());
      })
      .Case<math::RoundOp, math::TruncOp>(
          [&](Operation *op) { return expandToWhole(b, op); })
      .Default([&](Operation *op) { return expandFunction(b, op); });
}
