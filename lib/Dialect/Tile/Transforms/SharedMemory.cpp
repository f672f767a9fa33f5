//===- SharedMemory.cpp - Staging and allocation --------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Analysis/Hazards.h"
#include "Dialect/Tile/IR/TilePanels.h"
#include "Dialect/Tile/Transforms/MatrixDots.h"
#include "Dialect/Tile/Transforms/Roles.h"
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
    // The hardware's barriers in a ring are never given up.
    if (llvm::any_of(buffer->getUsers(), llvm::IsaPred<ProducerOp>)) {
      lifetime.last = numbers[launch];
    } else if (avoidsBarriers) {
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

static int64_t getEnd(SharedAllocOp buffer) {
  return buffer ? buffer.getOffset() + getSharedBytes(buffer) : 0;
}

int64_t tile::getSharedAlignment(SharedAllocOp buffer,
                                 const TargetInfo &target) {
  return isReadDirectly(buffer, target) ? kPanelAlignment
                                        : target.maxAccessBytes;
}

/// Puts each buffer at the lowest offset that is free while it lives, and
/// returns the one that ends highest.
static SharedAllocOp placeBuffers(ArrayRef<Lifetime> lifetimes,
                                  const TargetInfo &target) {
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
        offset = std::max<int64_t>(
            offset, llvm::alignTo(end, getSharedAlignment(buffer, target)));
    buffer.setOffset(offset);
    if (!highest || getEnd(buffer) > getEnd(highest))
      highest = buffer;
  }
  return highest;
}

int64_t tile::measureSharedMemory(LaunchOp launch, const TargetInfo &target,
                                  function_ref<bool(SharedAllocOp)> counts) {
  SmallVector<Lifetime> lifetimes =
      findLifetimes(launch, /*avoidsBarriers=*/false);
  llvm::erase_if(lifetimes,
                 [&](const Lifetime &each) { return !counts(each.buffer); });
  return llvm::alignTo(getEnd(placeBuffers(lifetimes, target)),
                       target.hasAsyncCopies ? kPanelAlignment
                                             : target.maxAccessBytes);
}

bool tile::followsAll(SharedAllocOp buffer, Operation *op) {
  Block *body = op->getParentOfType<LaunchOp>().getBody();
  return body->findAncestorOpInBlock(*op)->isBeforeInBlock(
      body->findAncestorOpInBlock(*buffer));
}

int64_t tile::getSharedShare(const TargetInfo &target, int64_t programs) {
  // Hardware may keep a little for each program but the first.
  constexpr int64_t kReservedBytes = 1024;
  return std::min(
      target.maxSharedBytes,
      (target.sharedBytesPerCore - (programs - 1) * kReservedBytes) / programs);
}

LogicalResult tile::allocateSharedMemory(LaunchOp launch,
                                         const TargetInfo &target) {
  auto place = [&](bool avoidsBarriers) {
    return placeBuffers(findLifetimes(launch, avoidsBarriers), target);
  };
  // Whether factors fit early is an estimate until all buffers have a place.
  OwningOpRef<LaunchOp> unstaged;
  if (!getMatrixDots(launch, target).empty())
    unstaged = launch.clone();
  stageLaunch(launch, target, Filling::Early);
  if (unstaged &&
      getEnd(place(/*avoidsBarriers=*/false)) > target.maxSharedBytes) {
    launch.getRegion().takeBody(unstaged->getRegion());
    stageLaunch(launch, target, Filling::Late);
  }

  // A barrier costs a matrix product less than sharing its core with no other.
  int64_t limit = target.maxSharedBytes;
  if (countSumRegisters(launch) > 0 &&
      getEnd(place(/*avoidsBarriers=*/false)) <= getSharedShare(target, 2))
    limit = getSharedShare(target, 2);
  if (getEnd(place(/*avoidsBarriers=*/true)) <= limit)
    return success();
  SharedAllocOp highest = place(/*avoidsBarriers=*/false);
  if (getEnd(highest) <= target.maxSharedBytes)
    return success();
  return emitError(highest.getLoc())
         << "moving this tile between threads needs " << getEnd(highest)
         << " bytes of shared memory, but " << target.chip << " has "
         << target.maxSharedBytes << "; use smaller tiles";
}
