//===- NarrowIntegers.cpp - 32 bits where they suffice --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Dialect/Tile/Transforms/Transforms.h"
#include "Dialect/Tile/Transforms/Utils.h"

#include "mlir/Dialect/SCF/IR/SCF.h"

using namespace mlir;
using namespace mlir::tile;

static constexpr unsigned kNarrowBits = 32;

static bool isWide(Type type) {
  Type element = getElementTypeOrSelf(type);
  return !isa<MemRefType>(type) && (element.isIndex() || element.isInteger(64));
}

/// Whether `op` gives the same numbers if its wide values are i32.
static bool canNarrow(BoundsAnalysis &analysis, Operation *op) {
  std::optional<IntegerOp> kind = getIntegerOp(op);
  if ((!kind && !isa<arith::CmpIOp>(op)) ||
      !isWide(op->getOperand(0).getType()))
    return false;
  Bounds &bounds = analysis.at(op);
  IntegerFacts lhs = bounds.getFacts(op->getOperand(0)),
               rhs = bounds.getFacts(op->getOperand(1));
  if (!lhs.fitsSigned(kNarrowBits) || !rhs.fitsSigned(kNarrowBits))
    return false;
  // Sign extension keeps the unsigned order too.
  if (!kind)
    return true;
  if (IntegerFacts::mayBeUnspecified(*kind, lhs.cast(kNarrowBits, true),
                                     rhs.cast(kNarrowBits, true)) ||
      !bounds.getFacts(op->getResult(0)).fitsSigned(kNarrowBits))
    return false;
  return (lhs.isNonNegative() && rhs.isNonNegative()) ||
         !isa<arith::DivUIOp, arith::CeilDivUIOp, arith::RemUIOp,
              arith::ShRUIOp>(op);
}

static bool canNarrow(Bounds &bounds, scf::ForOp loop) {
  if (!isWide(loop.getStep().getType()) || loop.getUnsignedCmp())
    return false;
  IntegerFacts upper = bounds.getFacts(loop.getUpperBound()),
               step = bounds.getFacts(loop.getStep());
  return bounds.getFacts(loop.getLowerBound()).fitsSigned(kNarrowBits) &&
         upper.fitsSigned(kNarrowBits) && step.fitsSigned(kNarrowBits) &&
         llvm::isInt<kNarrowBits>(upper.getMax() - 1 + step.getMax());
}

static Value narrow(OpBuilder &builder, Location loc, Value value) {
  Type type = withElementType(value.getType(), builder.getI32Type());
  Operation *source = value.getDefiningOp();
  if (isa_and_present<arith::IndexCastOp, arith::ExtSIOp>(source) &&
      source->getOperand(0).getType() == type)
    return source->getOperand(0);
  if (getElementTypeOrSelf(value).isIndex())
    return arith::IndexCastOp::create(builder, loc, type, value);
  return arith::TruncIOp::create(builder, loc, type, value);
}

/// Makes `value` an i32, and gives its users a widened copy.
static void retype(Value value) {
  Type wide = value.getType();
  OpBuilder builder(value.getContext());
  builder.setInsertionPointAfterValue(value);
  value.setType(withElementType(wide, builder.getI32Type()));
  Operation *widened =
      getElementTypeOrSelf(wide).isIndex()
          ? arith::IndexCastOp::create(builder, value.getLoc(), wide, value)
                .getOperation()
          : arith::ExtSIOp::create(builder, value.getLoc(), wide, value);
  value.replaceAllUsesExcept(widened->getResult(0), widened);
}

void tile::narrowIntegers(gpu::GPUFuncOp kernel) {
  SmallVector<Operation *> narrowable;
  BoundsAnalysis analysis;
  kernel.getBody().walk<WalkOrder::PreOrder>([&](Operation *op) {
    auto loop = dyn_cast<scf::ForOp>(op);
    if (loop ? canNarrow(analysis.at(op), loop) : canNarrow(analysis, op))
      narrowable.push_back(op);
  });

  for (Operation *op : narrowable) {
    OpBuilder builder(op);
    auto loop = dyn_cast<scf::ForOp>(op);
    for (OpOperand &operand : op->getOpOperands().take_front(
             loop ? loop.getNumControlOperands() : 2))
      operand.set(narrow(builder, op->getLoc(), operand.get()));
    if (loop)
      retype(loop.getInductionVar());
    else if (!isa<arith::CmpIOp>(op))
      retype(op->getResult(0));
    // The flag lets the back end fold constants into addresses.
    if (auto flagged = dyn_cast<arith::ArithIntegerOverflowFlagsInterface>(op))
      op->setAttr(flagged.getIntegerOverflowAttrName(),
                  arith::IntegerOverflowFlagsAttr::get(
                      op->getContext(), arith::IntegerOverflowFlags::nsw));
  }
}
