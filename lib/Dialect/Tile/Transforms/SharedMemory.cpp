//===- SharedMemory.cpp - Staging and allocation --------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Analysis/Hazards.h"
#include "Dialect/Tile/Transforms/Staging.h"
#include "Dialect/Tile/Transforms/Transforms.h"

using namespace mlir;
using namespace mlir::tile;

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
  stageLaunch(launch, target);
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
