//===- SharedMemory.cpp - Staging and allocation --------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Analysis/Hazards.h"
#include "Analysis/SharedLayout.h"
#include "Dialect/Tile/IR/TileLayout.h"
#include "Dialect/Tile/Transforms/Transforms.h"

using namespace mlir;
using namespace mlir::tile;

/// Up to this many partial results, it is cheaper for each thread to read and
/// combine them all than for lanes to share the work and shuffle.
static constexpr int64_t kMaxPartsPerThread = 8;

static Value stage(OpBuilder &builder, Location loc, Value tile,
                   const Layout &to, const TargetInfo &target) {
  auto type = cast<RankedTensorType>(tile.getType());
  SharedLayout shared = chooseSharedLayout(
      type.getShape(), getElementBytes(type), *getLayout(type), to, target);
  MLIRContext *context = builder.getContext();
  auto buffer = SharedAllocOp::create(
      builder, loc,
      MemRefType::get(type.getShape(), type.getElementType(),
                      StridedLayoutAttr::get(context, 0, shared.strides)),
      /*offset=*/0,
      shared.swizzleMask == 0 ? nullptr
                              : builder.getDenseI64ArrayAttr(
                                    {shared.swizzleMask, shared.swizzleShift}));
  SharedStoreOp::create(builder, loc, tile, buffer);
  return SharedLoadOp::create(builder, loc, withLayout(type, to), buffer);
}

static void stageReduction(ReduceOp op, const TargetInfo &target) {
  int64_t axis = op.getAxis();
  RankedTensorType source = op.getSource().getType();
  RankedTensorType partial = getPartialReduceType(source, axis);
  int64_t parts = partial.getDimSize(axis);
  if (parts == 1)
    return;
  int64_t registers = getLayout(partial)->getNumRegisters() * parts;
  Layout gathered = getLayout(source)->gatherAxis(
      axis, parts, registers <= kMaxPartsPerThread ? 1 : target.subgroupSize);
  OpBuilder builder(op);
  Value partials = PartialReduceOp::create(builder, op.getLoc(), partial,
                                           op.getKind(), op.getSource(), axis);
  op.getSourceMutable().assign(
      stage(builder, op.getLoc(), partials, gathered, target));
}

static void stageConversion(ConvertLayoutOp op, const TargetInfo &target) {
  Value result = op.getSource();
  OpBuilder builder(op);
  if (result.getType() != op.getType()) {
    result =
        stage(builder, op.getLoc(), result, *getLayout(op.getType()), target);
    result.setType(op.getType());
  }
  op.replaceAllUsesWith(result);
  op.erase();
}

namespace {

/// The ops, numbered in program order, during which a buffer keeps its memory.
struct Lifetime {
  SharedAllocOp buffer;
  int64_t first, last;
};

} // namespace

/// Memory that has been read needs a barrier before it is written again. The
/// next buffer brings one of its own, so with `avoidsBarriers` a buffer lives
/// until then.
static SmallVector<Lifetime> findLifetimes(LaunchOp launch,
                                           bool avoidsBarriers) {
  // An op's number follows those of the ops in its regions.
  DenseMap<Operation *, int64_t> numbers;
  SmallVector<SharedAllocOp> buffers;
  launch.walk([&](Operation *op) {
    numbers.try_emplace(op, numbers.size());
    if (auto buffer = dyn_cast<SharedAllocOp>(op))
      buffers.push_back(buffer);
  });

  SmallVector<Lifetime> lifetimes;
  for (SharedAllocOp buffer : buffers) {
    Operation *end = buffer;
    for (Operation *user : buffer->getUsers())
      if (Operation *outer = buffer->getBlock()->findAncestorOpInBlock(*user);
          numbers[outer] > numbers[end])
        end = outer;
    Lifetime lifetime = {buffer, numbers[buffer], numbers[end]};
    if (avoidsBarriers) {
      Operation *next = end->getNextNode();
      while (next && !isa<SharedAllocOp>(next))
        next = next->getNextNode();
      lifetime.last = numbers[next ? next : launch.getOperation()];
      // The last buffer of a loop is followed by the first of the next trip.
      if (!next && buffer->getParentOfType<LoopLikeOpInterface>())
        lifetime.first = 0;
    }
    lifetimes.push_back(lifetime);
  }
  return lifetimes;
}

/// Puts each buffer at the lowest offset that is free while it lives, and
/// returns the one that ends highest.
static SharedAllocOp placeBuffers(ArrayRef<Lifetime> lifetimes,
                                  int64_t alignment) {
  auto getEnd = [](SharedAllocOp buffer) -> int64_t {
    return buffer.getOffset() + getSharedBytes(buffer);
  };
  SharedAllocOp highest;
  for (auto [position, lifetime] : llvm::enumerate(lifetimes)) {
    SharedAllocOp buffer = lifetime.buffer;
    SmallVector<std::pair<int64_t, int64_t>> taken;
    for (Lifetime other : lifetimes.take_front(position))
      if (other.first <= lifetime.last && lifetime.first <= other.last &&
          !insideMutuallyExclusiveRegions(buffer, other.buffer))
        taken.emplace_back(other.buffer.getOffset(), getEnd(other.buffer));
    llvm::sort(taken);
    int64_t offset = 0;
    for (auto [begin, end] : taken)
      if (offset + getSharedBytes(buffer) > begin)
        offset = std::max<int64_t>(offset, llvm::alignTo(end, alignment));
    buffer.setOffset(offset);
    if (!highest || getEnd(buffer) > getEnd(highest))
      highest = buffer;
  }
  return highest;
}

LogicalResult tile::allocateSharedMemory(LaunchOp launch,
                                         const TargetInfo &target) {
  launch.walk([&](Operation *op) {
    if (auto reduce = dyn_cast<ReduceOp>(op))
      stageReduction(reduce, target);
    else if (auto convert = dyn_cast<ConvertLayoutOp>(op))
      stageConversion(convert, target);
  });

  for (bool avoidsBarriers : {true, false}) {
    SharedAllocOp highest = placeBuffers(findLifetimes(launch, avoidsBarriers),
                                         target.maxAccessBytes);
    int64_t bytes = highest ? highest.getOffset() + getSharedBytes(highest) : 0;
    if (bytes <= target.maxSharedBytes)
      break;
    if (!avoidsBarriers)
      return emitError(highest.getLoc())
             << "moving this tile between threads needs " << bytes
             << " bytes of shared memory, but " << target.chip << " has "
             << target.maxSharedBytes << "; use smaller tiles";
  }
  return success();
}
