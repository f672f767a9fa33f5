//===- ReuseBuffers.cpp - Fewer allocations -------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Conversion/GPUForm.h"
#include "Dialect/Tile/Transforms/IndexBuilder.h"
#include "Dialect/Tile/Transforms/Transforms.h"
#include "Dialect/Tile/Transforms/Utils.h"

#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/IR/IRMapping.h"

using namespace mlir;
using namespace mlir::tile;
using memref::AllocOp;
using memref::DeallocOp;

// Upstream's buffer-loop-hoisting must run before there are deallocs, and makes
// an allocation even for a loop that never runs; nothing there reuses a buffer.

/// Bounds the search for an expression that can be computed before a loop.
static constexpr unsigned kMaxDepth = 64;

/// The only `dealloc` of `alloc`, if that is in the same block.
static DeallocOp getDealloc(AllocOp alloc) {
  auto deallocs =
      llvm::filter_to_vector(alloc->getUsers(), llvm::IsaPred<DeallocOp>);
  if (deallocs.size() != 1 || deallocs.front()->getBlock() != alloc->getBlock())
    return nullptr;
  return cast<DeallocOp>(deallocs.front());
}

/// Frees `alloc` after its last use, if views are its only aliases.
static void freeEarly(AllocOp alloc) {
  DeallocOp dealloc = getDealloc(alloc);
  Operation *last = alloc;
  SmallVector<Value> aliases = {alloc};
  while (!aliases.empty()) {
    for (Operation *user : aliases.pop_back_val().getUsers()) {
      if (user == dealloc)
        continue;
      // The only calls are those by which a target hides a buffer's identity.
      if (isa<func::CallOp, ViewOp>(user))
        llvm::copy_if(
            user->getResults(), std::back_inserter(aliases),
            [](Value alias) { return isa<MemRefType>(alias.getType()); });
      else if (isa<arith::SelectOp, DeallocOp>(user) ||
               isa<scf::SCFDialect>(user->getDialect()))
        return;
      Operation *outer = alloc->getBlock()->findAncestorOpInBlock(*user);
      if (last->isBeforeInBlock(outer))
        last = outer;
    }
  }
  if (dealloc)
    dealloc.erase();
  OpBuilder builder(last->getNextNode());
  DeallocOp::create(builder, alloc.getLoc(), alloc);
}

/// Replaces `alloc` by a view of the start of `buffer`.
static void placeIn(AllocOp alloc, Value buffer) {
  OpBuilder builder(alloc);
  IndexBuilder build(builder, alloc.getLoc());
  SmallVector<Value> sizes, strides;
  Value stride = build.get(1);
  for (unsigned dim :
       llvm::reverse(llvm::seq<unsigned>(alloc.getType().getRank()))) {
    sizes.insert(sizes.begin(), build.getSize(alloc, dim));
    strides.insert(strides.begin(), stride);
    stride = build.mul(stride, sizes.front());
  }
  alloc.getResult().replaceUsesWithIf(buffer, [](OpOperand &use) {
    return isa<DeallocOp, ViewOp>(use.getOwner());
  });
  alloc.getResult().replaceAllUsesWith(
      ViewOp::create(builder, build.loc, alloc.getType(), buffer, build.get(0),
                     sizes, strides, /*valid=*/nullptr));
  alloc.erase();
}

//===----------------------------------------------------------------------===//
// Reuse within a block
//===----------------------------------------------------------------------===//

/// A larger one fails its assertion, and its elements may be past counting.
static bool hasSmallStaticShape(MemRefType type) {
  uint64_t count = 1;
  for (int64_t size : type.getShape())
    count = llvm::SaturatingMultiply<uint64_t>(count, size);
  return type.hasStaticShape() && count <= kMaxMemRefSize;
}

