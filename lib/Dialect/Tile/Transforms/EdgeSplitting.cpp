//===- EdgeSplitting.cpp - A path for full tiles --------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Analysis/Accesses.h"
#include "Conversion/GPUForm.h"
#include "Dialect/Tile/Transforms/Loops.h"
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

/// Finds the checks of the tiles in `body` that some tile could pass.
/// `isUsable` says whether a test can read a value.
static SmallVector<EdgeCheck> findChecks(Block *body, Bounds &bounds,
                                         function_ref<bool(Value)> isUsable) {
  SmallVector<BlockAccessOpInterface> accesses;
  body->walk([&](BlockAccessOpInterface access) {
    if (isTileType(access.getValue().getType()))
      accesses.push_back(access);
  });

  SmallVector<EdgeCheck> checks;
  for (BlockAccessOpInterface access : accesses) {
    for (auto [dim, index, extent] :
         llvm::enumerate(access.getIndices(), access.getExtents())) {
      Quantity size = Quantity::getSize(access.getMemref(), dim);
      if (access.isInBounds(dim) || !isUsable(index) ||
          !isUsable(size.getValue()))
        continue;
      // A tile that is never full would keep the others off their path.
      LinearExpr first = bounds.linearize(index);
      if (!bounds.isNonNegative(bounds.linearize(size)) ||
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
  // A check that is the same for every element is as cheap as the test.
  if (llvm::none_of(checks,
                    [](const EdgeCheck &check) { return check.extent > 1; }))
    checks.clear();
  return checks;
}

/// Copies the launch's body into both branches of a test that its tiles are
/// full. Returns the block for full tiles, or null if there is no edge.
static Block *splitBody(LaunchOp launch) {
  Block *body = launch.getBody();
  OpBuilder builder = OpBuilder::atBlockBegin(body);
  IndexBuilder build(builder, launch.getLoc());
  Value isFull = build.getTrue();
  // What the test needs moves before this op, and the rest stays behind it.
  Operation *start = isFull.getDefiningOp();
  Hoister hoister;
  for (Operation &op : *body)
    hoister.append(&op);
  auto hoist = [&](Value value) {
    Operation *op = value.getDefiningOp();
    return isDefinedOutside(value, launch) ||
           (value.getParentBlock() == body &&
            (!op || succeeded(hoister.hoist(op, isScalarArithmetic))));
  };
  BoundsAnalysis analysis;
  SmallVector<EdgeCheck> checks = findChecks(body, analysis.at(start), hoist);
  if (checks.empty()) {
    start->erase();
    return nullptr;
  }

  builder.setInsertionPointAfter(start);
  for (const EdgeCheck &check : checks) {
    if (check.checksStart)
      isFull = build.both(isFull, build.le(0, check.index));
    if (check.checksEnd) {
      Value size = check.size.materialize(builder, build.loc);
      isFull = build.both(isFull,
                          build.le(check.index, build.sub(size, check.extent)));
    }
  }
  auto branch = scf::IfOp::create(builder, build.loc, TypeRange(), isFull);
  branch->setAttr(kEdgeTestAttrName, builder.getUnitAttr());
  Block &full = branch.getThenRegion().emplaceBlock();
  full.getOperations().splice(full.end(), body->getOperations(),
                              std::next(branch->getIterator()), body->end());
  scf::IfOp::ensureTerminator(branch.getThenRegion(), builder, build.loc);
  IRMapping mapping;
  branch.getThenRegion().cloneInto(&branch.getElseRegion(), mapping);
  return &full;
}

/// The least counter of `loop` at which the tile of `check` passes its end, if
/// the tile moves forward with the counter; else null.
static Value buildFirstOverrun(const IndexBuilder &build, Bounds &bounds,
                               scf::ForOp loop, const EdgeCheck &check) {
  Quantity counter = loop.getInductionVar();
  LinearExpr room = bounds.linearize(check.size) -
                    bounds.linearize(check.index) - check.extent;
  auto isSimple = [&](const LinearExpr::Term &term) {
    return abs(term.coefficient) <= INT32_MAX &&
           (term.quantity == counter ||
            isDefinedOutside(term.quantity.getValue(), loop));
  };
  if (!check.checksEnd || room.getCoefficient(counter) >= 0 ||
      abs(room.getConstant()) > kMaxMemRefSize ||
      !llvm::all_of(room.getTerms(), isSimple))
    return nullptr;

  Value roomAtZero = build.get(static_cast<int64_t>(room.getConstant()));
  for (const auto &[quantity, coefficient] : room.getTerms())
    if (quantity != counter)
      roomAtZero =
          build.add(roomAtZero, build.mul(build.toIndex(quantity.materialize(
                                              build.builder, build.loc)),
                                          static_cast<int64_t>(coefficient)));
  return build.add(
      build.apply<arith::FloorDivSIOp>(
          roomAtZero, -static_cast<int64_t>(room.getCoefficient(counter))),
      1);
}

/// Puts a loop over the trips whose tiles are full before `loop`, which keeps
/// the residual ones. Any parting point gives the same trips, so only the
/// analysis that then drops the checks needs to mind overflow.
static bool peelResidualTrips(scf::ForOp loop) {
  BoundsAnalysis analysis;
  Bounds &bounds = analysis.at(loop);
  if (!loop.getStep().getType().isIndex() || !isPlainLoop(bounds, loop))
    return false;
  OpBuilder builder(loop);
  IndexBuilder build(builder, loop.getLoc());
  Value end = loop.getUpperBound();
  for (const EdgeCheck &check :
       findChecks(loop.getBody(), bounds, [](Value) { return true; }))
    if (Value overrun = buildFirstOverrun(build, bounds, loop, check))
      end = build.min(end, overrun);
  if (end == loop.getUpperBound())
    return false;

  auto full = cast<scf::ForOp>(builder.clone(*loop));
  full.setUpperBound(end);
  // Unlike the trip count of any loop, this keeps a range and a congruence.
  Value begin = loop.getLowerBound();
  Value trips = build.apply<arith::CeilDivUIOp>(
      build.sub(build.max(end, begin), begin), loop.getStep());
  // The maximum changes nothing, but keeps the lower bound known.
  loop.setLowerBound(build.max(buildCounter(build, full, trips), begin));
  loop.getInitArgsMutable().assign(full.getResults());
  loop->setAttr(kResidualAttrName, builder.getUnitAttr());
  return true;
}

bool tile::splitEdges(LaunchOp launch) {
  WalkResult walk = launch.walk([](Operation *op) {
    return WalkResult(failure(op->hasAttr(kEdgeTestAttrName) ||
                              op->hasAttr(kOnePathAttrName) ||
                              op->hasAttr(kResidualAttrName)));
  });
  if (launch.getGeneral() || walk.wasInterrupted())
    return false;

  Block *full = splitBody(launch);
  bool hasSplit = full != nullptr;
  // Only innermost loops split, and only on the full path, so that no op is
  // copied more than twice.
  SmallVector<scf::ForOp> loops;
  (full ? full : launch.getBody())->walk([&](scf::ForOp loop) {
    if (loops.empty() || !loop->isAncestor(loops.back()))
      loops.push_back(loop);
  });
  for (scf::ForOp loop : loops)
    hasSplit |= peelResidualTrips(loop);
  return hasSplit;
}
