//===- EdgeSplitting.cpp - A path for full tiles --------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Analysis/Accesses.h"
#include "Dialect/Tile/Transforms/IndexBuilder.h"
#include "Dialect/Tile/Transforms/Transforms.h"
#include "Dialect/Tile/Transforms/Utils.h"

#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/IR/IRMapping.h"

using namespace mlir;
using namespace mlir::tile;

namespace {

/// One dimension of one access, whose ends the test must check.
struct EdgeCheck {
  Value index;
  Quantity size;
  int64_t extent;
  bool checksStart, checksEnd;
};

} // namespace

/// Only scalar arithmetic moves ahead of the test. It cannot trap, and it would
/// have run on either path.
static bool isScalarArithmetic(Operation *op) {
  return op->getNumRegions() == 0 && isMemoryEffectFree(op) &&
         llvm::none_of(op->getResultTypes(), isTileType);
}

/// Finds the checks in `body` that can be made at its start, and moves what
/// they need before `start`.
static SmallVector<EdgeCheck> hoistChecks(Block *body, Operation *start) {
  auto hoist = [&](Value value) {
    if (isDefinedOutside(value, body->getParentOp()))
      return true;
    Operation *op = value.getDefiningOp();
    return value.getParentBlock() == body &&
           (!op || succeeded(hoistWithOperands(op, start, isScalarArithmetic)));
  };
  SmallVector<BlockAccessOpInterface> accesses;
  body->walk([&](BlockAccessOpInterface access) {
    if (isTileType(access.getValue().getType()))
      accesses.push_back(access);
  });

  SmallVector<EdgeCheck> checks;
  BoundsAnalysis analysis;
  Bounds &bounds = analysis.at(start);
  for (BlockAccessOpInterface access : accesses) {
    for (auto [dim, index, extent] :
         llvm::enumerate(access.getIndices(), access.getExtents())) {
      Quantity size = Quantity::getSize(access.getMemref(), dim);
      if (access.isInBounds(dim) || !hoist(index) || !hoist(size.getValue()))
        continue;
      // A tile that is never full would keep the others off their path.
      LinearExpr first = bounds.linearize(index);
      if (!bounds.getFacts(size).isNonNegative() ||
          bounds.isNonNegative(first * -1 - 1) ||
          bounds.isNonNegative(first + extent - bounds.linearize(size) - 1))
        continue;
      EdgeCheck check = {index, size, extent,
                         !startsInBounds(bounds, access, dim),
                         !endsInBounds(bounds, access, dim)};
      if (check.checksStart || check.checksEnd)
        checks.push_back(check);
    }
  }
  return checks;
}

/// Moves `start` and all that follows it in its block into both branches of a
/// test.
static scf::IfOp duplicateUnder(OpBuilder &builder, Value isFull,
                                Operation *start) {
  Block *body = start->getBlock();
  Location loc = body->getParentOp()->getLoc();
  auto yield = dyn_cast<scf::YieldOp>(body->back());
  auto branch = scf::IfOp::create(
      builder, loc, yield ? TypeRange(yield.getOperandTypes()) : TypeRange(),
      isFull);
  branch->setAttr(kEdgeTestAttrName, builder.getUnitAttr());
  Block &full = branch.getThenRegion().emplaceBlock();
  full.getOperations().splice(full.end(), body->getOperations(),
                              start->getIterator(), body->end());
  if (yield) {
    builder.setInsertionPointToEnd(body);
    scf::YieldOp::create(builder, loc, branch.getResults());
  } else {
    scf::IfOp::ensureTerminator(branch.getThenRegion(), builder, loc);
  }
  IRMapping mapping;
  branch.getThenRegion().cloneInto(&branch.getElseRegion(), mapping);
  return branch;
}

/// Returns the block that full tiles now take, or null if there is no edge.
static Block *splitBody(Block *body) {
  OpBuilder builder = OpBuilder::atBlockBegin(body);
  Location loc = body->getParentOp()->getLoc();
  IndexBuilder build(builder, loc);
  // A marker that nothing depends on, and that stays behind what is hoisted.
  Operation *start = build.getTrue().getDefiningOp();
  SmallVector<EdgeCheck> checks = hoistChecks(body, start);
  // A check that is the same for every element is as cheap as the test.
  if (llvm::none_of(checks,
                    [](const EdgeCheck &check) { return check.extent > 1; })) {
    start->erase();
    return nullptr;
  }

  builder.setInsertionPoint(start);
  Value isFull = build.getTrue();
  for (const EdgeCheck &check : checks) {
    if (check.checksStart)
      isFull = build.both(isFull, build.le(0, check.index));
    if (check.checksEnd) {
      Value last =
          build.sub(check.size.materialize(builder, loc), check.extent);
      isFull = build.both(isFull, build.le(check.index, last));
    }
  }
  return duplicateUnder(builder, isFull, start).thenBlock();
}

bool tile::splitEdges(LaunchOp launch) {
  WalkResult walk = launch.walk([](scf::IfOp branch) {
    return WalkResult(failure(branch->hasAttr(kEdgeTestAttrName)));
  });
  if (launch.getGeneral() || walk.wasInterrupted())
    return false;

  Block *full = splitBody(launch.getBody());
  bool hasSplit = full != nullptr;
  // Only innermost loops split, and only on the full path, so that no op is
  // copied more than twice.
  SmallVector<scf::ForOp> loops;
  (full ? full : launch.getBody())->walk([&](scf::ForOp loop) {
    if (loops.empty() || !loop->isAncestor(loops.back()))
      loops.push_back(loop);
  });
  for (scf::ForOp loop : loops)
    hasSplit |= splitBody(loop.getBody()) != nullptr;
  return hasSplit;
}
