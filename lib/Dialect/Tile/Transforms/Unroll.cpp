//===- Unroll.cpp - Unrolling within a budget -----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Conversion/GPUForm.h"
#include "Dialect/Tile/Transforms/GroupLoads.h"
#include "Dialect/Tile/Transforms/Loops.h"
#include "Dialect/Tile/Transforms/Transforms.h"
#include "Dialect/Tile/Transforms/Utils.h"

#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/NVGPU/IR/NVGPUDialect.h"
#include "mlir/IR/IRMapping.h"

using namespace mlir;
using namespace mlir::tile;

/// Limits on the unrolled size of one loop, in rough instructions: when it puts
/// a tile in registers, when it puts loads in flight, and otherwise.
static constexpr int64_t kMaxSizeForTiles = 16384;
static constexpr int64_t kMaxSizeForLoads = 2048;
static constexpr int64_t kMaxSize = 256;

/// How much unrolling may add to a kernel.
static constexpr int64_t kMaxGrowth = 65536;
static constexpr int64_t kMathOpSize = 12;

namespace {

struct LoopBody {
  explicit LoopBody(scf::ForOp loop);

  int64_t size = 0;
  int64_t loadedRegisters = 0;
  /// The registers of the largest private array that the counter indexes.
  int64_t tileRegisters = 0;
  bool hasLoopOrBarrier = false;
  /// Whether the counter says what to copy to shared memory, or to read from
  /// there or from another lane.
  bool exchanges = false;
};

} // namespace

int64_t tile::estimateInstructions(Operation *op) {
  if (isa<arith::ConstantOp, scf::YieldOp>(op))
    return 0;
  auto vector = op->getNumResults() == 0
                    ? nullptr
                    : dyn_cast<VectorType>(op->getResult(0).getType());
  bool isFunction =
      isa<math::MathDialect>(op->getDialect()) && !isa<math::FmaOp>(op);
  return (vector ? vector.getNumElements() : 1) *
         (isFunction ? kMathOpSize : 1);
}

LoopBody::LoopBody(scf::ForOp loop)
    : loadedRegisters(countLoadedRegisters(loop)) {
  DenseSet<Value> varying = {loop.getInductionVar()};
  loop.getBody()->walk([&](Operation *op) {
    hasLoopOrBarrier |= isa<LoopLikeOpInterface, gpu::BarrierOp>(op);
    size += estimateInstructions(op);

    if (llvm::none_of(op->getOperands(),
                      [&](Value operand) { return varying.contains(operand); }))
      return;
    for (Value result : op->getResults())
      if (result.getType().isIndex() || isa<arith::IndexCastOp>(op))
        varying.insert(result);
    exchanges |= isa<gpu::ShuffleOp, nvgpu::DeviceAsyncCopyOp>(op) ||
                 (isa<memref::LoadOp, vector::LoadOp>(op) &&
                  op->getOperand(0).getDefiningOp<memref::ViewOp>());
    for (Value operand : op->getOperands())
      if (auto array = operand.getDefiningOp<memref::AllocaOp>();
          array && array.getType().hasStaticShape())
        tileRegisters =
            std::max(tileRegisters, countRegisters(array.getType()));
  });
}

/// Emits one copy of the loop's body for each value of its counter, groups
/// their loads, and returns what the last copy carries.
static SmallVector<Value> emitTrips(OpBuilder &builder, scf::ForOp loop,
                                    ValueRange counters, ValueRange carried,
                                    RegisterBudget budget) {
  SmallVector<Value> values(carried);
  SmallVector<Operation *> ops;
  DenseMap<Operation *, size_t> tripOf;
  for (auto [trip, counter] : llvm::enumerate(counters)) {
    IRMapping mapping;
    mapping.map(loop.getInductionVar(), counter);
    mapping.map(loop.getRegionIterArgs(), values);
    for (Operation &op : loop.getBody()->without_terminator()) {
      ops.push_back(builder.clone(op, mapping));
      tripOf[ops.back()] = trip;
    }
    values = llvm::map_to_vector(loop.getYieldedValues(), [&](Value value) {
      return mapping.lookupOrDefault(value);
    });
  }
  if (loop->hasAttr(kIndependentAttrName))
    groupLoads(ops, budget.loads, [&](Operation *lhs, Operation *rhs) {
      return tripOf[lhs] != tripOf[rhs];
    });
  return values;
}

