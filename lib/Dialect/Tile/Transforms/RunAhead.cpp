//===- RunAhead.cpp - Loops that load for later trips ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Dialect/Tile/IR/TileLayout.h"
#include "Dialect/Tile/Transforms/IndexBuilder.h"
#include "Dialect/Tile/Transforms/Roles.h"
#include "Dialect/Tile/Transforms/ScalarSlice.h"
#include "Dialect/Tile/Transforms/Staging.h"
#include "Dialect/Tile/Transforms/Streams.h"
#include "Dialect/Tile/Transforms/Utils.h"

#include "llvm/ADT/SetVector.h"

using namespace mlir;
using namespace mlir::tile;

/// What a thread needs beside its sums and the tiles that it loads early.
static constexpr int64_t kWorkingRegisters = 56;

namespace {

/// Repeats some ops of a loop's body for another trip, if the loop has it.
class Lookahead {
public:
  Lookahead(scf::ForOp loop, ArrayRef<Operation *> roots)
      : loop(loop), roots(roots), slice(loop, isInvariant) {
    // The streams have been checked.
    for (Operation *root : roots)
      (void)slice.add(root);
  }

  /// For the trip that comes `distance` after the one with `counter`, which may
  /// itself be missing. Returns the roots' results, or zeros.
  ValueRange build(const IndexBuilder &build, Value counter, Value distance,
                   IRMapping mapping = {}) {
    Value end = loop.getUpperBound();
    Value gap = build.mul(build.builder.createOrFold<arith::IndexCastOp>(
                              build.loc, end.getType(), distance),
                          loop.getStep());
    Value exists = build.both(build.lt(counter, end),
                              build.isBelow(gap, build.sub(end, counter)));
    SmallVector<Value> results;
    for (Operation *root : roots)
      llvm::append_range(results, root->getResults());

    auto buildTrip = [&](OpBuilder &builder, Location loc) {
      mapping.map(loop.getInductionVar(), build.add(counter, gap));
      slice.clone(builder, *loop.getBody(), mapping);
      scf::YieldOp::create(builder, loc,
                           llvm::map_to_vector(results, [&](Value result) {
                             return mapping.lookup(result);
                           }));
    };
    auto buildZeros = [&](OpBuilder &builder, Location loc) {
      scf::YieldOp::create(
          builder, loc,
          llvm::map_to_vector(results, [&](Value result) -> Value {
            return arith::ConstantOp::create(
                builder, loc, builder.getZeroAttr(result.getType()));
          }));
    };
    return scf::IfOp::create(build.builder, build.loc, exists, buildTrip,
                             buildZeros)
        .getResults();
  }

private:
  static bool isInvariant(Value) { return true; }

  scf::ForOp loop;
  ArrayRef<Operation *> roots;
  ScalarSlice slice;
};

} // namespace

static int64_t chooseSlots(LaunchOp launch, ArrayRef<Stream> streams,
                           const TargetInfo &target) {
  int64_t bytes = 0;
  for (const Stream &stream : streams)
    bytes += stream.getSlotBytes(target);
  return countSlots(bytes, measureOtherBuffers(launch, streams, target),
                    /*programs=*/2, target);
}

