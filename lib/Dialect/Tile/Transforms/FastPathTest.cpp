//===- FastPathTest.cpp - What the fast version assumes -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Dialect/Tile/Transforms/FastPathTest.h"

#include "Analysis/Accesses.h"
#include "Analysis/Hazards.h"
#include "Analysis/IndexSteps.h"
#include "Dialect/Tile/Transforms/MatrixDots.h"
#include "Dialect/Tile/Transforms/Streams.h"
#include "Dialect/Tile/Transforms/Transforms.h"

#include <numeric>

using namespace mlir;
using namespace mlir::tile;

/// Leaves room to add two sizes in 32 bits.
static constexpr int64_t kMaxNarrowSize = (int64_t{1} << 30) - 1;
/// Each pair of buffers needs a test, so more than this may overlap as they
/// like.
static constexpr size_t kMaxDisjointBuffers = 64;

FastPathTest::FastPathTest(LaunchOp launch, const TargetInfo &target,
                           int64_t threads)
    : launch(launch), target(target), threads(threads),
      bounds(analysis.at(launch)) {
  launch.walk([&](BlockAccessOpInterface access) {
    accessesByRoot[getRoot(access.getMemref())].push_back(access);
    std::optional<int64_t> runAxis = requireContiguousAxis(access);
    if (runAxis)
      requireWideAccess(access, *runAxis);

    // Offsets within a tile then fit in 32 bits. Where the tile starts is the
    // same for all threads, so that can stay 64-bit at little cost, and no
    // buffer is too large for the fast version.
    ArrayRef<int64_t> shape = getShape(access.getValue().getType());
    for (auto [axis, stride] : llvm::enumerate(getAxisStrides(access)))
      if (shape[axis] > 1 && static_cast<int64_t>(axis) != runAxis &&
          !bounds.getConstant(stride))
        requireAtMost(stride, INT32_MAX / (shape.size() *
                                           llvm::PowerOf2Ceil(shape[axis])));
    // Products check their bounds on every trip, with no path for full tiles.
    if (target.hasSlowWideIntegers || launch->hasAttr(kOnePathAttrName))
      for (unsigned dim : llvm::seq<unsigned>(access.getIndices().size()))
        requireAtMost(Quantity::getSize(access.getMemref(), dim),
                      kMaxNarrowSize);
  });
  launch.walk([&](IndexedAccessOpInterface access) {
    accessesByRoot[getRoot(access.getMemref())].push_back(access);
    if (isa<GatherOp, ScatterOp>(access))
      requireWideAccess(access);
  });
  launch.walk([&](DotOp dot) { requireCopies(dot); });
  requireNoOverlap();

  // The other axes of the grid are short enough for real launches to pass them.
  Value extent = launch.getGrid().front();
  int64_t maxExtent = target.getMaxGrid(0, threads);
  if (bounds.getFacts(extent).getMax() > maxExtent)
    requireAtMost(extent, maxExtent);
}

void FastPathTest::requireAtMost(Quantity quantity, int64_t limit) {
  IntegerFacts facts = bounds.getFacts(quantity);
  if (!isOnHost(quantity) || facts.getMin() > limit || facts.getMax() <= 0 ||
      (facts.isNonNegative() && facts.getMax() <= limit))
    return;
  int64_t &known = limits.try_emplace(quantity, limit).first->second;
  known = std::min(known, limit);
}

/// Of dynamic strides, the last of a buffer is nearly always 1.
bool FastPathTest::requireUnitStride(Value memref, Quantity stride) {
  Value root = getRoot(memref);
  int64_t rank = cast<MemRefType>(root.getType()).getRank();
  if (rank == 0 || stride != Quantity::getStride(root, rank - 1) ||
      bounds.getConstant(stride))
    return false;
  unitStrides.insert(stride);
  return true;
}

std::optional<int64_t>
FastPathTest::requireContiguousAxis(BlockAccessOpInterface access) {
  if (std::optional<int64_t> axis = getContiguousAxis(bounds, access))
    return axis;
  for (auto [axis, size, stride] : llvm::enumerate(
           getShape(access.getValue().getType()), getAxisStrides(access)))
    if (size > 1 && requireUnitStride(access.getMemref(), stride))
      return axis;
  return std::nullopt;
}

