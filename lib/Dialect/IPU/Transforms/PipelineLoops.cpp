//===- PipelineLoops.cpp - Software-pipelined rpt loops -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Dialect/IPU/Transforms/Transforms.h"

// A trip starts with loads and ends with stores, during which the aux slot
// would idle. So the body is cut into a head and a tail, and the loop becomes
//
//   head; rpt trips - 1 { tail; head }; tail
//
// where the bundler can pair the end of one trip with the start of the next.
// Nothing is loaded that the source does not load.

using namespace mlir;
using namespace mlir::tile;
using namespace mlir::tile::ipu;

/// Spills make at most six instructions of one.
static constexpr size_t kMaxBodySize = kMaxRepeatBundles / 6;

static bool anyOverlap(ArrayRef<Register> lhs, ArrayRef<Register> rhs) {
  return llvm::any_of(lhs, [&](Register one) {
    return llvm::any_of(rhs,
                        [&](Register other) { return one.overlaps(other); });
  });
}

static bool shareRegisters(const Instruction &lhs, const Instruction &rhs) {
  return anyOverlap(lhs.getWrites(), rhs.getReads()) ||
         anyOverlap(lhs.getReads(), rhs.getWrites()) ||
         anyOverlap(lhs.getWrites(), rhs.getWrites());
}

/// Whether `block` is a whole loop that `rpt` can run.
static bool isRepeatable(Block &block) {
  Operation *end = block.getTerminator();
  Instruction *branch = getInstruction(end);
  Block *before = block.getPrevNode();
  if (!branch || branch->getOpcode() != Opcode::BranchAndDecrement ||
      !end->hasAttr(kShortAttrName) || end->getSuccessor(0) != &block ||
      before->getNumSuccessors() != 1 || before->getSuccessor(0) != &block ||
      !llvm::hasNItems(block.getPredecessors(), 2) ||
      !llvm::hasNItemsOrMore(block, 2) ||
      !llvm::hasNItemsOrLess(block, kMaxBodySize))
    return false;
  return llvm::all_of(block.without_terminator(), [&](Operation &op) {
    Instruction *instruction = getInstruction(&op);
    return instruction && !instruction->getForm().isControl() &&
           !shareRegisters(*instruction, *branch);
  });
}

/// The tail starts with the last aux instruction. Returns null if there is
/// nothing for that to overlap.
static Operation *findTail(Block &body) {
  if (getInstruction(&body.front())->isAux())
    return nullptr;
  for (Operation &op : llvm::reverse(body.without_terminator()))
    if (getInstruction(&op)->isAux())
      return &op;
  return nullptr;
}

/// Moves the main instructions that start the head up into the tail, so that
/// the tail's stores are left to issue beside the head's arithmetic.
static void hoistLoads(Operation *head, bool mayPassStores) {
  Operation *limit = &head->getBlock()->front();
  for (Operation *op = head; isa<IssueOp>(op);) {
    const Instruction &moved = *getInstruction(op);
    if (moved.isAux() || moved.isStore())
      return;
    auto mayPass = [&](const Instruction &other) {
      return !shareRegisters(moved, other) &&
             (mayPassStores || !moved.isLoad() || !other.isStore());
    };
    Operation *next = op->getNextNode(), *place = op;
    while (place->getPrevNode() != limit &&
           mayPass(*getInstruction(place->getPrevNode())))
      place = place->getPrevNode();
    if (place != op)
      op->moveBefore(place);
    limit = std::exchange(op, next);
  }
}

static void pipeline(Block &body) {
  Operation *end = body.getTerminator(),
            *entry = body.getPrevNode()->getTerminator();
  // The branch counts the trips after the first.
  Register count = getInstruction(end)->getRegister(0);
  Block *exit = end->getSuccessor(1);
  MachineBuilder builder(end->getLoc(), entry);

  if (Operation *tail = findTail(body)) {
    Operation *head = &body.front();
    for (Operation &op :
         llvm::make_range(head->getIterator(), tail->getIterator()))
      builder.clone(op);
    OpBuilder::InsertionGuard guard(builder);
    Block *epilogue =
        builder.createBlock(body.getParent(), std::next(body.getIterator()));
    for (Operation &op :
         llvm::make_range(tail->getIterator(), end->getIterator()))
      builder.clone(op);
    builder.jump(std::exchange(exit, epilogue));

    body.getOperations().splice(end->getIterator(), body.getOperations(),
                                head->getIterator(), tail->getIterator());
    body.invalidateOpOrder();
    hoistLoads(head, end->hasAttr(ipu::kIndependentAttrName));
  } else {
    builder.emit("add", {count, count, 1});
  }

  builder.branch("rpt", {count, 0}, {&body, exit});
  entry->erase();
  builder.setInsertionPoint(end);
  RepeatEndOp::create(builder, &body, exit);
  end->erase();
}

void ipu::pipelineLoops(gpu::GPUFuncOp kernel) {
  for (Block &block : kernel.getBody())
    if (isRepeatable(block))
      pipeline(block);
}