static void unrollFully(scf::ForOp loop, int64_t trips, RegisterBudget budget) {
  OpBuilder builder(loop);
  IndexBuilder build(builder, loop.getLoc());
  SmallVector<Value> counters;
  for (int64_t trip : llvm::seq(trips))
    counters.push_back(buildCounter(build, loop, build.get(trip)));
  loop.replaceAllUsesWith(
      emitTrips(builder, loop, counters, loop.getInitArgs(), budget));
  loop.erase();
}

/// Puts a loop of `factor` trips at a time before `loop`, which keeps the rest.
static void unrollPartly(scf::ForOp loop, Value trips, int64_t factor,
                         RegisterBudget budget) {
  OpBuilder builder(loop);
  IndexBuilder build(builder, loop.getLoc());
  auto getSteps = [&](int64_t count) {
    return build.mul(loop.getStep(),
                     createIntConstant(builder, loop.getLoc(),
                                       loop.getStep().getType(), count));
  };
  Value rest = build.remU(trips, factor);
  Value split = buildCounter(build, loop, build.sub(trips, rest));
  auto main = scf::ForOp::create(
      builder, loop.getLoc(), loop.getLowerBound(), split, getSteps(factor),
      loop.getInitArgs(), [](OpBuilder &, Location, Value, ValueRange) {});
  builder.setInsertionPointToStart(main.getBody());
  SmallVector<Value> counters;
  for (int64_t trip : llvm::seq(factor))
    counters.push_back(build.add(main.getInductionVar(), getSteps(trip)));
  SmallVector<Value> carried =
      emitTrips(builder, loop, counters, main.getRegionIterArgs(), budget);
  scf::YieldOp::create(builder, loop.getLoc(), carried);

  if (matchPattern(rest, m_Zero())) {
    loop.replaceAllUsesWith(main.getResults());
    loop.erase();
    return;
  }
  loop.setLowerBound(split);
  loop.getInitArgsMutable().assign(main.getResults());
}

/// Returns the size that it adds, which is at most `room`.
static int64_t unroll(scf::ForOp loop, int64_t maxFactor, RegisterBudget budget,
                      int64_t room) {
  OpBuilder builder(loop);
  Value trips = buildTripCount({builder, loop.getLoc()}, loop);
  LoopBody body(loop);
  int64_t size = std::max<int64_t>(body.size, 1);
  int64_t loadingTrips = 0;
  if (body.loadedRegisters > 0)
    loadingTrips = budget.loads / body.loadedRegisters;
  else if (body.exchanges)
    loadingTrips = INT64_MAX;
  loadingTrips = body.hasLoopOrBarrier
                     ? 0
                     : std::min(loadingTrips, kMaxSizeForLoads / size);
  if (std::optional<int64_t> count = getConstantIntValue(trips)) {
    bool holdsTile =
        body.tileRegisters > 0 && body.tileRegisters <= budget.tile;
    int64_t worthwhile = std::max<int64_t>(
        {1, loadingTrips, (holdsTile ? kMaxSizeForTiles : kMaxSize) / size});
    if (*count <= std::min(worthwhile, 1 + room / size)) {
      unrollFully(loop, *count, budget);
      return (std::max<int64_t>(*count, 1) - 1) * size;
    }
  }
  int64_t factor = llvm::bit_floor<uint64_t>(
      std::min({loadingTrips, maxFactor, room / size}));
  if (factor <= 1)
    return 0;
  unrollPartly(loop, trips, factor, budget);
  return factor * size;
}

void tile::unrollLoops(gpu::GPUFuncOp kernel, RegisterBudget budget) {
  // Inner loops come first, each with the largest factor that its step allows.
  SmallVector<std::pair<scf::ForOp, int64_t>> loops;
  BoundsAnalysis analysis;
  kernel.walk([&](scf::ForOp loop) {
    Bounds &bounds = analysis.at(loop);
    IntegerFacts step = bounds.getFacts(loop.getStep());
    loops.emplace_back(
        loop, isPlainLoop(bounds, loop) && !loop->hasAttr(kResidualAttrName)
                  ? std::min(budget.trips,
                             llvm::maxIntN(step.getBits()) / step.getMax())
                  : 1);
  });
  int64_t room = kMaxGrowth;
  for (auto [loop, maxFactor] : loops)
    room -= unroll(loop, maxFactor, budget, room);

  kernel.walk([&](Block *block) {
    groupLoads(llvm::to_vector(llvm::make_pointer_range(*block)), budget.loads);
  });
}
