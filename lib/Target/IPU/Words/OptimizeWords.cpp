//===- OptimizeWords.cpp - Loops and order in the word form ---------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Analysis/Quantity.h"
#include "Dialect/Tile/Transforms/Rewrite.h"
#include "Dialect/Tile/Transforms/Utils.h"
#include "Target/IPU/Stages.h"
#include "Target/IPU/Words/WordBuilder.h"

#include "mlir/Transforms/LoopInvariantCodeMotionUtils.h"
#include "mlir/Transforms/RegionUtils.h"

using namespace mlir;
using namespace mlir::tile;
using namespace mlir::tile::ipu;

/// Leaves half of `$m` to the loop's other values.
static constexpr size_t kMaxPointers = 6;

static void simplify(gpu::GPUFuncOp kernel) {
  RewritePatternSet patterns(kernel.getContext());
  scf::ForOp::getCanonicalizationPatterns(patterns, kernel.getContext());
  foldAndRewrite(kernel, std::move(patterns));
}

//===----------------------------------------------------------------------===//
// Offsets that step
//===----------------------------------------------------------------------===//

namespace {

/// A value in a loop that is `first + trip * gain`, modulo 2^32.
struct Progression {
  Value first, gain;
};

/// Makes a loop carry the offsets of its accesses.
class OffsetCarrier {
public:
  explicit OffsetCarrier(scf::ForOp loop)
      : loop(loop), b(loop.getLoc(), loop) {}
  void run();

private:
  std::optional<Progression> getProgression(Value value);
  std::optional<Progression> derive(Operation *op);
  void carry(Progression progression, ArrayRef<Operation *> accesses);

  scf::ForOp loop;
  /// Builds before the loop.
  WordBuilder b;
  DenseMap<Value, Progression> progressions;
};

} // namespace

static OpOperand &getOffset(Operation *access) {
  auto load = dyn_cast<ipu::LoadOp>(access);
  return load ? load.getOffsetMutable()
              : cast<ipu::StoreOp>(access).getOffsetMutable();
}

static int64_t getAccessBytes(Operation *access) {
  if (auto load = dyn_cast<ipu::LoadOp>(access))
    return getInstructionForms(load.getMnemonic()).front().bytes;
  Type type = cast<ipu::StoreOp>(access).getValue().getType();
  return int64_t{getRegisterFor(type, 1).words} * kWordBytes;
}

/// Replaces `access` by one that steps, and returns the next offset.
static Value addStep(Operation *access, Value step) {
  IRRewriter rewriter(access);
  Location loc = access->getLoc();
  if (auto store = dyn_cast<ipu::StoreOp>(access)) {
    auto stepped =
        ipu::StoreOp::create(rewriter, loc, step.getType(), store.getValue(),
                             store.getOffset(), step);
    store.erase();
    return stepped.getNext();
  }
  auto load = cast<ipu::LoadOp>(access);
  auto stepped = ipu::LoadOp::create(rewriter, loc, load.getValue().getType(),
                                     step.getType(), load.getMnemonic(),
                                     load.getOffset(), step);
  rewriter.replaceOp(load, stepped.getValue());
  return stepped.getNext();
}

std::optional<Progression> OffsetCarrier::getProgression(Value value) {
  if (isDefinedOutside(value, loop))
    return Progression{value, b.get(0)};
  auto found = progressions.find(value);
  return found == progressions.end() ? std::nullopt
                                     : std::optional(found->second);
}

std::optional<Progression> OffsetCarrier::derive(Operation *op) {
  if (!isa<arith::AddIOp, arith::SubIOp, arith::MulIOp, arith::ShLIOp>(op))
    return std::nullopt;
  std::optional<Progression> x = getProgression(op->getOperand(0)),
                             y = getProgression(op->getOperand(1));
  if (!x || !y)
    return std::nullopt;
  if (isa<arith::AddIOp>(op))
    return Progression{b.add(x->first, y->first), b.add(x->gain, y->gain)};
  if (isa<arith::SubIOp>(op))
    return Progression{b.sub(x->first, y->first), b.sub(x->gain, y->gain)};
  if (isa<arith::MulIOp>(op) && getConstantWord(x->gain) == 0U)
    std::swap(x, y);
  if (getConstantWord(y->gain) != 0U)
    return std::nullopt;
  Value factor = isa<arith::MulIOp>(op) ? y->first : b.shiftLeft(1, y->first);
  return Progression{b.mul(x->first, factor), b.mul(x->gain, factor)};
}

