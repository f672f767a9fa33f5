//===- Hazards.cpp - Which accesses of one program interfere --------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Analysis/Hazards.h"

#include "Analysis/Accesses.h"
#include "Dialect/Tile/IR/TileLayout.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using namespace mlir::tile;

static MmaOp getAwaitedProduct(MmaWaitOp wait) {
  auto sums = dyn_cast<OpResult>(wait.getSums());
  auto loop = wait.getSums().getDefiningOp<scf::ForOp>();
  return loop ? loop.getYieldedValues()[sums.getResultNumber()]
                    .getDefiningOp<MmaOp>()
              : nullptr;
}

/// A ring orders the copies that it completes, so those have none.
static SmallVector<SharedAllocOp, 2> getSharedBuffers(Operation *op) {
  // A loop's last product reads until its wait, past any barrier in the loop.
  if (auto wait = dyn_cast<MmaWaitOp>(op))
    if (MmaOp product = getAwaitedProduct(wait))
      op = product;
  SmallVector<SharedAllocOp, 2> buffers;
  auto copy = dyn_cast<CopyOp>(op);
  if (isa<MmaOp, PanelStoreOp, SharedLoadOp, SharedRemapOp, SharedStoreOp,
          SharedStorePartOp>(op) ||
      (copy && !copy.getRing()))
    for (Value operand : op->getOperands())
      if (auto buffer = operand.getDefiningOp<SharedAllocOp>())
        buffers.push_back(buffer);
  return buffers;
}

bool tile::isAccess(Operation *op) {
  return getAccessedMemRef(op) || !getSharedBuffers(op).empty();
}

bool tile::isWrite(Operation *op) {
  return hasEffect<MemoryEffects::Write>(op);
}

bool tile::acquires(MemoryOrder order) {
  return order == MemoryOrder::Acquire || order == MemoryOrder::AcqRel;
}

bool tile::releases(MemoryOrder order) {
  return order == MemoryOrder::Release || order == MemoryOrder::AcqRel;
}

MemoryOrder tile::getOrdering(Operation *op) {
  return TypeSwitch<Operation *, MemoryOrder>(op)
      .Case<AtomicOp, AtomicCASOp>(
          [](auto atomic) { return atomic.getOrdering(); })
      .Default(MemoryOrder::Relaxed);
}

/// Whether the order of two global accesses, of which one writes and one is
/// indexed, can show. Atomics of one kind commute, unless their results are
/// used.
static bool conflictByIndex(Bounds &bounds, Operation *first,
                            Operation *second) {
  auto lhs = dyn_cast<AtomicOp>(first), rhs = dyn_cast<AtomicOp>(second);
  if (lhs && rhs && lhs.use_empty() && rhs.use_empty() &&
      lhs.getKind() == rhs.getKind() && lhs.getKind() != AtomicKind::Exchange &&
      getElementTypeOrSelf(lhs.getType()) ==
          getElementTypeOrSelf(rhs.getType()))
    return false;
  return bounds.getOverlap(getRoot(getAccessedMemRef(first)),
                           getRoot(getAccessedMemRef(second))) != Overlap::None;
}

int64_t tile::getSharedBytes(SharedAllocOp alloc) {
  MemRefType type = alloc.getType();
  uint64_t span = 1;
  for (auto [size, stride] :
       llvm::zip_equal(type.getShape(), type.getStridesAndOffset().first))
    span += (size - 1) * stride;
  // A swizzle permutes aligned blocks that hold its mask.
  if (std::optional<ArrayRef<int64_t>> swizzle = alloc.getSwizzle())
    span = llvm::alignTo(span, llvm::NextPowerOf2(swizzle->front()));
  return span * getElementBytes(type);
}

static bool overlap(SharedAllocOp lhs, SharedAllocOp rhs) {
  return lhs.getOffset() < rhs.getOffset() + getSharedBytes(rhs) &&
         rhs.getOffset() < lhs.getOffset() + getSharedBytes(lhs);
}

/// Whether the runs of two accesses of one root always fall between each other,
/// as those of two halves of its rows do.
static bool interleave(Bounds &bounds, BlockAccessOpInterface first,
                       BlockAccessOpInterface second) {
  auto describe = [&](BlockAccessOpInterface access) {
    std::optional<int64_t> axis = getContiguousAxis(bounds, access);
    return std::pair(getRunStart(bounds, access, axis),
                     axis ? getShape(access.getValue().getType())[*axis] : 1);
  };
  auto [firstStart, firstLength] = describe(first);
  auto [secondStart, secondLength] = describe(second);
  Congruence gap = secondStart - firstStart;
  return gap.getModulus() > 0 && gap.getResidue() >= firstLength &&
         gap.getModulus() - gap.getResidue() >= secondLength;
}

/// `SameOrNone` means that the accesses meet only at equal indices.
static Overlap getOverlap(Bounds &bounds, BlockAccessOpInterface first,
                          BlockAccessOpInterface second, Operation *loop) {
  Value lhs = first.getMemref(), rhs = second.getMemref();
  Overlap overlap = bounds.getOverlap(getRoot(lhs), getRoot(rhs));
  if (overlap != Overlap::SameOrNone)
    return overlap;
  if (lhs != rhs && getRoot(lhs) == getRoot(rhs) &&
      interleave(bounds, first, second))
    return Overlap::None;
  // A view that is made in the loop may differ from one trip to the next.
  bool sharesIndices = lhs == rhs ? !loop || isDefinedOutside(lhs, loop)
                                  : lhs == getRoot(lhs) && rhs == getRoot(rhs);
  return sharesIndices && hasDistinctElements(bounds, lhs) ? overlap
                                                           : Overlap::Any;
}

