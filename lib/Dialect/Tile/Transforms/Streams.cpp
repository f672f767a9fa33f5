//===- Streams.cpp - Loads that feed a matrix unit ------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Dialect/Tile/Transforms/Streams.h"

#include "Analysis/Accesses.h"
#include "Analysis/Hazards.h"
#include "Dialect/Tile/IR/TileLayout.h"
#include "Dialect/Tile/IR/TilePanels.h"
#include "Dialect/Tile/Transforms/ScalarSlice.h"
#include "Dialect/Tile/Transforms/Staging.h"

#include "llvm/ADT/MapVector.h"

using namespace mlir;
using namespace mlir::tile;

static constexpr int64_t kMaxTensorRank = 5;

SharedAllocOp Stream::getBuffer() const {
  return PanelStoreOp(store).getBuffer().getDefiningOp<SharedAllocOp>();
}

int64_t Stream::getSlotBytes(const TargetInfo &target) const {
  return llvm::alignTo(getSharedBytes(getBuffer()),
                       getSharedAlignment(getBuffer(), target));
}

void Stream::growBuffer(int64_t slots, Operation *point) const {
  SharedAllocOp buffer = getBuffer();
  SmallVector<int64_t> shape(buffer.getType().getShape());
  shape.front() = slots;
  buffer.getResult().setType(buffer.getType().clone(shape));
  buffer->moveBefore(point);
}

void Stream::setSlot(Value slot) const {
  Value buffer = getBuffer();
  for (Operation *user : buffer.getUsers()) {
    auto product = dyn_cast<MmaOp>(user);
    if (product && product.getLhs() == buffer)
      product.getLhsSlotMutable().assign(slot);
    if (product && product.getRhs() == buffer)
      product.getRhsSlotMutable().assign(slot);
  }
}

CopyOp Stream::buildCopy(OpBuilder &builder, Value slot, Value ring) const {
  LoadOp source = load;
  return CopyOp::create(builder, source.getLoc(), source.getMemref(),
                        source.getIndices(), getBuffer(), slot, ring,
                        PanelStoreOp(store).getTransposed(),
                        source.getInBoundsAttr());
}

void Stream::erase() const {
  store->erase();
  if (load->use_empty())
    load->erase();
}

int64_t tile::measureOtherBuffers(LaunchOp launch, ArrayRef<Stream> streams,
                                  const TargetInfo &target) {
  Operation *last = nullptr;
  launch.walk([&](MmaOp product) { last = product; });
  return measureSharedMemory(launch, target, [&](SharedAllocOp buffer) {
    return !followsAll(buffer, last) &&
           llvm::none_of(streams, [&](const Stream &stream) {
             return stream.getBuffer() == buffer;
           });
  });
}

int64_t tile::countSlots(int64_t slotBytes, int64_t otherBytes,
                         int64_t programs, const TargetInfo &target) {
  // Another program on the core is worth more than a fourth slot.
  int64_t sharing = (getSharedShare(target, programs) - otherBytes) / slotBytes;
  return std::min(kMaxSlots,
                  sharing >= 3
                      ? sharing
                      : (target.maxSharedBytes - otherBytes) / slotBytes);
}

scf::ForOp tile::addCarried(scf::ForOp loop, ValueRange starts) {
  IRRewriter rewriter(loop);
  return cast<scf::ForOp>(
      *loop.replaceWithAdditionalIterOperands(rewriter, starts,
                                              /*replaceInitOperandUsesInLoop=*/
                                              false));
}

/// Whether no op in `scope` can change what a load from `memref` gives.
static bool isUnchangedIn(Operation *scope, Value memref, Bounds &bounds) {
  WalkResult walk = scope->walk([&](Operation *op) {
    Value other = getAccessedMemRef(op);
    if (!other || !isWrite(op))
      return WalkResult::advance();
    return WalkResult(success(
        !acquires(getOrdering(op)) &&
        bounds.getOverlap(getRoot(memref), getRoot(other)) == Overlap::None));
  });
  return !walk.wasInterrupted();
}

/// Whether `memref` is no view that can be switched off, which would put even a
/// load that is `in_bounds` outside it.
static bool isAlwaysValid(Value memref, Bounds &bounds) {
  for (auto view = memref.getDefiningOp<ViewOp>(); view;
       view = view.getSource().getDefiningOp<ViewOp>())
    if (view.getValid() && bounds.getConstant(view.getValid()).value_or(0) == 0)
      return false;
  return true;
}

/// Whether the load gives just what a slot holds, in whole aligned pieces.
static bool fillsSlot(Stream stream, Bounds &bounds, const TargetInfo &target) {
  LoadOp load = stream.load;
  Panels panels = getPanels(stream.getBuffer(), stream.store.getTransposed());
  int64_t axis = panels.getContiguousAxis();
  int64_t width = target.maxAccessBytes / getElementBytes(load.getType());
  Value pad = load.getPad();
  bool mayPad = !load.isInBounds() || !isAlwaysValid(load.getMemref(), bounds);
  return stream.store.getValue() == load.getValue() &&
         llvm::equal(getShape(load.getType()), panels.getTileShape()) &&
         panels.getRunLimit() >= width &&
         (!pad || !mayPad || matchPattern(pad, m_Zero()) ||
          matchPattern(pad, m_PosZeroFloat())) &&
         getContiguousAxis(bounds, load) == axis &&
         getAlignedWidth(bounds, load, axis, width) == width &&
         bounds.getFacts(load.getIndices()[getMemRefDim(load, axis)])
             .getCongruence()
             .isMultipleOf(width);
}

