//===- OrderPrograms.cpp - The order of a grid ----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Dialect/Tile/Transforms/IndexBuilder.h"
#include "Dialect/Tile/Transforms/MatrixDots.h"
#include "Dialect/Tile/Transforms/Transforms.h"

#include "mlir/Dialect/SCF/IR/SCF.h"

using namespace mlir;
using namespace mlir::tile;

/// Programs run in bands that span about this many elements of the result.
static constexpr int64_t kBandElements = 2048;
static constexpr int64_t kMaxBandPrograms = 16;

/// Whether `value` is computed from `id`, by ops that have no regions.
static bool follows(Value value, Value id) {
  SetVector<Value> sources;
  sources.insert(value);
  // NOLINTNEXTLINE(modernize-loop-convert): the set grows meanwhile.
  for (size_t next = 0; next < sources.size(); ++next)
    if (Operation *op = sources[next].getDefiningOp())
      sources.insert_range(op->getOperands());
  return sources.contains(id);
}

/// Hardware counts the first id fastest. This makes the second count faster
/// within each band of `height`, a power of two; the last band may be lower.
static void runInBands(LaunchOp launch, int64_t height) {
  Value first = launch.getIds()[0], second = launch.getIds()[1];
  SmallVector<OpOperand *> firstUses(llvm::make_pointer_range(first.getUses())),
      secondUses(llvm::make_pointer_range(second.getUses()));
  OpBuilder builder = OpBuilder::atBlockBegin(launch.getBody());
  IndexBuilder build(builder, launch.getLoc());
  Value length = launch.getGrid()[0], extent = launch.getGrid()[1];
  Value within = build.remU(second, height);
  Value start = build.sub(second, within);
  Value number = build.add(build.mul(within, length), first);
  // The mask changes nothing, but keeps the divisor known to be positive.
  Value rows =
      build.add(build.apply<arith::AndIOp>(
                    build.sub(build.min(build.sub(extent, start), height), 1),
                    height - 1),
                1);
  // The minima change nothing, but keep the ranges of the ids known.
  auto limit = [&](Value id, Value end) {
    return build.apply<arith::MinUIOp>(id, build.sub(end, 1));
  };
  Value newFirst = limit(build.divU(number, rows), length);
  Value newSecond = limit(build.add(start, build.remU(number, rows)), extent);
  for (OpOperand *use : firstUses)
    use->set(newFirst);
  for (OpOperand *use : secondUses)
    use->set(newSecond);
}

static void runBackwards(LaunchOp launch) {
  Value id = launch.getIds()[0];
  OpBuilder builder = OpBuilder::atBlockBegin(launch.getBody());
  IndexBuilder build(builder, launch.getLoc());
  Value last = build.sub(launch.getGrid()[0], 1);
  auto reversed = arith::SubIOp::create(builder, build.loc, last, id);
  id.replaceAllUsesExcept(reversed, reversed);
}

void tile::orderPrograms(LaunchOp launch, const TargetInfo &target) {
  Block::BlockArgListType ids = launch.getIds();
  for (DotOp dot : getMatrixDots(launch, target)) {
    auto loop = dot->getParentOfType<scf::ForOp>();
    if (!loop || !launch->isAncestor(loop))
      continue;
    if (follows(loop.getUpperBound(), ids[0]) &&
        !follows(loop.getLowerBound(), ids[0])) {
      BoundsAnalysis analysis;
      Bounds &bounds = analysis.at(loop);
      if (bounds.linearize(loop.getUpperBound()).getCoefficient(ids[0]) >= 0)
        return runBackwards(launch);
    }
    if (ids.size() < 2)
      continue;
    for (int64_t axis : {0, 1}) {
      Value own = dot->getOperand(axis), other = dot->getOperand(1 - axis);
      if (follows(own, ids[1]) && !follows(own, ids[0]) &&
          follows(other, ids[0]) && !follows(other, ids[1]))
        return runInBands(launch,
                          llvm::bit_floor<uint64_t>(std::clamp<int64_t>(
                              kBandElements / dot.getType().getDimSize(axis), 1,
                              kMaxBandPrograms)));
    }
  }
}