/// Finds what must hold on the host for `quantity` to be a multiple of
/// `factor`, or fails.
bool FastPathTest::findMultiples(Quantity quantity, int64_t factor,
                                 Multiples &needed, unsigned depth) {
  Congruence known = bounds.getFacts(quantity).getCongruence();
  if (known.isMultipleOf(factor))
    return true;
  if (!known.mayBeMultipleOf(factor) || unitStrides.contains(quantity) ||
      depth > 6)
    return false;
  if (isOnHost(quantity)) {
    needed[quantity] = std::max(needed.lookup(quantity), factor);
    return true;
  }

  auto find = [&](Value value, int64_t part) {
    return findMultiples(value, part, needed, depth + 1);
  };
  Value value = quantity.getValue();
  if (scf::ForOp loop = scf::getForInductionVarOwner(value))
    return find(loop.getLowerBound(), factor) && find(loop.getStep(), factor);
  Operation *op = value.getDefiningOp();
  if (isa_and_present<arith::AddIOp, arith::SubIOp, arith::IndexCastOp>(op))
    return llvm::all_of(op->getOperands(),
                        [&](Value operand) { return find(operand, factor); });
  if (!isa_and_present<arith::MulIOp>(op))
    return false;
  auto findInFactor = [&](Value one, Value other) {
    Multiples tried = needed;
    int64_t given = bounds.getFacts(other).getCongruence().getAlignment(factor);
    if (!findMultiples(one, factor / given, tried, depth + 1))
      return false;
    needed = std::move(tried);
    return true;
  };
  return findInFactor(op->getOperand(1), op->getOperand(0)) ||
         findInFactor(op->getOperand(0), op->getOperand(1));
}

bool FastPathTest::findAlignment(BlockAccessOpInterface access, unsigned runDim,
                                 int64_t width, Multiples &needed) {
  Value memref = access.getMemref();
  if (auto view = memref.getDefiningOp<ViewOp>();
      view && !findMultiples(view.getOffset(), width, needed))
    return false;
  for (auto [dim, index, extent] :
       llvm::enumerate(access.getIndices(), access.getExtents())) {
    int64_t given =
        extent > 1 ? 1
                   : bounds.getFacts(index).getCongruence().getAlignment(width);
    if (dim == runDim ? !findMultiples(index, width, needed)
                      : !findMultiples(Quantity::getStride(memref, dim),
                                       width / given, needed))
      return false;
  }
  return true;
}

/// A tile that is repeated along the rows of a larger one is best read in the
/// runs that that one has.
static int64_t countElementsServed(Value tile, int64_t axis,
                                   unsigned depth = 0) {
  int64_t count = llvm::product_of(getShape(tile.getType()));
  for (Operation *user : tile.getUsers()) {
    auto broadcast = dyn_cast<BroadcastOp>(user);
    if (broadcast &&
        broadcast.getDims()[axis] + 1 == broadcast.getType().getRank())
      count = std::max(count, broadcast.getType().getNumElements());
    else if (isa<CastOpInterface>(user) && depth < 2)
      count = std::max(
          count, countElementsServed(user->getResult(0), axis, depth + 1));
  }
  return count;
}

int64_t FastPathTest::getWantedWidth(Value tile, int64_t axis) {
  int64_t perThread =
      llvm::divideCeil(countElementsServed(tile, axis), threads);
  return std::min<int64_t>(getWidthLimit(tile.getType(), axis, target),
                           llvm::PowerOf2Ceil(perThread));
}

void FastPathTest::requireAlignment(Value memref, int64_t width) {
  Value root = getRoot(memref);
  int64_t bytes = width * getElementBytes(root.getType());
  if (bounds.getAlignment(root) < bytes)
    alignments[root] = std::max(alignments.lookup(root), bytes);
}

void FastPathTest::requireWideAccess(BlockAccessOpInterface access,
                                     int64_t axis) {
  for (int64_t width = getWantedWidth(access.getValue(), axis); width > 1;
       width /= 2) {
    Multiples needed = multiples;
    if (!findAlignment(access, getMemRefDim(access, axis), width, needed))
      continue;
    multiples = std::move(needed);
    return requireAlignment(access.getMemref(), width);
  }
}

/// The kernel tests the position of each run itself.
void FastPathTest::requireWideAccess(IndexedAccessOpInterface access) {
  Type tile = access.getValue().getType();
  for (int64_t axis : llvm::seq(std::ssize(getShape(tile)))) {
    std::optional<CountingIndex> index =
        findCountingIndex(bounds, access, axis);
    if (!index)
      continue;
    Quantity stride = Quantity::getStride(access.getMemref(), index->dim);
    if (bounds.getConstant(stride) == 1 ||
        requireUnitStride(access.getMemref(), stride))
      requireAlignment(access.getMemref(),
                       getWantedWidth(access.getValue(), axis));
  }
}

