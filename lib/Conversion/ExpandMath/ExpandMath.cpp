//===- ExpandMath.cpp - Math without a vendor's library -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Conversion/ExpandMath/ExpandMath.h"

#include "Conversion/ExpandMath/FloatFunctions.h"
#include "Conversion/ExpandMath/Rounding.h"

#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/IR/Matchers.h"
#include "llvm/ADT/TypeSwitch.h"

#include <numbers>

namespace mlir::tile {
#define GEN_PASS_DEF_EXPANDMATHPASS
#include "Conversion/ExpandMath/ExpandMath.h.inc"
} // namespace mlir::tile

using namespace mlir;
using namespace mlir::tile;
using arith::FastMathFlags;

static bool hasAnyFlag(Operation *op, FastMathFlags flags) {
  auto fastMath = dyn_cast<arith::ArithFastMathInterface>(op);
  return fastMath && fastMath.getFastMathFlagsAttr() &&
         bitEnumContainsAny(fastMath.getFastMathFlagsAttr().getValue(), flags);
}

static Type getOperandElementType(Operation *op) {
  return getElementTypeOrSelf(op->getOperand(0));
}

static bool isRelaxedDivision(Operation *op) {
  return isa<arith::DivFOp>(op) &&
         hasAnyFlag(op, FastMathFlags::arcp | FastMathFlags::afn);
}

bool tile::isApproximate(Operation *op) {
  return hasAnyFlag(op, FastMathFlags::afn) &&
         getOperandElementType(op).isF32();
}

//===----------------------------------------------------------------------===//
// Expansions. Each returns null to keep the op.
//===----------------------------------------------------------------------===//

static Value expandAccurately(ElementwiseBuilder &b, Operation *op) {
  Value x = op->getOperand(0);
  return TypeSwitch<Operation *, Value>(op)
      .Case([&](math::ErfOp) { return buildErf(b, x); })
      .Case([&](math::ExpOp) { return buildExp(b, x); })
      .Case([&](math::Exp2Op) { return buildExp2(b, x); })
      .Case([&](math::LogOp) { return buildLog(b, x); })
      .Case([&](math::Log2Op) { return buildLog2(b, x); })
      .Case([&](math::Log10Op) { return buildLog10(b, x); })
      .Case([&](math::RsqrtOp) { return buildRsqrt(b, x); })
      .Case([&](math::SqrtOp) { return buildSqrt(b, x); })
      .Case([&](math::TanhOp) { return buildTanh(b, x); })
      .Default(Value());
}

static Value expandApproximately(ElementwiseBuilder &b, Operation *op) {
  using namespace std::numbers;
  Value x = op->getOperand(0);
  return TypeSwitch<Operation *, Value>(op)
      .Case([&](math::ErfOp) { return buildErf(b, x); })
      .Case([&](math::ExpOp) {
        return b.native<math::Exp2Op>(b.mul(x, b.f32(log2e)));
      })
      .Case([&](math::LogOp) {
        return b.mul(b.native<math::Log2Op>(x), b.f32(ln2));
      })
      .Case([&](math::Log10Op) {
        return b.mul(b.native<math::Log2Op>(x), b.f32(ln2 / ln10));
      })
      .Default(Value());
}

/// Returns null if the reciprocal would lose precision or range.
static Value getConstantReciprocal(ElementwiseBuilder &b, Value x) {
  APFloat divisor(0.0);
  if (!matchPattern(x, m_ConstantFloat(&divisor)))
    return nullptr;
  APFloat reciprocal = APFloat::getOne(divisor.getSemantics()) / divisor;
  if (!reciprocal.isNormal())
    return nullptr;
  return b.constant(b.getFloatAttr(getElementTypeOrSelf(x), reciprocal));
}

static Value expandRelaxedDivision(ElementwiseBuilder &b, arith::DivFOp op) {
  Value divisor = op.getRhs();
  Value reciprocal = getConstantReciprocal(b, divisor);
  if (!reciprocal && !getOperandElementType(op).isF32())
    return nullptr;
  if (!reciprocal)
    reciprocal = isApproximate(op) ? b.nativeReciprocal(divisor)
                                   : buildReciprocal(b, divisor);
  return b.make<arith::MulFOp>(op.getLhs(), reciprocal, op.getFastmath());
}

static Value isOdd(ElementwiseBuilder &b, Value integer) {
  Value bit = b.make<arith::AndIOp>(integer, b.integerLike(integer, 1));
  return b.make<arith::CmpIOp>(arith::CmpIPredicate::ne, bit,
                               b.integerLike(integer, 0));
}

