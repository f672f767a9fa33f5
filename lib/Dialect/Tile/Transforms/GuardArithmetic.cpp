//===- GuardArithmetic.cpp - Integers without poison ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Dialect/Tile/Transforms/Transforms.h"
#include "Dialect/Tile/Transforms/Utils.h"

using namespace mlir;
using namespace mlir::tile;

static void dropPoisonFlags(Operation *op) {
  if (auto flagged = dyn_cast<arith::ArithIntegerOverflowFlagsInterface>(op))
    op->setAttr(flagged.getIntegerOverflowAttrName(),
                arith::IntegerOverflowFlagsAttr::get(
                    op->getContext(), arith::IntegerOverflowFlags::none));
  TypeSwitch<Operation *>(op)
      .Case<arith::DivSIOp, arith::DivUIOp, arith::ShRSIOp, arith::ShRUIOp>(
          [](auto exact) { exact.setIsExact(false); })
      // The one mode that is legal is the default, which lowers more widely.
      .Case([](arith::TruncFOp round) { round.removeRoundingmodeAttr(); });
}

/// Returns a second operand for which `op` is defined, and which is its own
/// wherever that is.
static Value getSafeOperand(OpBuilder &builder, Bounds &bounds, Operation *op,
                            IntegerOp kind) {
  Location loc = op->getLoc();
  Value lhs = op->getOperand(0), rhs = op->getOperand(1);
  unsigned bits = Quantity(rhs).getBits();
  auto constant = [&](int64_t value) {
    return createIntConstant(builder, loc, rhs.getType(), value);
  };
  auto equals = [&](Value value, int64_t number) -> Value {
    return arith::CmpIOp::create(builder, loc, arith::CmpIPredicate::eq, value,
                                 constant(number));
  };

  switch (kind) {
  case IntegerOp::DivU:
  case IntegerOp::CeilDivU:
  case IntegerOp::RemU:
    return arith::MaxUIOp::create(builder, loc, rhs, constant(1));
  case IntegerOp::ShL:
  case IntegerOp::ShRS:
  case IntegerOp::ShRU:
    return arith::AndIOp::create(builder, loc, rhs, constant(bits - 1));
  default:
    break;
  }
  if (bounds.getFacts(rhs).isNonNegative())
    return arith::MaxSIOp::create(builder, loc, rhs, constant(1));
  Value isLeast = equals(lhs, llvm::minIntN(bits));
  Value overflows =
      arith::AndIOp::create(builder, loc, isLeast, equals(rhs, -1));
  Value isUndefined =
      arith::OrIOp::create(builder, loc, overflows, equals(rhs, 0));
  return arith::SelectOp::create(builder, loc, isUndefined, constant(1), rhs);
}

/// Upstream cannot lower this op on `index`.
static void expandCarry(arith::AddUIExtendedOp op) {
  IRRewriter rewriter(op);
  Location loc = op.getLoc();
  Value sum = arith::AddIOp::create(rewriter, loc, op.getLhs(), op.getRhs());
  Value carry = arith::CmpIOp::create(rewriter, loc, arith::CmpIPredicate::ult,
                                      sum, op.getLhs());
  rewriter.replaceOp(op, {sum, carry});
}

void tile::guardArithmetic(func::FuncOp entry) {
  entry.walk(dropPoisonFlags);
  entry.walk(expandCarry);

  BoundsAnalysis analysis;
  entry.walk([&](Operation *op) {
    std::optional<IntegerOp> kind = getIntegerOp(op);
    if (!kind)
      return;
    Bounds &bounds = analysis.at(op);
    if (!IntegerFacts::mayBeUnspecified(*kind,
                                        bounds.getFacts(op->getOperand(0)),
                                        bounds.getFacts(op->getOperand(1))))
      return;
    OpBuilder builder(op);
    op->setOperand(1, getSafeOperand(builder, bounds, op, *kind));
  });
}
