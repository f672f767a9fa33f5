//===- Influence.cpp - Where a line's elements go -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Conversion/TritonToTile/Raise/Influence.h"

#include "mlir/Dialect/SCF/IR/SCF.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using namespace mlir::tile;

FailureOr<Influence> tile::findInfluence(Value line) {
  Influence influence;
  SetVector<std::pair<Value, int64_t>> reached;
  auto reach = [&](ValueRange values, int64_t axis) {
    for (Value value : values)
      reached.insert({value, axis});
    return true;
  };
  auto follow = [&](OpOperand &use, int64_t axis) {
    auto carry = [&](scf::ForOp loop, unsigned number) {
      // Otherwise the lines of several trips would mix.
      return loop.isDefinedOutsideOfLoop(line) &&
             reach({loop.getRegionIterArg(number), loop.getResult(number)},
                   axis);
    };
    return TypeSwitch<Operation *, bool>(use.getOwner())
        .Case([&](BroadcastOp op) {
          return reach(op->getResults(), op.getDims()[axis]);
        })
        .Case([&](TransposeOp op) {
          ArrayRef<int64_t> order = op.getPermutation();
          return reach(op->getResults(),
                       llvm::find(order, axis) - order.begin());
        })
        .Case([&](DotOp op) {
          int64_t last = op.getType().getRank() - 1;
          bool isSummed = (&use == &op.getLhsMutable() && axis == last) ||
                          (&use == &op.getRhsMutable() && axis == last - 1);
          return !isSummed && reach(op->getResults(), axis);
        })
        .Case([&](GatherOp op) {
          influence.gathers.emplace_back(op, axis);
          return use.get() != op.getMask() && reach(op->getResults(), axis);
        })
        .Case([&](ScatterOp op) {
          influence.scatters.emplace_back(op, axis);
          return &use == &op.getValueMutable();
        })
        .Case([&](scf::ForOp loop) {
          return carry(loop,
                       use.getOperandNumber() - loop.getNumControlOperands());
        })
        .Case([&](scf::YieldOp yield) {
          auto loop = dyn_cast<scf::ForOp>(yield->getParentOp());
          return loop && carry(loop, use.getOperandNumber());
        })
        .Default([&](Operation *op) {
          return op->hasTrait<OpTrait::Elementwise>() &&
                 reach(op->getResults(), axis);
        });
  };

  reach(line, 0);
  // NOLINTNEXTLINE(modernize-loop-convert): the set grows meanwhile.
  for (size_t next = 0; next < reached.size(); ++next) {
    auto [value, axis] = reached[next];
    for (OpOperand &use : value.getUses())
      if (!follow(use, axis))
        return failure();
  }
  return influence;
}