/// Squares and multiplies, once for each bit of the exponent.
static Value expandIntegerPower(ElementwiseBuilder &b, math::IPowIOp op) {
  Value base = op.getLhs(), exponent = op.getRhs();
  Value zero = b.integerLike(base, 0), one = b.integerLike(base, 1);
  Type element = getElementTypeOrSelf(base);
  auto count = [&](int32_t n) { return b.make<arith::ConstantIntOp>(n, 32); };
  auto loop = scf::ForOp::create(b, count(0),
                                 count(element.isIndex()
                                           ? IndexType::kInternalStorageBitWidth
                                           : element.getIntOrFloatBitWidth()),
                                 count(1), ValueRange{one, base, exponent});

  b.setInsertionPointToStart(loop.getBody());
  Value product = loop.getRegionIterArg(0), square = loop.getRegionIterArg(1),
        bits = loop.getRegionIterArg(2);
  Value factor = b.select(isOdd(b, bits), square, one);
  scf::YieldOp::create(b, ValueRange{b.make<arith::MulIOp>(product, factor),
                                     b.make<arith::MulIOp>(square, square),
                                     b.make<arith::ShRUIOp>(bits, one)});

  // A negative power truncates to zero, but for 1 and -1, where only its parity
  // counts and the loop is right.
  b.setInsertionPointAfter(loop);
  Value vanishes =
      b.both(b.make<arith::CmpIOp>(arith::CmpIPredicate::slt, exponent, zero),
             b.make<arith::CmpIOp>(arith::CmpIPredicate::ne,
                                   b.make<math::AbsIOp>(base), one));
  return b.select(vanishes, zero, loop.getResult(0));
}

/// The vendors' own approximations know no negative base, nor 0^0.
static Value approximatePower(ElementwiseBuilder &b, Value x, Value y) {
  auto equal = [&](Value lhs, Value rhs) {
    return b.make<arith::CmpFOp>(arith::CmpFPredicate::OEQ, lhs, rhs);
  };
  auto isWhole = [&](Value z) { return equal(b.make<math::FloorOp>(z), z); };
  Value zero = b.f32(0), one = b.f32(1), size = b.abs(x);
  Value power = b.native<math::Exp2Op>(b.mul(y, b.native<math::Log2Op>(size)));
  power = b.select(b.make<arith::OrIOp>(equal(y, zero), equal(size, one)), one,
                   power);
  Value ofWhole = b.select(isWhole(b.mul(y, b.f32(0.5))), power,
                           b.make<math::CopySignOp>(power, x));
  Value isComplex = b.both(b.less(x, zero), b.less(size, b.f32(INFINITY)));
  return b.select(isWhole(y), ofWhole, b.select(isComplex, b.f32(NAN), power));
}

/// Repeated multiplication would gather more than 4 ulp. The sign is set apart,
/// since a large exponent loses its parity as a float.
static Value expandFloatPower(ElementwiseBuilder &b, math::FPowIOp op) {
  Value base = op.getLhs();
  APInt constant;
  if (matchPattern(op.getRhs(), m_ConstantInt(&constant)) &&
      constant.getSExtValue() == 2)
    return b.mul(base, base);
  Value exponent = b.make<arith::SIToFPOp>(base.getType(), op.getRhs());
  Value power = isApproximate(op) ? approximatePower(b, b.abs(base), exponent)
                                  : b.make<math::PowFOp>(b.abs(base), exponent,
                                                         op.getFastmath());
  return b.select(isOdd(b, op.getRhs()), b.make<math::CopySignOp>(power, base),
                  power);
}

static Value expandPower(ElementwiseBuilder &b, math::PowFOp op) {
  Value base = op.getLhs();
  APFloat exponent(0.0);
  if (matchPattern(op.getRhs(), m_ConstantFloat(&exponent))) {
    if (exponent.isExactlyValue(2))
      return b.mul(base, base);
    if (exponent.isExactlyValue(3) && isApproximate(op))
      return b.mul(b.mul(base, base), base);
  }
  return isApproximate(op) ? approximatePower(b, base, op.getRhs()) : nullptr;
}

