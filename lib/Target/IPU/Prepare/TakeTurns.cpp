//===- TakeTurns.cpp - Stores that workers would race on ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Conversion/GPUForm.h"
#include "Dialect/Tile/Transforms/IndexBuilder.h"
#include "Runtime/IPU/Vertex.h"
#include "Target/IPU/Prepare/MemoryAccess.h"
#include "Target/IPU/Stages.h"

#include "mlir/IR/IRMapping.h"

using namespace mlir;
using namespace mlir::tile;
using namespace mlir::tile::ipu;

static bool isAtomic(Operation *op) {
  return isa<memref::AtomicRMWOp, memref::GenericAtomicRMWOp>(op);
}

/// Whether another worker may touch a word that `op` writes, between the same
/// two barriers.
static bool mayRace(Operation *op, gpu::GPUFuncOp kernel) {
  // Each worker has a status word of its own.
  if (auto update = dyn_cast<memref::AtomicRMWOp>(op))
    return !isStatusRecord(update.getMemref(), kernel);
  std::optional<MemoryAccess> access = MemoryAccess::get(op);
  if (!access)
    return isAtomic(op);
  return access->isStore && !access->isPrivate() &&
         (!access->coversWholeWords() || op->hasAttr(kUnorderedAttrName));
}

/// The values that may differ between workers.
static DenseSet<Value> findDivergentValues(gpu::GPUFuncOp kernel) {
  DenseSet<Value> divergent;
  auto usesDivergent = [&](Operation *op) {
    return llvm::any_of(op->getOperands(),
                        [&](Value value) { return divergent.contains(value); });
  };
  auto visit = [&](Operation *op) {
    if (!isa<gpu::ThreadIdOp, memref::AllocaOp>(op) && !isAtomic(op) &&
        !usesDivergent(op))
      return;
    Operation *owner =
        op->hasTrait<OpTrait::IsTerminator>() ? op->getParentOp() : op;
    divergent.insert_range(owner->getResults());
    auto loop = dyn_cast<scf::ForOp>(owner);
    if (loop && !divergent.contains(loop.getLowerBound()) &&
        !divergent.contains(loop.getStep()))
      return divergent.insert_range(loop.getRegionIterArgs());
    for (Region &region : owner->getRegions())
      if (!region.empty())
        divergent.insert_range(region.getArguments());
  };
  for (size_t known = SIZE_MAX; known != divergent.size();) {
    known = divergent.size();
    kernel.getBody().walk<WalkOrder::PreOrder>(visit);
  }
  return divergent;
}

namespace {

class TurnPlanner {
public:
  explicit TurnPlanner(gpu::GPUFuncOp kernel);

  /// All workers must reach `block` equally often.
  void plan(Block &block);

private:
  bool isWorthEntering(Operation *op);
  void serialize(Operation *first, Operation *last);

  /// The ops that may race, and those round them.
  DenseSet<Operation *> racing;
  DenseSet<Value> divergent;
};

} // namespace

TurnPlanner::TurnPlanner(gpu::GPUFuncOp kernel) {
  kernel.walk([&](Operation *op) {
    if (mayRace(op, kernel))
      for (; op != kernel; op = op->getParentOp())
        racing.insert(op);
  });
  if (!racing.empty())
    divergent = findDivergentValues(kernel);
}

/// Turns inside a loop cost phases in each trip, which pays only if the loop
/// also holds work that the workers can share.
bool TurnPlanner::isWorthEntering(Operation *op) {
  auto isUniform = [&](Value value) { return !divergent.contains(value); };
  if (auto branch = dyn_cast<scf::IfOp>(op))
    return isUniform(branch.getCondition()) && contains<scf::ForOp>(op);
  auto loop = dyn_cast<scf::ForOp>(op);
  return loop &&
         llvm::all_of(
             op->getOperands().take_front(loop.getNumControlOperands()),
             isUniform) &&
         llvm::any_of(getInnermostLoops(op), [&](scf::ForOp inner) {
           return !racing.contains(inner);
         });
}

/// Worker `w` lets `w + 1` phases pass before the ops, and the rest of seven
/// after them, so that it is alone in its own.
void TurnPlanner::serialize(Operation *first, Operation *last) {
  OpBuilder builder(first);
  IndexBuilder build(builder, first->getLoc());
  auto wait = [&](Value begin, Value end) {
    auto phases =
        scf::ForOp::create(builder, build.loc, begin, end, build.get(1));
    builder.setInsertionPointToStart(phases.getBody());
    gpu::BarrierOp::create(builder, build.loc);
  };
  Value worker = gpu::ThreadIdOp::create(builder, build.loc, gpu::Dimension::x,
                                         builder.getIndexAttr(kWorkers));
  wait(build.get(-1), worker);
  builder.setInsertionPointAfter(last);
  wait(worker, build.get(int64_t{kWorkers}));
}

void TurnPlanner::plan(Block &block) {
  Operation *first = nullptr, *last = nullptr;
  auto endRun = [&] {
    if (first)
      serialize(std::exchange(first, nullptr), last);
  };
  for (Operation &op : block) {
    bool races = racing.contains(&op);
    if (contains<gpu::BarrierOp>(&op) || (races && isWorthEntering(&op))) {
      endRun();
      for (Region &region : op.getRegions())
        if (races && !region.empty())
          plan(region.front());
    } else if (races) {
      first = first ? first : &op;
      last = &op;
    } else if (contains<scf::ForOp, scf::WhileOp>(&op)) {
      endRun();
    }
  }
  endRun();
}

static Value combine(OpBuilder &builder, memref::AtomicRMWOp op, Value old) {
  if (op.getKind() == arith::AtomicRMWKind::assign)
    return op.getValue();
  return arith::getReductionOp(op.getKind(), builder, op.getLoc(), old,
                               op.getValue());
}

static Value combine(OpBuilder &builder, memref::GenericAtomicRMWOp op,
                     Value old) {
  IRMapping mapping;
  mapping.map(op.getCurrentValue(), old);
  for (Operation &step : op.getBody()->without_terminator())
    builder.clone(step, mapping);
  return mapping.lookupOrDefault(op.getBody()->getTerminator()->getOperand(0));
}

template <typename OpT>
static void expandAtomic(OpT op) {
  for (auto loop = op->template getParentOfType<scf::ForOp>(); loop;
       loop = loop->template getParentOfType<scf::ForOp>())
    loop->removeAttr(tile::kIndependentAttrName);
  IRRewriter rewriter(op);
  Location loc = op.getLoc();
  Value old =
      memref::LoadOp::create(rewriter, loc, op.getMemref(), op.getIndices());
  memref::StoreOp::create(rewriter, loc, combine(rewriter, op, old),
                          op.getMemref(), op.getIndices());
  rewriter.replaceOp(op, old);
}

void ipu::takeTurns(gpu::GPUFuncOp kernel) {
  TurnPlanner(kernel).plan(kernel.front());
  kernel.walk(expandAtomic<memref::AtomicRMWOp>);
  kernel.walk(expandAtomic<memref::GenericAtomicRMWOp>);
}