/// The offsets of `accesses` are the progression plus constants. One access
/// steps its own; several share one that an addition steps.
void OffsetCarrier::carry(Progression progression,
                          ArrayRef<Operation *> accesses) {
  auto getConstant = [](Operation *access) {
    return static_cast<int32_t>(
        WordBuilder::splitConstant(getOffset(access).get()).second);
  };
  int64_t least = *llvm::min_element(llvm::map_range(accesses, getConstant));
  Value first = b.add(progression.first, least), step;
  // Accesses are aligned, so their size divides what an offset gains.
  if (accesses.size() == 1)
    step = b.shiftRight(progression.gain,
                        llvm::Log2_64(getAccessBytes(accesses.front())),
                        /*isSigned=*/true);

  auto rewire = [&](OpBuilder &, Location loc,
                    ArrayRef<BlockArgument> carried) {
    Value offset = carried.front();
    for (Operation *access : accesses) {
      WordBuilder inside(access->getLoc(), access);
      getOffset(access).set(inside.add(offset, getConstant(access) - least));
    }
    WordBuilder atEnd(loc, loop.getBody()->getTerminator());
    return SmallVector<Value>{step ? addStep(accesses.front(), step)
                                   : atEnd.add(offset, progression.gain)};
  };
  IRRewriter rewriter(b.getContext());
  DictionaryAttr attributes = loop->getDiscardableAttrDictionary();
  loop = cast<scf::ForOp>(*loop.replaceWithAdditionalYields(
      rewriter, first, /*replaceInitOperandUsesInLoop=*/false, rewire));
  loop->setDiscardableAttrs(attributes);
  b.setInsertionPoint(loop);
}

void OffsetCarrier::run() {
  progressions[loop.getInductionVar()] = {loop.getLowerBound(), loop.getStep()};
  llvm::MapVector<Value, SmallVector<Operation *>> accessesByBase;
  for (Operation &op : *loop.getBody()) {
    if (std::optional<Progression> progression = derive(&op))
      progressions[op.getResult(0)] = *progression;
    if (!isa<ipu::LoadOp, ipu::StoreOp>(op) ||
        op.getNumResults() > (isa<ipu::LoadOp>(op) ? 1 : 0))
      continue;
    Value base = WordBuilder::splitConstant(getOffset(&op).get()).first;
    if (progressions.contains(base))
      accessesByBase[base].push_back(&op);
  }
  for (auto &[base, accesses] :
       accessesByBase.getArrayRef().take_front(kMaxPointers))
    carry(progressions.at(base), accesses);
}

//===----------------------------------------------------------------------===//
// Order
//===----------------------------------------------------------------------===//

/// Moves what only one side of a branch needs into that side.
static void sinkIntoBranches(Block *block) {
  for (Operation &op : llvm::make_early_inc_range(llvm::reverse(*block))) {
    if (op.use_empty() || op.getNumRegions() > 0 || !isPure(&op))
      continue;
    auto branch =
        dyn_cast<scf::IfOp>(block->findAncestorOpInBlock(**op.user_begin()));
    if (!branch)
      continue;
    for (Region &side : branch->getRegions())
      if (llvm::all_of(op.getUsers(), [&](Operation *user) {
            return side.isAncestor(user->getParentRegion());
          }))
        op.moveBefore(&side.front(), side.front().begin());
  }
}

/// Computes each value just before its first use, and of an op's operands the
/// one with the longest chain first, so that few are live at once.
static void orderByDemand(Block *block) {
  struct Node {
    SmallVector<Operation *> sources;
    size_t number = 0, depth = 0;
    bool isPlaced = false;
  };
  DenseMap<Operation *, Node> nodes;
  SmallVector<Operation *> order, reads;
  auto place = [&](Operation *root) {
    SmallVector<Operation *> stack = {root};
    while (!stack.empty()) {
      Node &node = nodes[stack.back()];
      if (!node.sources.empty()) {
        stack.push_back(node.sources.pop_back_val());
        continue;
      }
      if (!std::exchange(node.isPlaced, true))
        order.push_back(stack.back());
      stack.pop_back();
    }
  };

  for (Operation &op : *block) {
    SetVector<Value> operands(llvm::from_range, op.getOperands());
    getUsedValuesDefinedAbove(op.getRegions(), operands);
    Node node = {.number = nodes.size()};
    for (Value operand : operands)
      if (auto source = nodes.find(operand.getDefiningOp());
          source != nodes.end() && !source->second.isPlaced) {
        node.sources.push_back(source->first);
        node.depth = std::max(node.depth, source->second.depth + 1);
      }
    llvm::sort(node.sources, [&](Operation *lhs, Operation *rhs) {
      return std::pair(nodes[lhs].depth, nodes[rhs].number) <
             std::pair(nodes[rhs].depth, nodes[lhs].number);
    });
    nodes[&op] = std::move(node);

    if (!wouldOpBeTriviallyDead(&op) || op.use_empty()) {
      place(&op);
      // No load may pass a store.
      order.pop_back();
      llvm::for_each(std::exchange(reads, {}), place);
      order.push_back(&op);
    } else if (contains<scf::ForOp, scf::WhileOp>(&op)) {
      place(&op);
    } else if (!isMemoryEffectFree(&op)) {
      reads.push_back(&op);
    }
  }
  for (Operation *op : order)
    op->moveBefore(block, block->end());
}

void ipu::optimizeWords(gpu::GPUFuncOp kernel) {
  simplify(kernel);
  for (scf::ForOp loop : getInnermostLoops(kernel)) {
    moveLoopInvariantCode(loop);
    OffsetCarrier(loop).run();
  }
  simplify(kernel);
  kernel.getBody().walk<WalkOrder::PreOrder>(sinkIntoBranches);
  kernel.getBody().walk(orderByDemand);
}