static Value expandClassification(ElementwiseBuilder &b, Operation *op) {
  Value x = op->getOperand(0);
  if (isa<math::IsNaNOp>(op))
    return b.make<arith::CmpFOp>(arith::CmpFPredicate::UNO, x, x);

  auto type = cast<FloatType>(getElementTypeOrSelf(x));
  const llvm::fltSemantics &format = type.getFloatSemantics();
  auto compare = [&](arith::CmpFPredicate predicate, const APFloat &bound) {
    return b.make<arith::CmpFOp>(predicate, b.abs(x),
                                 b.constant(b.getFloatAttr(type, bound)));
  };
  if (isa<math::IsInfOp>(op))
    return compare(arith::CmpFPredicate::OEQ, APFloat::getInf(format));
  Value finite = compare(arith::CmpFPredicate::OLT, APFloat::getInf(format));
  if (isa<math::IsFiniteOp>(op))
    return finite;
  return b.both(finite, compare(arith::CmpFPredicate::OGE,
                                APFloat::getSmallestNormalized(format)));
}

static Value expandClamp(ElementwiseBuilder &b, math::ClampFOp op) {
  return b.make<arith::MaximumFOp>(
      b.make<arith::MinimumFOp>(op.getValue(), op.getMax()), op.getMin());
}

static Value expand(ElementwiseBuilder &b, Operation *op,
                    const ExpandMathPassOptions &options) {
  return TypeSwitch<Operation *, Value>(op)
      .Case([&](arith::DivFOp op) { return expandRelaxedDivision(b, op); })
      .Case<arith::SIToFPOp, arith::UIToFPOp>(
          [&](Operation *op) { return expandIntegerToBF16(b, op); })
      .Case([&](math::ClampFOp op) { return expandClamp(b, op); })
      .Case([&](math::FPowIOp op) { return expandFloatPower(b, op); })
      .Case([&](math::IPowIOp op) { return expandIntegerPower(b, op); })
      .Case([&](math::PowFOp op) { return expandPower(b, op); })
      .Case<math::IsFiniteOp, math::IsInfOp, math::IsNaNOp, math::IsNormalOp>(
          [&](Operation *op) { return expandClassification(b, op); })
      .Default([&](Operation *op) -> Value {
        if (!getOperandElementType(op).isF32())
          return nullptr;
        if (isApproximate(op) && (options.nativeTanh || !isa<math::TanhOp>(op)))
          return expandApproximately(b, op);
        return options.keepFunctions ? nullptr : expandAccurately(b, op);
      });
}

//===----------------------------------------------------------------------===//
// Driver
//===----------------------------------------------------------------------===//

/// Whether `op` is on f16 or bf16, and has no exact form there.
static bool needsWidening(Operation *op) {
  return isa<Float16Type, BFloat16Type>(getOperandElementType(op)) &&
         !isa<math::AbsFOp, math::ClampFOp, math::CopySignOp, math::FmaOp,
              math::IsFiniteOp, math::IsInfOp, math::IsNaNOp, math::IsNormalOp>(
             op);
}

/// Moves `op` to f32 in place.
static void widen(Operation *op) {
  ElementwiseBuilder b(op);
  Type narrow = op->getOperand(0).getType(), wide = b.getShaped(b.getF32Type());
  for (OpOperand &operand : op->getOpOperands())
    if (operand.get().getType() == narrow)
      operand.set(b.createOrFold<arith::ExtFOp>(wide, operand.get()));
  b.setInsertionPointAfter(op);
  for (Value result : op->getResults()) {
    result.setType(wide);
    Value rounded = b.make<arith::TruncFOp>(narrow, result);
    result.replaceAllUsesExcept(rounded, rounded.getDefiningOp());
  }
}

static void splitSineAndCosine(math::SincosOp op) {
  ElementwiseBuilder b(op);
  op->replaceAllUsesWith(
      ValueRange{b.make<math::SinOp>(op.getOperand(), op.getFastmath()),
                 b.make<math::CosOp>(op.getOperand(), op.getFastmath())});
  op.erase();
}

void tile::expandMath(Operation *root, const ExpandMathPassOptions &options) {
  // The walk does not visit the ops that it inserts.
  root->walk([&](Operation *op) {
    if (!isa_and_present<math::MathDialect>(op->getDialect()) &&
        !isRelaxedDivision(op) && !isa<arith::SIToFPOp, arith::UIToFPOp>(op))
      return;
    if (needsWidening(op))
      widen(op);
    if (auto sincos = dyn_cast<math::SincosOp>(op))
      return splitSineAndCosine(sincos);
    ElementwiseBuilder builder(op);
    if (Value expansion = expand(builder, op, options)) {
      op->getResult(0).replaceAllUsesWith(expansion);
      op->erase();
    }
  });
}

namespace {
struct ExpandMathPass : tile::impl::ExpandMathPassBase<ExpandMathPass> {
  using Base::Base;

  void runOnOperation() override {
    expandMath(getOperation(),
               {.nativeTanh = nativeTanh, .keepFunctions = keepFunctions});
  }
};
} // namespace
