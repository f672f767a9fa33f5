//===- FoldByBounds.cpp - Folding what bounds decide ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Analysis/Accesses.h"
#include "Dialect/Tile/Transforms/Transforms.h"
#include "Dialect/Tile/Transforms/Utils.h"

#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"

using namespace mlir;
using namespace mlir::tile;
using arith::CmpIPredicate;

static void markInBounds(Bounds &bounds, BlockAccessOpInterface access) {
  SmallVector<bool> inBounds;
  for (unsigned dim : llvm::seq<unsigned>(access.getIndices().size()))
    inBounds.push_back(access.isInBounds(dim) ||
                       (startsInBounds(bounds, access, dim) &&
                        endsInBounds(bounds, access, dim)));
  if (llvm::is_contained(inBounds, true))
    access.setInBoundsAttr(
        DenseBoolArrayAttr::get(access.getContext(), inBounds));
}

/// The number of the operand that `op` always returns, if there is one.
static std::optional<unsigned> getPassedOperand(Bounds &bounds, Operation *op) {
  std::optional<IntegerOp> kind = getIntegerOp(op);
  if (!kind)
    return std::nullopt;
  Value lhs = op->getOperand(0), rhs = op->getOperand(1);
  auto pick = [&](CmpIPredicate prefersLhs) -> std::optional<unsigned> {
    if (bounds.compare(prefersLhs, lhs, rhs) == true)
      return 0;
    if (bounds.compare(prefersLhs, rhs, lhs) == true)
      return 1;
    return std::nullopt;
  };
  switch (*kind) {
  case IntegerOp::MinS:
    return pick(CmpIPredicate::sle);
  case IntegerOp::MinU:
    return pick(CmpIPredicate::ule);
  case IntegerOp::MaxS:
    return pick(CmpIPredicate::sge);
  case IntegerOp::MaxU:
    return pick(CmpIPredicate::uge);
  case IntegerOp::RemS:
    if (!bounds.getFacts(rhs).isNonNegative())
      return std::nullopt;
    [[fallthrough]];
  case IntegerOp::RemU:
    if (bounds.compare(CmpIPredicate::ult, lhs, rhs) == true)
      return 0;
    return std::nullopt;
  default:
    return std::nullopt;
  }
}

static std::optional<int64_t> getConstantResult(Bounds &bounds, Operation *op) {
  if (auto cmp = dyn_cast<arith::CmpIOp>(op))
    return bounds.compare(cmp.getPredicate(), cmp.getLhs(), cmp.getRhs());
  return bounds.getConstant(op->getResult(0));
}

/// More may be known where a condition is asserted than where it is computed.
static bool isProven(Bounds &bounds, Value condition, unsigned depth = 0) {
  constexpr unsigned kMaxDepth = 8;
  if (std::optional<int64_t> known = bounds.getConstant(condition))
    return *known != 0;
  if (auto cmp = condition.getDefiningOp<arith::CmpIOp>())
    return bounds.compare(cmp.getPredicate(), cmp.getLhs(), cmp.getRhs()) ==
           true;
  auto both = condition.getDefiningOp<arith::AndIOp>();
  return both && depth < kMaxDepth &&
         isProven(bounds, both.getLhs(), depth + 1) &&
         isProven(bounds, both.getRhs(), depth + 1);
}

void tile::foldByBounds(FunctionOpInterface function) {
  // Decide everything on the IR as it is, and only then change it.
  SmallVector<std::pair<Operation *, int64_t>> constants;
  SmallVector<std::pair<Operation *, unsigned>> passedOperands;
  SmallVector<std::pair<scf::IfOp, bool>> decidedBranches;
  SmallVector<cf::AssertOp> provenAssertions;
  BoundsAnalysis analysis;
  function->walk<WalkOrder::PreOrder>([&](Operation *op) {
    // Many a branch holds nothing else, and its bounds are costly to find.
    if (op == function || op->hasTrait<OpTrait::IsTerminator>() ||
        isa<memref::LoadOp, memref::StoreOp, vector::LoadOp, vector::StoreOp>(
            op))
      return;
    Bounds &bounds = analysis.at(op);
    if (auto access = dyn_cast<BlockAccessOpInterface>(op))
      return markInBounds(bounds, access);
    if (auto assertion = dyn_cast<cf::AssertOp>(op);
        assertion && isProven(bounds, assertion.getArg()))
      return provenAssertions.push_back(assertion);
    if (auto branch = dyn_cast<scf::IfOp>(op))
      if (std::optional<int64_t> known =
              bounds.getConstant(branch.getCondition()))
        return (void)decidedBranches.emplace_back(branch, *known != 0);
    if (!isa_and_present<arith::ArithDialect>(op->getDialect()) ||
        isa<arith::ConstantOp>(op) || op->getNumResults() != 1 ||
        isa<MemRefType>(op->getResult(0).getType()) ||
        !getElementTypeOrSelf(op->getResult(0)).isIntOrIndex())
      return;
    if (std::optional<int64_t> constant = getConstantResult(bounds, op))
      constants.emplace_back(op, *constant);
    else if (std::optional<unsigned> operand = getPassedOperand(bounds, op))
      passedOperands.emplace_back(op, *operand);
  });

  IRRewriter rewriter(function.getContext());
  auto createConstant = [&](Operation *op, Type type, int64_t value) {
    rewriter.setInsertionPoint(op);
    return createIntConstant(rewriter, op->getLoc(), type, value);
  };
  for (cf::AssertOp assertion : provenAssertions)
    assertion.erase();
  for (auto [branch, taken] : decidedBranches)
    branch.getConditionMutable().assign(
        createConstant(branch, rewriter.getI1Type(), taken));
  for (auto [op, value] : constants)
    rewriter.replaceOp(op,
                       createConstant(op, op->getResult(0).getType(), value));
  for (auto [op, operand] : passedOperands)
    rewriter.replaceOp(op, op->getOperand(operand));
}
