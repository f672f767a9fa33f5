//===- Rematerialize.cpp - Copies of cheap tiles --------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Dialect/Tile/Transforms/Transforms.h"

#include "mlir/IR/IRMapping.h"

using namespace mlir;
using namespace mlir::tile;

/// About what a trip through shared memory costs for each register.
static constexpr int64_t kMaxCheapOps = 12;

static bool isCheapOp(Operation *op) {
  if (isa<IotaOp, BroadcastOp, TransposeOp>(op))
    return true;
  return isa<arith::ArithDialect>(op->getDialect()) &&
         op->getNumResults() == 1 && !isa<arith::DivFOp, arith::RemFOp>(op);
}

static Value copyTree(OpBuilder &builder, Value tile) {
  Operation *op = tile.getDefiningOp();
  IRMapping mapping;
  for (Value operand : op->getOperands())
    if (isTileType(operand.getType()) && !mapping.contains(operand))
      mapping.map(operand, copyTree(builder, operand));
  return builder.clone(*op, mapping)->getResult(0);
}

void tile::rematerializeCheapTiles(LaunchOp launch) {
  // For each tile that is made of scalars and constants alone, in how many ops.
  DenseMap<Value, int64_t> sizes;
  auto getSize = [&](Value tile) {
    return isDefinedOutside(tile, launch)
               ? 1
               : sizes.lookup_or(tile, kMaxCheapOps + 1);
  };
  SmallVector<Operation *> cheapOps;
  SmallVector<OpOperand *> cheapUses;
  launch.getBody()->walk<WalkOrder::PreOrder>([&](Operation *op) {
    auto tileUses =
        llvm::make_filter_range(op->getOpOperands(), [](OpOperand &use) {
          return isTileType(use.get().getType());
        });
    int64_t size = 1;
    for (OpOperand &use : tileUses)
      size += getSize(use.get());
    if (isCheapOp(op) && isTileType(op->getResult(0).getType()) &&
        size <= kMaxCheapOps) {
      sizes[op->getResult(0)] = size;
      cheapOps.push_back(op);
      return;
    }
    for (OpOperand &use : tileUses)
      if (getSize(use.get()) <= kMaxCheapOps)
        cheapUses.push_back(&use);
  });

  for (OpOperand *use : cheapUses) {
    OpBuilder builder(use->getOwner());
    use->set(copyTree(builder, use->get()));
  }
  for (Operation *op : llvm::reverse(cheapOps))
    op->erase();
}