void FastPathTest::requireCopies(DotOp dot) {
  std::optional<MatrixPlan> plan = planDot(dot, threads, target);
  for (Factor factor : {Factor::Lhs, Factor::Rhs}) {
    auto load = findFactorSource(dot, factor).tile.getDefiningOp<LoadOp>();
    if (!plan || !load)
      continue;
    copiedRoots.insert(getRoot(load.getMemref()));
    if (target.hasTensorCopies &&
        plan->instruction.access == FactorAccess::Direct)
      requireDescriptor(load);
  }
}

/// The tensor unit takes neither an empty memref nor a huge one.
void FastPathTest::requireDescriptor(LoadOp load) {
  Value memref = load.getMemref();
  Value root = getRoot(memref);
  if (!isDefinedOutside(memref, launch) ||
      (!alignments.contains(root) &&
       bounds.getAlignment(root) < target.maxAccessBytes))
    return;
  auto requireWithin = [&](Quantity quantity, int64_t limit) {
    requireAtMost(quantity, limit);
    IntegerFacts facts = bounds.getFacts(quantity);
    if (facts.getMin() <= 0 && facts.getMax() > 0 &&
        !unitStrides.contains(quantity))
      positives.insert(quantity);
  };
  for (unsigned dim : llvm::seq<unsigned>(load.getIndices().size())) {
    requireWithin(Quantity::getSize(memref, dim), kMaxTensorSize);
    requireWithin(Quantity::getStride(memref, dim),
                  kMaxTensorStride / getElementBytes(memref.getType()));
  }
}

void FastPathTest::requireNoOverlap() {
  if (accessesByRoot.size() > kMaxDisjointBuffers)
    return;
  // An update in place may take the fast version if it needs no more barriers
  // than separate buffers do, and keeps no load from running early.
  auto suitsUpdateInPlace = [&](Value lhs, Value rhs) {
    auto model = dyn_cast<BlockAccessOpInterface>(accessesByRoot[lhs].front());
    auto isAlike = [&](Operation *op) {
      auto access = dyn_cast<BlockAccessOpInterface>(op);
      if (!access || !model)
        return false;
      Value memref = access.getMemref();
      return memref == getRoot(memref) && hasDistinctElements(bounds, memref) &&
             access.getValue().getType() == model.getValue().getType() &&
             areOnOneLattice(bounds, model, access, launch);
    };
    return !copiedRoots.contains(lhs) && !copiedRoots.contains(rhs) &&
           llvm::all_of(accessesByRoot[lhs], isAlike) &&
           llvm::all_of(accessesByRoot[rhs], isAlike);
  };
  auto isWritten = [&](Value root) {
    return llvm::any_of(accessesByRoot[root], isWrite);
  };
  SmallVector<Value> roots(accessesByRoot.keys());
  for (auto [position, lhs] : llvm::enumerate(roots))
    for (Value rhs : ArrayRef(roots).drop_front(position + 1))
      if ((isWritten(lhs) || isWritten(rhs)) &&
          bounds.getOverlap(lhs, rhs) == Overlap::Any)
        overlaps.emplace_back(lhs, rhs,
                              suitsUpdateInPlace(lhs, rhs) ? Overlap::SameOrNone
                                                           : Overlap::None);
}

Value FastPathTest::build(const IndexBuilder &build) {
  OpBuilder &builder = build.builder;
  SmallVector<Value> tests;
  auto get = [&](Quantity quantity) {
    return quantity.materialize(builder, build.loc);
  };
  for (Quantity stride : unitStrides)
    tests.push_back(build.eq(get(stride), 1));
  for (auto [quantity, factor] : multiples)
    tests.push_back(
        build.eq(build.remU(build.toIndex(get(quantity)), factor), 0));
  for (auto [quantity, limit] : limits)
    tests.push_back(quantity == launch.getGrid().front()
                        ? build.le(get(quantity), limit)
                        : build.isUpTo(get(quantity), limit));
  for (Quantity quantity : positives)
    tests.push_back(build.lt(0, get(quantity)));
  for (auto [root, bytes] : alignments)
    tests.push_back(AlignedOp::create(builder, build.loc, builder.getI1Type(),
                                      root, bytes));
  for (auto [lhs, rhs, overlap] : overlaps)
    tests.push_back(DisjointOp::create(builder, build.loc, builder.getI1Type(),
                                       lhs, rhs,
                                       overlap == Overlap::SameOrNone));
  if (tests.empty())
    return nullptr;
  return std::accumulate(
      tests.begin() + 1, tests.end(), tests.front(),
      [&](Value all, Value test) { return build.both(all, test); });
}
