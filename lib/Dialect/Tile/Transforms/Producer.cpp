//===- Producer.cpp - A thread that runs the copies -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Dialect/Tile/IR/TilePanels.h"
#include "Dialect/Tile/Transforms/IndexBuilder.h"
#include "Dialect/Tile/Transforms/Roles.h"
#include "Dialect/Tile/Transforms/ScalarSlice.h"
#include "Dialect/Tile/Transforms/Streams.h"
#include "Dialect/Tile/Transforms/Utils.h"

#include "Analysis/Hazards.h"
#include "Dialect/Tile/Transforms/Staging.h"
#include "llvm/ADT/MapVector.h"

using namespace mlir;
using namespace mlir::tile;

/// The descriptor of each stream is a parameter of the kernel. So many take
/// half of the space for those.
static constexpr size_t kMaxStreams = 16;

namespace {

/// Streams whose slots fill and empty together.
struct Ring {
  SmallVector<Stream> streams;
  /// In the streams' block: the ops that hold the first and the last product.
  Operation *first, *last;
};

} // namespace

static bool isInLoop(const Stream &stream) {
  auto loop = stream.store->getParentOfType<scf::ForOp>();
  return loop && loop->getParentOfType<LaunchOp>();
}

static SmallVector<Ring, 0> findRings(ArrayRef<Stream> streams) {
  SmallVector<Ring, 0> rings;
  for (const Stream &stream : streams) {
    SmallVector<Operation *> readers;
    for (Operation *user : stream.getBuffer()->getUsers())
      if (user != stream.store)
        readers.push_back(
            stream.store->getBlock()->findAncestorOpInBlock(*user));
    llvm::sort(readers, std::mem_fn(&Operation::isBeforeInBlock));
    auto *ring = llvm::find_if(rings, [&](const Ring &other) {
      return other.first == readers.front() && other.last == readers.back();
    });
    if (ring == rings.end())
      rings.push_back({{stream}, readers.front(), readers.back()});
    else
      ring->streams.push_back(stream);
  }
  return rings;
}

/// Returns less than 2 if the streams do not fit.
static int64_t chooseSlots(LaunchOp launch, ArrayRef<Stream> streams,
                           const TargetInfo &target) {
  int64_t fixed =
      measureOtherBuffers(launch, streams, target) + kPanelAlignment;
  int64_t perSlot = 0;
  for (const Stream &stream : streams)
    (isInLoop(stream) ? perSlot : fixed) += stream.getSlotBytes(target);
  std::optional<Roles> roles = Roles::plan(launch, /*sharedBytes=*/0, target);
  if (perSlot == 0 || !roles)
    return 0;
  return countSlots(perSlot, fixed, roles->programsPerCore, target);
}

/// Whether `product` only adds to what the loop carries, and reads nothing that
/// the loop writes before a ring has released it.
static bool canOverlap(MmaOp product, ArrayRef<Stream> streams) {
  auto isSteady = [&](Value buffer) {
    return isDefinedOutside(buffer, product->getParentOp()) ||
           llvm::any_of(streams, [&](const Stream &stream) {
             return stream.getBuffer().getResult() == buffer;
           });
  };
  return onlyAccumulates(product) && product.getLhsSlot() &&
         isSteady(product.getLhs()) && isSteady(product.getRhs());
}

/// Whether a product of the ring's block still reads the slot after its trip.
static bool isHeld(const Ring &ring) {
  return llvm::any_of(ring.streams, [&](const Stream &stream) {
    return llvm::any_of(stream.getBuffer()->getUsers(), [&](Operation *user) {
      auto product = dyn_cast<MmaOp>(user);
      return product && product.getOverlaps() &&
             user->getBlock() == ring.last->getBlock();
    });
  });
}