LogicalResult tile::copyAhead(scf::ForOp loop, ArrayRef<Stream> streams,
                              const TargetInfo &target) {
  auto launch = loop->getParentOfType<LaunchOp>();
  int64_t slots = streams.empty() ? 0 : chooseSlots(launch, streams, target);
  if (slots < 2)
    return failure();

  OpBuilder builder(loop);
  IndexBuilder build(builder, loop.getLoc());
  // It stands for the slot to fill, in the copies that serve as models.
  Value unknownSlot = build.get(0);
  loop = addCarried(loop, build.get(0));
  Value slot = loop.getRegionIterArgs().back();
  SmallVector<Operation *> models;
  for (const Stream &stream : streams) {
    stream.growBuffer(slots, loop);
    stream.setSlot(slot);
    builder.setInsertionPoint(stream.store);
    models.push_back(stream.buildCopy(builder, unknownSlot));
  }
  Lookahead lookahead(loop, models);
  auto fill = [&](Value free, Value counter, Value distance) {
    IRMapping mapping;
    mapping.map(unknownSlot, free);
    lookahead.build(build, counter, distance, mapping);
  };

  // Each wait closes the group of the copies before it, so there is one group
  // for each trip, whether or not the trip exists.
  builder.setInsertionPoint(loop);
  if (auto outer = loop->getParentOfType<LoopLikeOpInterface>();
      outer && launch->isAncestor(outer))
    BarrierOp::create(builder, build.loc);
  for (int64_t trip : llvm::seq(slots - 1)) {
    if (trip > 0)
      CopyWaitOp::create(builder, build.loc, slots);
    Value number = build.get(trip);
    fill(number, loop.getLowerBound(), number);
  }

  // One barrier shows this trip's copies to all threads, and frees the slot
  // that the last trip read.
  builder.setInsertionPointToStart(loop.getBody());
  CopyWaitOp::create(builder, build.loc, slots - 2);
  BarrierOp::create(builder, build.loc);
  Value last = build.get(slots - 1);
  Value isFirst = build.eq(slot, 0);
  fill(build.select(isFirst, last, build.sub(slot, 1)), loop.getInductionVar(),
       last);
  Value isLast = build.eq(slot, last);
  loop.getYieldedValuesMutable()->back().set(
      build.select(isLast, 0, build.add(slot, 1)));

  for (auto [model, stream] : llvm::zip_equal(models, streams)) {
    model->erase();
    stream.erase();
  }
  return success();
}

/// Elements that are loaded one by one take a register each.
static int64_t countRegisters(LoadOp load) {
  int64_t width = static_cast<int64_t>(load.getWidth());
  return getLayout(load.getType())->getNumRegisters() / width *
         llvm::divideCeilSigned(width * getElementBytes(load.getType()), 4);
}

/// Puts each load next to its store, so that they share a loop and no tile is
/// whole in registers. The barrier that frees the buffers must then come first.
static void loadLate(ArrayRef<Stream> streams) {
  bool hasBarrier = false;
  for (Stream stream : streams) {
    if (!stream.load->hasOneUse() ||
        stream.store.getValue() != stream.load.getValue())
      continue;
    OpBuilder builder(stream.store);
    if (!std::exchange(hasBarrier, true))
      BarrierOp::create(builder, stream.store.getLoc());
    stream.load->moveBefore(stream.store);
  }
}

void tile::loadAhead(scf::ForOp loop, ArrayRef<Stream> streams,
                     const TargetInfo &target) {
  // The last store of each load, after which its registers are free again.
  llvm::MapVector<Operation *, Operation *> lastStores;
  for (const Stream &stream : streams)
    lastStores[stream.load] = stream.store;
  SmallVector<Operation *> loads(lastStores.keys());
  int64_t registers = kWorkingRegisters + countSumRegisters(loop);
  for (Operation *load : loads)
    registers += countRegisters(cast<LoadOp>(load));
  auto threads =
      static_cast<int64_t>(*loop->getParentOfType<LaunchOp>().getThreads());
  if (registers > target.getRegisterBudget(threads))
    return loadLate(streams);

  OpBuilder builder(loop);
  IndexBuilder build(builder, loop.getLoc());
  loop = addCarried(
      loop,
      Lookahead(loop, loads).build(build, loop.getLowerBound(), build.get(0)));
  for (auto [load, carried, yielded] : llvm::zip_equal(
           loads, loop.getRegionIterArgs().take_back(loads.size()),
           loop.getYieldedValuesMutable()->take_back(loads.size()))) {
    builder.setInsertionPointAfter(lastStores[load]);
    Value next = Lookahead(loop, load)
                     .build(build, loop.getInductionVar(), build.get(1))
                     .front();
    load->getResult(0).replaceAllUsesWith(carried);
    load->erase();
    yielded.set(next);
  }
}