/// Whether the host can describe the memref to the tensor unit.
static bool hasDescriptor(Stream stream, LaunchOp launch, Bounds &bounds,
                          const TargetInfo &target) {
  TypedValue<MemRefType> memref = stream.load.getMemref();
  int64_t rank = memref.getType().getRank();
  if (!isDefinedOutside(memref, launch) || rank > kMaxTensorRank ||
      !isAlwaysValid(memref, bounds))
    return false;
  int64_t bytes = getElementBytes(memref.getType());
  auto isWithin = [&](Quantity quantity, int64_t limit) {
    IntegerFacts facts = bounds.getFacts(quantity);
    return facts.getMin() > 0 && facts.getMax() <= limit;
  };
  unsigned contiguous =
      getMemRefDim(stream.load, stream.store.getTransposed() ? 0 : 1);
  return llvm::all_of(llvm::seq<unsigned>(rank), [&](unsigned dim) {
    Quantity stride = Quantity::getStride(memref, dim);
    return isWithin(Quantity::getSize(memref, dim), kMaxTensorSize) &&
           (dim == contiguous ||
            (isWithin(stride, kMaxTensorStride / bytes) &&
             bounds.getFacts(stride).getCongruence().isMultipleOf(
                 target.maxAccessBytes / bytes)));
  });
}

/// Whether another copy of the load's scalar code, within `scope`, gives the
/// same tile at any time.
static bool isRepeatable(LoadOp load, Operation *scope, Bounds &bounds) {
  auto isInvariant = [&](Value memref) {
    return isUnchangedIn(scope, memref, bounds);
  };
  return isInvariant(load.getMemref()) &&
         succeeded(ScalarSlice(scope, isInvariant).add(load));
}

static bool canLookAhead(scf::ForOp loop, Bounds &bounds) {
  IntegerFacts step = bounds.getFacts(loop.getStep());
  std::optional<APInt> trips = loop.getStaticTripCount();
  return !loop.getUnsignedCmp() && step.getMin() > 0 &&
         step.getMax() <= llvm::maxIntN(step.getBits()) / kMaxSlots &&
         (!trips || trips->ugt(1));
}

static SmallVector<Stream> findStreams(LaunchOp launch,
                                       const TargetInfo &target) {
  SmallVector<Stream> streams;
  BoundsAnalysis analysis;
  launch.walk([&](PanelStoreOp store) {
    Value tile = store.getValue();
    if (auto conversion = tile.getDefiningOp<ConvertLayoutOp>())
      tile = conversion.getSource();
    Stream stream = {tile.getDefiningOp<LoadOp>(), store};
    if (!stream.load || stream.load->getBlock() != store->getBlock())
      return;
    // What the launch knows holds on every trip.
    Bounds &onHost = analysis.at(launch);
    stream.isCopyable =
        target.hasAsyncCopies &&
        isUnchangedIn(launch, stream.load.getMemref(), onHost) &&
        fillsSlot(stream, analysis.at(stream.load), target);
    stream.suitsProducer =
        stream.isCopyable && target.hasTensorCopies &&
        llvm::all_of(store.getBuffer().getUsers(),
                     [&](Operation *user) {
                       return user == store || readsDirectly(user, target);
                     }) &&
        hasDescriptor(stream, launch, onHost, target) &&
        isRepeatable(stream.load, launch, onHost);
    auto loop = dyn_cast<scf::ForOp>(store->getParentOp());
    stream.canRunAhead = loop && canLookAhead(loop, analysis.at(loop)) &&
                         isRepeatable(stream.load, loop, onHost);
    streams.push_back(stream);
  });
  return streams;
}

void tile::pipelineStreams(LaunchOp launch, const TargetInfo &target) {
  SmallVector<Stream> streams = findStreams(launch, target);
  auto suitsProducer = std::mem_fn(&Stream::suitsProducer);
  if (succeeded(addProducer(
          launch, llvm::filter_to_vector(streams, suitsProducer), target)))
    llvm::erase_if(streams, suitsProducer);

  llvm::MapVector<Operation *, SmallVector<Stream>> streamsIn;
  for (const Stream &stream : streams)
    if (stream.canRunAhead)
      streamsIn[stream.store->getParentOp()].push_back(stream);
  auto isCopyable = std::mem_fn(&Stream::isCopyable);
  for (SmallVector<Stream> &own : llvm::make_second_range(streamsIn)) {
    // Each step replaces the loop.
    auto getLoop = [&] {
      return cast<scf::ForOp>(own[0].store->getParentOp());
    };
    if (succeeded(copyAhead(getLoop(), llvm::filter_to_vector(own, isCopyable),
                            target)))
      llvm::erase_if(own, isCopyable);
    if (!own.empty())
      loadAhead(getLoop(), own, target);
  }
}
