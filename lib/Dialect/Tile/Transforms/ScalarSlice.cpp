//===- ScalarSlice.cpp - The scalar code that an op needs -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Dialect/Tile/Transforms/ScalarSlice.h"

#include "Analysis/Quantity.h"
#include "tile/Dialect/Tile/IR/Tile.h"

#include "mlir/Dialect/SCF/IR/SCF.h"

using namespace mlir;
using namespace mlir::tile;

void ScalarSlice::need(Value value) {
  if (!isDefinedOutside(value, scope) &&
      !value.getDefiningOp<SharedAllocOp>() && needed.insert(value).second)
    unvisited.push_back(value);
}

void ScalarSlice::include(Operation *op) {
  for (; op != scope && members.insert(op).second; op = op->getParentOp()) {
    auto loop = dyn_cast<scf::ForOp>(op);
    for (Value operand : op->getOperands().take_front(
             loop ? loop.getNumControlOperands() : op->getNumOperands()))
      need(operand);
  }
}

LogicalResult ScalarSlice::visit(Value value) {
  // Two copies of a multiply might not both fuse with its add.
  if (isTileType(value.getType()) ||
      isa_and_present<arith::DivFOp, arith::MulFOp>(value.getDefiningOp()))
    return failure();
  if (auto argument = dyn_cast<BlockArgument>(value)) {
    Operation *owner = argument.getOwner()->getParentOp();
    auto loop = dyn_cast<scf::ForOp>(owner);
    if (!loop || value == loop.getInductionVar())
      return success(loop || isa<LaunchOp>(owner));
    if (loop == scope)
      return failure();
    need(loop.getTiedLoopResult(argument));
    return success();
  }

  Operation *op = value.getDefiningOp();
  unsigned number = cast<OpResult>(value).getResultNumber();
  if (auto loop = dyn_cast<scf::ForOp>(op)) {
    need(loop.getInitArgs()[number]);
    need(loop.getYieldedValues()[number]);
  } else if (auto branch = dyn_cast<scf::IfOp>(op)) {
    need(branch.thenYield().getOperand(number));
    need(branch.elseYield().getOperand(number));
  } else if (auto load = dyn_cast<LoadOp>(op)) {
    if (!isInvariant(load.getMemref()))
      return failure();
  } else if (!members.contains(op) &&
             (op->getNumRegions() != 0 || !isMemoryEffectFree(op))) {
    return failure();
  }
  include(op);
  return success();
}

LogicalResult ScalarSlice::add(Operation *root) {
  include(root);
  while (!unvisited.empty())
    if (failed(visit(unvisited.pop_back_val())))
      return failure();
  return success(llvm::all_of(members, [](Operation *member) {
    return member->getNumRegions() == 0 || isa<scf::ForOp, scf::IfOp>(member);
  }));
}

/// Of `values`, which pair with the results of `op`, the copies of those whose
/// results are needed.
SmallVector<Value> ScalarSlice::mapNeeded(Operation *op, ValueRange values,
                                          const IRMapping &mapping) const {
  SmallVector<Value> mapped;
  for (auto [result, value] : llvm::zip_equal(op->getResults(), values))
    if (needed.contains(result))
      mapped.push_back(mapping.lookupOrDefault(value));
  return mapped;
}

void ScalarSlice::clone(OpBuilder &builder, Block &block,
                        IRMapping &mapping) const {
  const IRMapping identity;
  for (Operation &op : block) {
    if (!members.contains(&op))
      continue;
    if (op.getNumRegions() == 0) {
      builder.clone(op, mapping);
      continue;
    }
    auto cloneBody = [&](Block &body) {
      clone(builder, body, mapping);
      scf::YieldOp::create(
          builder, op.getLoc(),
          mapNeeded(&op, body.getTerminator()->getOperands(), mapping));
    };
    SmallVector<Value> results = mapNeeded(&op, op.getResults(), identity);
    Operation *copy;
    if (auto loop = dyn_cast<scf::ForOp>(op)) {
      auto copied = scf::ForOp::create(
          builder, op.getLoc(), mapping.lookupOrDefault(loop.getLowerBound()),
          mapping.lookupOrDefault(loop.getUpperBound()),
          mapping.lookupOrDefault(loop.getStep()),
          mapNeeded(loop, loop.getInitArgs(), mapping),
          [](OpBuilder &, Location, Value, ValueRange) {},
          loop.getUnsignedCmp());
      mapping.map(loop.getInductionVar(), copied.getInductionVar());
      mapping.map(mapNeeded(loop, loop.getRegionIterArgs(), identity),
                  copied.getRegionIterArgs());
      builder.setInsertionPointToStart(copied.getBody());
      cloneBody(*loop.getBody());
      copy = copied;
    } else {
      copy = scf::IfOp::create(builder, op.getLoc(),
                               ValueRange(results).getTypes(),
                               mapping.lookupOrDefault(op.getOperand(0)));
      for (auto [from, to] :
           llvm::zip_equal(op.getRegions(), copy->getRegions())) {
        if (from.empty())
          continue;
        builder.createBlock(&to);
        cloneBody(from.front());
      }
    }
    builder.setInsertionPointAfter(copy);
    mapping.map(results, copy->getResults());
  }
}