/// Makes each trip release the slot of the one before, and the last slot follow
/// the loop.
static void delay(RingReleaseOp release) {
  auto loop = cast<scf::ForOp>(release->getParentOp());
  OpBuilder builder(loop);
  loop = addCarried(loop, IndexBuilder(builder, release.getLoc()).get(-1));
  loop.getYieldedValuesMutable()->back().set(release.getSlot());
  release.getSlotMutable().assign(loop.getRegionIterArgs().back());
  builder.setInsertionPointAfter(loop);
  RingReleaseOp::create(builder, release.getLoc(), release.getRing(),
                        loop.getResults().back());
}

static void waitAfterLoop(MmaOp product) {
  auto loop = cast<scf::ForOp>(product->getParentOp());
  Value sums = loop.getTiedLoopResult(cast<BlockArgument>(product.getAcc()));
  OpBuilder builder(loop);
  builder.setInsertionPointAfter(loop);
  auto wait =
      MmaWaitOp::create(builder, product.getLoc(), sums.getType(), sums);
  sums.replaceAllUsesExcept(wait, wait);
}

/// Gives `ring` its memory and the consumer's ops. The producer's ops go where
/// the consumer waits, so that both sides take all rings in one order; they are
/// added to `produced`.
static RingReleaseOp buildRing(const Ring &ring, int64_t slots,
                               ProducerOp producer,
                               SmallVectorImpl<Operation *> &produced) {
  OpBuilder builder(producer);
  Location loc = ring.streams.front().load->getLoc();
  Value barriers = SharedAllocOp::create(
      builder, loc, MemRefType::get({2, slots}, builder.getI64Type()),
      /*offset=*/0, /*swizzle=*/nullptr);
  producer.getRingsMutable().append(barriers);
  int64_t bytes = 0;
  for (const Stream &stream : ring.streams)
    bytes += getSharedBytes(stream.getBuffer());

  builder.setInsertionPoint(ring.first);
  Type index = builder.getIndexType();
  auto free = RingAcquireOp::create(builder, loc, index, barriers, bytes);
  Value full = RingWaitOp::create(builder, loc, index, barriers);
  produced.push_back(free);
  for (const Stream &stream : ring.streams) {
    stream.growBuffer(slots, producer);
    stream.setSlot(full);
    produced.push_back(stream.buildCopy(builder, free, barriers));
  }
  builder.setInsertionPointAfter(ring.last);
  return RingReleaseOp::create(builder, loc, barriers, full);
}

LogicalResult tile::addProducer(LaunchOp launch, ArrayRef<Stream> streams,
                                const TargetInfo &target) {
  if (streams.empty() || streams.size() > kMaxStreams)
    return failure();
  int64_t slots = chooseSlots(launch, streams, target);
  if (slots < 2)
    return failure();
  SmallVector<MmaOp> overlapping;
  launch.walk([&](MmaOp product) {
    if (!readsDirectly(product, target) || !canOverlap(product, streams))
      return;
    product.setOverlaps(true);
    overlapping.push_back(product);
  });

  OpBuilder builder = OpBuilder::atBlockBegin(launch.getBody());
  auto producer = ProducerOp::create(builder, launch.getLoc(), ValueRange());
  SmallVector<Operation *> produced;
  SmallVector<RingReleaseOp> held;
  for (const Ring &ring : findRings(streams)) {
    RingReleaseOp release = buildRing(
        ring, isInLoop(ring.streams.front()) ? slots : 1, producer, produced);
    if (isHeld(ring))
      held.push_back(release);
  }

  // The streams have been checked.
  auto isInvariant = [](Value) { return true; };
  ScalarSlice slice(launch, isInvariant);
  for (Operation *op : produced)
    (void)slice.add(op);
  builder.createBlock(&producer.getRegion());
  IRMapping mapping;
  slice.clone(builder, *launch.getBody(), mapping);
  for (Operation *op : llvm::reverse(produced))
    op->erase();
  for (const Stream &stream : streams)
    stream.erase();

  llvm::for_each(held, delay);
  // These come last, and so stand before any release that follows a loop.
  llvm::for_each(overlapping, waitAfterLoop);
  return success();
}
