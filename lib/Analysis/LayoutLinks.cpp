//===- LayoutLinks.cpp - How ops tie layouts together ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Analysis/LayoutLinks.h"

#include "Dialect/Tile/IR/TileLayout.h"

#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Utils/IndexingUtils.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using namespace mlir::tile;

void tile::findTies(Operation *op, function_ref<void(Value, Value)> tie) {
  auto tiePairs = [&](ValueRange lhs, ValueRange rhs) {
    for (auto [left, right] : llvm::zip_equal(lhs, rhs))
      tie(left, right);
  };
  auto tieTo = [&](Value one, ValueRange others) {
    for (Value other : others)
      tie(one, other);
  };
  auto tieAllTo = [&](Value one) {
    tieTo(one, op->getOperands());
    tieTo(one, op->getResults());
  };
  if (auto branch = dyn_cast<scf::IfOp>(op); branch && op->getNumResults()) {
    tiePairs(branch.getResults(), branch.thenYield().getOperands());
    tiePairs(branch.getResults(), branch.elseYield().getOperands());
  } else if (auto loop = dyn_cast<scf::ForOp>(op)) {
    tiePairs(loop.getResults(), loop.getInitArgs());
    tiePairs(loop.getResults(), loop.getRegionIterArgs());
    tiePairs(loop.getResults(), loop.getYieldedValues());
  } else if (auto loop = dyn_cast<scf::WhileOp>(op)) {
    tiePairs(loop.getBeforeArguments(), loop.getInits());
    tiePairs(loop.getBeforeArguments(), loop.getYieldOp().getOperands());
    tiePairs(loop.getResults(), loop.getConditionOp().getArgs());
    tiePairs(loop.getResults(), loop.getAfterArguments());
  } else if (auto dot = dyn_cast<DotOp>(op)) {
    tie(dot.getResult(), dot.getAcc());
  } else if (auto access = dyn_cast<IndexedAccessOpInterface>(op)) {
    tieAllTo(access.getValue());
  } else if (isa<ReduceByOp>(op)) {
    tieTo(op->getOperand(0), op->getOperands());
    tieTo(op->getResult(0), op->getResults());
  } else if (isa<ScanByOp>(op) || op->hasTrait<OpTrait::Elementwise>()) {
    tieAllTo(op->getResult(0));
  }
}

bool tile::isLink(Operation *op) {
  return isa<BroadcastOp, ReduceOp, ReduceByOp, RemapOp, ReshapeOp,
             TransposeOp>(op) &&
         isTileType(op->getOperand(0).getType());
}

namespace {
/// How an axis of a remap's source follows an axis of its result.
struct AxisPair {
  int64_t source, result;
  /// At most one of them exceeds 1.
  int64_t sourceStep = 1, resultStep = 1;
};
} // namespace

/// The pairs of axes that follow each other and no others.
static SmallVector<AxisPair> findAxisPairs(AffineMap map) {
  SmallVector<AxisPair> pairs;
  for (auto [source, expr] : llvm::enumerate(map.getResults())) {
    SmallVector<int64_t> results;
    AxisPair pair = {static_cast<int64_t>(source), 0};
    expr.walk([&](AffineExpr part) {
      if (auto dim = dyn_cast<AffineDimExpr>(part))
        results.push_back(dim.getPosition());
      auto binary = dyn_cast<AffineBinaryOpExpr>(part);
      if (part.getKind() == AffineExprKind::FloorDiv)
        pair.resultStep = evaluate(binary.getRHS(), {});
      if (part.getKind() == AffineExprKind::Mul &&
          isa<AffineDimExpr>(binary.getLHS()))
        pair.sourceStep = evaluate(binary.getRHS(), {});
    });
    if (results.size() != 1 || pair.sourceStep < 1 ||
        llvm::is_contained(
            llvm::map_range(pairs, std::mem_fn(&AxisPair::result)),
            results.front()))
      continue;
    pair.result = results.front();
    pairs.push_back(pair);
  }
  return pairs;
}

static Layout followRemap(RemapOp op, Layout layout, bool isForward) {
  ArrayRef<int64_t> from = op.getSource().getType().getShape(),
                    to = getShape(op.getType());
  if (!isForward)
    std::swap(from, to);
  SmallVector<int64_t> newDims(from.size(), Layout::kDropped);
  for (AxisPair pair : findAxisPairs(op.getMap())) {
    int64_t dim = isForward ? pair.source : pair.result;
    newDims[dim] = isForward ? pair.result : pair.source;
    layout = layout.coarsen(dim, isForward ? pair.sourceStep : pair.resultStep)
                 .value_or(layout);
  }
  return layout.mapDims(newDims).fitTo(to);
}

std::optional<Layout> tile::inferResultLayout(Operation *link,
                                              const Layout &source) {
  ArrayRef<int64_t> shape = getShape(link->getOperand(0).getType());
  return TypeSwitch<Operation *, std::optional<Layout>>(link)
      .Case<ReduceOp, ReduceByOp>([&](auto op) {
        return source.dropDim(std::ssize(shape), op.getAxis());
      })
      .Case([&](TransposeOp op) {
        return source.mapDims(invertPermutationVector(op.getPermutation()));
      })
      .Case([&](ReshapeOp op) {
        return source.reshape(shape, op.getType().getShape());
      })
      .Case([&](RemapOp op) {
        return followRemap(op, source, /*isForward=*/true);
      })
      .Default(std::nullopt);
}

std::optional<Layout> tile::inferSourceLayout(Operation *link,
                                              const Layout &result) {
  return TypeSwitch<Operation *, std::optional<Layout>>(link)
      .Case([&](BroadcastOp op) { return getSourceLayout(op, result); })
      .Case([&](TransposeOp op) { return result.mapDims(op.getPermutation()); })
      .Case([&](ReshapeOp op) {
        return result.reshape(op.getType().getShape(),
                              op.getSource().getType().getShape());
      })
      .Case([&](RemapOp op) {
        return followRemap(op, result, /*isForward=*/false);
      })
      .Default(std::nullopt);
}