static bool fitsIn(Bounds &bounds, AllocOp alloc, AllocOp buffer) {
  MemRefType type = alloc.getType(), room = buffer.getType();
  if (type.getElementType() != room.getElementType() ||
      type.getMemorySpace() != room.getMemorySpace())
    return false;
  if (hasSmallStaticShape(type) && hasSmallStaticShape(room))
    return type.getNumElements() <= room.getNumElements();
  return type.getRank() == room.getRank() &&
         llvm::all_of(llvm::seq<unsigned>(type.getRank()), [&](unsigned dim) {
           Quantity size = Quantity::getSize(alloc, dim),
                    limit = Quantity::getSize(buffer, dim);
           return size == limit || bounds.compare(arith::CmpIPredicate::sle,
                                                  size, limit) == true;
         });
}

static bool allocates(Operation *op) {
  return op->walk([](AllocOp) { return WalkResult::interrupt(); })
      .wasInterrupted();
}

namespace {
/// An allocation, and the `dealloc` of the buffer that it can take over.
struct Reuse {
  AllocOp alloc;
  DeallocOp freed;
};
} // namespace

static void planReuse(Block &block, BoundsAnalysis &analysis,
                      SmallVectorImpl<Reuse> &plan) {
  SmallVector<DeallocOp> freed;
  // The allocation that will hold each one that has been planned away.
  DenseMap<Operation *, AllocOp> holders;
  auto getHolder = [&](DeallocOp dealloc) {
    auto alloc = dealloc.getMemref().getDefiningOp<AllocOp>();
    return holders.lookup_or(alloc, alloc);
  };
  for (Operation &op : block) {
    if (auto dealloc = dyn_cast<DeallocOp>(op); dealloc && getHolder(dealloc)) {
      freed.push_back(dealloc);
    } else if (auto alloc = dyn_cast<AllocOp>(op)) {
      auto *found = llvm::find_if(freed, [&](DeallocOp candidate) {
        return fitsIn(analysis.at(alloc), alloc, getHolder(candidate));
      });
      if (found != freed.end()) {
        AllocOp holder = getHolder(*found);
        holders[alloc] = holder;
        plan.push_back({alloc, *found});
        freed.erase(found);
        continue;
      }
    }
    // No buffer waits for reuse while more memory is taken.
    if (allocates(&op))
      freed.clear();
  }
}

//===----------------------------------------------------------------------===//
// Hoisting out of loops
//===----------------------------------------------------------------------===//

namespace {

/// Computes, before a loop, values that are defined in it. No host arithmetic
/// traps, and what turns out to be of no use is dead code.
class Preheader {
public:
  explicit Preheader(Operation *loop)
      : loop(loop), builder(loop), build(builder, loop->getLoc()) {}

  /// The elements that `alloc` takes on each trip, or zero if no trip gets that
  /// far. Returns null if this varies.
  Value getElementCount(AllocOp alloc);

private:
  Value compute(Value value, IRMapping &known, unsigned depth = 0);
  Value getFirstTripCondition(Block *body);
  Value getCondition(Operation *op);

  Operation *loop;
  OpBuilder builder;
  IndexBuilder build;
  IRMapping invariants;
};

} // namespace

Value Preheader::compute(Value value, IRMapping &known, unsigned depth) {
  if (isDefinedOutside(value, loop))
    return value;
  if (known.contains(value))
    return known.lookupOrNull(value);
  Operation *op = value.getDefiningOp();
  if (op && depth < kMaxDepth && op->getNumRegions() == 0 &&
      isMemoryEffectFree(op) &&
      llvm::all_of(
          op->getOperands(),
          [&](Value operand) {
            return compute(operand, known, depth + 1) != nullptr;
          }))
    builder.clone(*op, known);
  else
    known.map(value, Value());
  return known.lookupOrNull(value);
}

