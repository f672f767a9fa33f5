//===- Barriers.cpp - Placement of barriers -------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Analysis/Hazards.h"
#include "Dialect/Tile/Transforms/Packing.h"
#include "Dialect/Tile/Transforms/Transforms.h"

using namespace mlir;
using namespace mlir::tile;

namespace {

/// How a piece of code looks from outside, once its own hazards are settled.
struct Exposure {
  /// The accesses that may run before its first barrier, and after its last.
  SmallVector<Operation *> head, tail;
  bool alwaysHasBarrier = false;
};

/// Works from the inside out and visits each op once, so its time does not grow
/// exponentially with nesting.
class BarrierPlacer {
public:
  explicit BarrierPlacer(Bounds &bounds) : bounds(bounds) {}

  Exposure visit(Block &block);

private:
  Exposure visit(Operation *op);
  bool conflict(ArrayRef<Operation *> earlier, ArrayRef<Operation *> later,
                Operation *loop = nullptr);

  Bounds &bounds;
};

} // namespace

static void insertBarrierBefore(Operation *op) {
  OpBuilder builder(op);
  BarrierOp::create(builder, op->getLoc());
}

bool BarrierPlacer::conflict(ArrayRef<Operation *> earlier,
                             ArrayRef<Operation *> later, Operation *loop) {
  return llvm::any_of(later, [&](Operation *second) {
    return llvm::any_of(earlier, [&](Operation *first) {
      return needsBarrier(bounds, first, second, loop);
    });
  });
}

Exposure BarrierPlacer::visit(Block &block) {
  Exposure whole;
  for (Operation &op : block) {
    Exposure part = visit(&op);
    if (conflict(whole.tail, part.head)) {
      insertBarrierBefore(&op);
      whole.alwaysHasBarrier = true;
      whole.tail.clear();
    }
    if (!whole.alwaysHasBarrier)
      whole.head.append(part.head);
    if (part.alwaysHasBarrier) {
      whole.alwaysHasBarrier = true;
      whole.tail.clear();
    }
    whole.tail.append(part.tail);
  }
  return whole;
}

Exposure BarrierPlacer::visit(Operation *op) {
  if (isAccess(op))
    return {{op}, {op}};
  if (op->getNumRegions() == 0 || isa<ProducerOp>(op))
    return {.alwaysHasBarrier = isa<BarrierOp>(op)};

  auto visitRegions = [&] {
    // A loop may run no trip, and a missing `else` has no barrier.
    Exposure whole = {.alwaysHasBarrier = isa<scf::IfOp>(op)};
    for (Region &region : op->getRegions()) {
      Exposure part = region.empty() ? Exposure() : visit(region.front());
      whole.head.append(part.head);
      whole.tail.append(part.tail);
      whole.alwaysHasBarrier &= part.alwaysHasBarrier;
    }
    return whole;
  };
  Exposure whole = visitRegions();
  if (!isa<LoopLikeOpInterface>(op))
    return whole;

  // Round the loop: whatever ends one region may be followed by the head of
  // any. A barrier before a conflicting access also shields all that follow it
  // in the region.
  for (Region &region : op->getRegions()) {
    auto *first = llvm::find_if(whole.head, [&](Operation *access) {
      return region.isAncestor(access->getParentRegion()) &&
             conflict(whole.tail, access, op);
    });
    if (first == whole.head.end())
      continue;
    Operation *shielded = region.findAncestorOpInRegion(**first);
    insertBarrierBefore(shielded);
    llvm::erase_if(whole.head, [&](Operation *access) {
      Operation *outer = region.findAncestorOpInRegion(*access);
      return outer && !outer->isBeforeInBlock(shielded);
    });
  }
  return whole;
}

void tile::insertBarriers(LaunchOp launch, BoundsAnalysis &analysis) {
  // One thread keeps its own order.
  if (!launch->hasAttr(kPackableAttrName) || getProgramThreads(launch) > 1)
    BarrierPlacer(analysis.at(launch)).visit(*launch.getBody());
}
