//===- TotalArithmetic.cpp - No trap, no poison ---------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Conversion/HostToLLVM/Lowering.h"

#include "Conversion/Freeze.h"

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
  }
}