Value Preheader::getFirstTripCondition(Block *body) {
  if (auto counted = dyn_cast<scf::ForOp>(loop)) {
    auto less = counted.getUnsignedCmp() ? arith::CmpIPredicate::ult
                                         : arith::CmpIPredicate::slt;
    Value zero =
        createIntConstant(builder, build.loc, counted.getStep().getType(), 0);
    Value advances = build.compare(less, zero, counted.getStep());
    return build.both(advances, build.compare(less, counted.getLowerBound(),
                                              counted.getUpperBound()));
  }
  auto open = cast<scf::WhileOp>(loop);
  if (body == open.getBeforeBody())
    return build.getTrue();
  IRMapping firstTrip;
  firstTrip.map(open.getBeforeArguments(), open.getInits());
  return compute(open.getConditionOp().getCondition(), firstTrip);
}

/// Whether the first trip reaches `op`, or null if that is unknown. An
/// assertion that varies is taken to hold.
Value Preheader::getCondition(Operation *op) {
  Value reached = build.getTrue();
  for (;; op = op->getParentOp()) {
    for (Operation &earlier :
         llvm::make_range(op->getBlock()->begin(), op->getIterator()))
      if (auto assertion = dyn_cast<cf::AssertOp>(earlier))
        if (Value holds = compute(assertion.getArg(), invariants))
          reached = build.both(reached, holds);
    if (op->getParentOp() == loop)
      break;
    auto branch = dyn_cast<scf::IfOp>(op->getParentOp());
    Value taken = branch ? compute(branch.getCondition(), invariants) : nullptr;
    if (!taken)
      return nullptr;
    reached = build.both(reached, op->getBlock() == branch.thenBlock()
                                      ? taken
                                      : build.negate(taken));
  }
  Value runs = getFirstTripCondition(op->getBlock());
  return runs ? build.both(reached, runs) : nullptr;
}

Value Preheader::getElementCount(AllocOp alloc) {
  Value count = build.get(1);
  for (int64_t size : alloc.getType().getShape())
    if (ShapedType::isStatic(size))
      count = build.mul(count, size);
  for (Value size : alloc.getDynamicSizes()) {
    Value invariant = compute(size, invariants);
    if (!invariant)
      return nullptr;
    count = build.mul(count, invariant);
  }
  Value reached = getCondition(alloc);
  return reached ? build.select(reached, count, 0) : nullptr;
}

static void hoistOutOf(Operation *loop) {
  SmallVector<AllocOp> allocs;
  loop->walk([&](AllocOp alloc) { allocs.push_back(alloc); });
  Preheader preheader(loop);
  for (AllocOp alloc : allocs) {
    DeallocOp dealloc = getDealloc(alloc);
    Value count = dealloc ? preheader.getElementCount(alloc) : nullptr;
    if (!count)
      continue;
    OpBuilder builder(loop);
    auto type = MemRefType::get(
        {ShapedType::kDynamic}, alloc.getType().getElementType(),
        MemRefLayoutAttrInterface(), alloc.getType().getMemorySpace());
    placeIn(alloc, AllocOp::create(builder, alloc.getLoc(), type, count));
    dealloc->moveAfter(loop);
  }
}

//===----------------------------------------------------------------------===//
// The whole entry
//===----------------------------------------------------------------------===//

/// Works outwards, so that what leaves a loop can share a buffer with its new
/// neighbours, and then leave the next loop.
static void reuseWithin(Operation *op) {
  if (!allocates(op))
    return;
  for (Region &region : op->getRegions()) {
    for (Block &block : region) {
      for (Operation *inner : llvm::to_vector(llvm::make_pointer_range(block)))
        if (inner->getNumRegions() > 0)
          reuseWithin(inner);
      for (AllocOp alloc : llvm::to_vector(block.getOps<AllocOp>()))
        freeEarly(alloc);
      SmallVector<Reuse> plan;
      BoundsAnalysis analysis;
      planReuse(block, analysis, plan);
      for (auto [alloc, freed] : plan) {
        placeIn(alloc, freed.getMemref());
        freed.erase();
      }
    }
  }
  if (isa<scf::ForOp, scf::WhileOp>(op))
    hoistOutOf(op);
}

bool tile::reuseBuffers(func::FuncOp entry) {
  reuseWithin(entry);
  return allocates(entry);
}
