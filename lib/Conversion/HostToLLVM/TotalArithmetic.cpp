//===- TotalArithmetic.cpp - No trap, no poison ---------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Conversion/HostToLLVM/Lowering.h"

using namespace mlir;
using namespace mlir::tile;

static Value createConstant(OpBuilder &builder, Location loc, Type type,
                            const APInt &value) {
  return LLVM::ConstantOp::create(builder, loc, type, value);
}

/// Divides by one instead where the processor would trap. For the least integer
/// and -1, that also gives the wrapped result.
static void guardDivisor(Operation *op) {
  OpBuilder builder(op);
  Location loc = op->getLoc();
  Value dividend = op->getOperand(0), divisor = op->getOperand(1);
  Type type = divisor.getType();
  unsigned width = type.getIntOrFloatBitWidth();
  auto equals = [&](Value value, const APInt &constant) -> Value {
    return LLVM::ICmpOp::create(builder, loc, LLVM::ICmpPredicate::eq, value,
                                createConstant(builder, loc, type, constant));
  };
  Value traps = equals(divisor, APInt::getZero(width));
  if (isa<LLVM::SDivOp, LLVM::SRemOp>(op)) {
    Value isLeast = equals(dividend, APInt::getSignedMinValue(width));
    Value isMinusOne = equals(divisor, APInt::getAllOnes(width));
    traps = LLVM::OrOp::create(
        builder, loc, traps,
        LLVM::AndOp::create(builder, loc, isLeast, isMinusOne));
  }
  Value one = createConstant(builder, loc, type, APInt(width, 1));
  op->setOperand(1, LLVM::SelectOp::create(builder, loc, traps, one, divisor));
}

/// Gives poison one value, which a check and the access after it then share.
static void freezeResult(Operation *op) {
  OpBuilder builder(op->getContext());
  builder.setInsertionPointAfter(op);
  Value result = op->getResult(0);
  auto frozen = LLVM::FreezeOp::create(builder, op->getLoc(), result);
  result.replaceAllUsesExcept(frozen, frozen);
}

/// LLVM converts an integer to bf16 through f32, and so rounds twice. Goes
/// through f64 instead, after rounding to odd what even that cannot hold.
static void convertToBFloat16Exactly(Operation *op) {
  IRRewriter rewriter(op);
  Location loc = op->getLoc();
  bool isSigned = isa<LLVM::SIToFPOp>(op);
  Value value = op->getOperand(0);
  Type i64 = rewriter.getI64Type(), f64 = rewriter.getF64Type();
  if (value.getType() != i64 && isSigned)
    value = LLVM::SExtOp::create(rewriter, loc, i64, value);
  else if (value.getType() != i64)
    value = LLVM::ZExtOp::create(rewriter, loc, i64, value);

  constexpr int64_t kExactLimit = int64_t{1} << 53;
  constexpr int64_t kLostBits = (1 << (64 - 53)) - 1;
  auto constant = [&](int64_t bits) { return createI64(rewriter, loc, bits); };
  Value lost = LLVM::AndOp::create(rewriter, loc, value, constant(kLostBits));
  Value sticky = LLVM::AddOp::create(rewriter, loc, lost, constant(kLostBits));
  Value odd = LLVM::OrOp::create(rewriter, loc, value, sticky);
  odd = LLVM::AndOp::create(rewriter, loc, odd, constant(~kLostBits));
  Value magnitude = value;
  if (isSigned)
    magnitude = LLVM::AbsOp::create(rewriter, loc, i64, value,
                                    /*is_int_min_poison=*/false);
  Value isExact = LLVM::ICmpOp::create(rewriter, loc, LLVM::ICmpPredicate::ule,
                                       magnitude, constant(kExactLimit));
  value = LLVM::SelectOp::create(rewriter, loc, isExact, value, odd);

  Value wide = isSigned
                   ? Value(LLVM::SIToFPOp::create(rewriter, loc, f64, value))
                   : Value(LLVM::UIToFPOp::create(rewriter, loc, f64, value));
  rewriter.replaceOpWithNewOp<LLVM::FPTruncOp>(op, rewriter.getBF16Type(),
                                               wide);
}

/// Returns whether `op` has a flag that makes some of its results poison.
static bool hasPoisonFlag(Operation *op) {
  auto wraps = dyn_cast<LLVM::IntegerOverflowFlagsInterface>(op);
  auto exact = dyn_cast<LLVM::ExactFlagInterface>(op);
  auto nonNegative = dyn_cast<LLVM::NonNegFlagInterface>(op);
  auto fast = dyn_cast<LLVM::FastmathFlagsInterface>(op);
  return (wraps &&
          wraps.getOverflowFlags() != LLVM::IntegerOverflowFlags::none) ||
         (exact && exact.getIsExact()) ||
         (nonNegative && nonNegative.getNonNeg()) ||
         (fast &&
          fast.getFastmathAttr().getValue() != LLVM::FastmathFlags::none);
}

void tile::makeArithmeticTotal(Operation *root) {
  SmallVector<Operation *> scalarOps;
  root->walk([&](Operation *op) {
    if (op->getNumResults() == 1 && op->getResult(0).getType().isIntOrFloat())
      scalarOps.push_back(op);
  });
  for (Operation *op : scalarOps) {
    if (hasPoisonFlag(op) ||
        isa<LLVM::ShlOp, LLVM::LShrOp, LLVM::AShrOp, LLVM::FPToSIOp,
            LLVM::FPToUIOp, LLVM::PoisonOp>(op))
      freezeResult(op);
    if (isa<LLVM::SDivOp, LLVM::UDivOp, LLVM::SRemOp, LLVM::URemOp>(op))
      guardDivisor(op);
    else if (isa<LLVM::SIToFPOp, LLVM::UIToFPOp>(op) &&
             op->getResult(0).getType().isBF16())
      convertToBFloat16Exactly(op);
  }
}