static bool areApart(Bounds &bounds, BlockAccessOpInterface first,
                     BlockAccessOpInterface second) {
  for (auto [lhs, lhsExtent, rhs, rhsExtent] :
       llvm::zip_equal(first.getIndices(), first.getExtents(),
                       second.getIndices(), second.getExtents())) {
    LinearExpr gap = bounds.linearize(rhs) - bounds.linearize(lhs);
    if (bounds.isNonNegative(gap - lhsExtent) ||
        bounds.isNonNegative(gap * -1 - rhsExtent))
      return true;
  }
  return false;
}

/// Whether, in some dimension, both start at one index that each trip moves
/// past all that they cover.
static bool moveApart(Bounds &bounds, BlockAccessOpInterface first,
                      BlockAccessOpInterface second, Operation *anyLoop) {
  auto loop = dyn_cast<scf::ForOp>(anyLoop);
  // As a signed number, an unsigned counter may jump back.
  if (!loop || (loop.getUnsignedCmp() &&
                !bounds.getFacts(loop.getUpperBound()).isNonNegative()))
    return false;
  Quantity counter = loop.getInductionVar();
  int64_t step = bounds.getFacts(loop.getStep()).getMin();
  for (auto [lhs, lhsExtent, rhs, rhsExtent] :
       llvm::zip_equal(first.getIndices(), first.getExtents(),
                       second.getIndices(), second.getExtents())) {
    LinearExpr index = bounds.linearize(lhs);
    auto isPredictable = [&](const LinearExpr::Term &term) {
      return term.quantity == counter ||
             isDefinedOutside(term.quantity.getValue(), loop);
    };
    if (lhs == rhs && llvm::all_of(index.getTerms(), isPredictable) &&
        abs(index.getCoefficient(counter)) * step >=
            std::max(lhsExtent, rhsExtent))
      return true;
  }
  return false;
}

bool tile::areOnOneLattice(Bounds &bounds, BlockAccessOpInterface first,
                           BlockAccessOpInterface second, Operation *loop) {
  SmallVector<int64_t> extents = first.getExtents();
  if (extents != second.getExtents())
    return false;
  for (auto [lhs, rhs, extent] :
       llvm::zip_equal(first.getIndices(), second.getIndices(), extents)) {
    LinearExpr index = bounds.linearize(lhs);
    if (!bounds.isMultipleOf(index - bounds.linearize(rhs), extent))
      return false;
    for (const auto &[quantity, coefficient] : index.getTerms())
      if (loop && !isDefinedOutside(quantity.getValue(), loop) &&
          coefficient * bounds.getFacts(quantity).getCongruence().getModulus() %
                  extent !=
              0)
        return false;
  }
  return true;
}

bool tile::needsBarrier(Bounds &bounds, Operation *firstOp, Operation *secondOp,
                        Operation *loop) {
  if (!isWrite(firstOp) && !isWrite(secondOp))
    return false;
  SmallVector<SharedAllocOp, 2> firstBuffers = getSharedBuffers(firstOp),
                                secondBuffers = getSharedBuffers(secondOp);
  // A loop that copies ahead has the barriers for the slots of its buffers.
  bool isCopy = isa<CopyOp>(firstOp) || isa<CopyOp>(secondOp);
  for (SharedAllocOp lhs : firstBuffers)
    for (SharedAllocOp rhs : secondBuffers)
      if (overlap(lhs, rhs) && (lhs != rhs || !isCopy))
        return true;
  if (!firstBuffers.empty() || !secondBuffers.empty())
    return false;

  if (acquires(getOrdering(firstOp)) || releases(getOrdering(secondOp)))
    return true;
  auto first = dyn_cast<BlockAccessOpInterface>(firstOp),
       second = dyn_cast<BlockAccessOpInterface>(secondOp);
  if (!first || !second)
    return conflictByIndex(bounds, firstOp, secondOp);
  Type firstType = first.getValue().getType(),
       secondType = second.getValue().getType();
  // Of the threads that hold an element, all read it but only the first writes.
  bool bothWrite = isWrite(first) && isWrite(second);
  if (bothWrite && !isTileType(firstType) && !isTileType(secondType))
    return false;

  Overlap overlap = getOverlap(bounds, first, second, loop);
  if (overlap != Overlap::SameOrNone)
    return overlap == Overlap::Any;
  std::optional<Layout> layout = getLayout(firstType);
  if (layout && firstType == secondType &&
      (bothWrite || !layout->isReplicated()) &&
      areOnOneLattice(bounds, first, second, loop))
    return false;
  return loop ? !moveApart(bounds, first, second, loop)
              : !areApart(bounds, first, second);
}

bool tile::hasIndependentTrips(Bounds &bounds, scf::ForOp loop) {
  SmallVector<Operation *> accesses;
  WalkResult walk = loop.walk([&](Operation *op) {
    if (getAccessedMemRef(op))
      accesses.push_back(op);
    return WalkResult(failure(!getSharedBuffers(op).empty() ||
                              getOrdering(op) != MemoryOrder::Relaxed));
  });
  if (walk.wasInterrupted())
    return false;

  auto meet = [&](Operation *writeOp, Operation *otherOp) {
    auto write = dyn_cast<BlockAccessOpInterface>(writeOp),
         other = dyn_cast<BlockAccessOpInterface>(otherOp);
    if (!write || !other)
      return conflictByIndex(bounds, writeOp, otherOp);
    Overlap overlap = getOverlap(bounds, write, other, loop);
    return overlap == Overlap::Any || (overlap == Overlap::SameOrNone &&
                                       !moveApart(bounds, write, other, loop));
  };
  return llvm::none_of(llvm::make_filter_range(accesses, isWrite),
                       [&](Operation *write) {
                         return llvm::any_of(accesses, [&](Operation *other) {
                           return meet(write, other);
                         });
                       });
}
