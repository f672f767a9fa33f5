//===- Bundle.cpp - Pairing main and aux instructions ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Dialect/IPU/Transforms/Liveness.h"
#include "Dialect/IPU/Transforms/Transforms.h"

using namespace mlir;
using namespace mlir::tile;
using namespace mlir::tile::ipu;

namespace {

struct Node {
  IssueOp op;
  bool isAux;
  /// The later nodes that depend on this one, and whether they may at least
  /// share its turn, as one that overwrites what it reads may.
  llvm::SmallMapVector<unsigned, bool, 4> dependents;
  unsigned pendingDependences = 0;
  /// The turns from here to the end of the longest chain.
  unsigned height = 0;
};

/// A list scheduler for one block. No result has a latency, so all there is to
/// gain is a second instruction in each turn.
class Scheduler {
public:
  explicit Scheduler(Block &block);
  void run();

private:
  void findDependences();
  std::optional<unsigned> pick(bool isAux, const Node *partner) const;
  void retire(unsigned number);

  Block &block;
  SmallVector<Node, 0> nodes;
  SmallVector<unsigned> ready;
};

} // namespace

Scheduler::Scheduler(Block &block) : block(block) {
  for (IssueOp op : block.getOps<IssueOp>())
    nodes.push_back({op, getInstruction(op)->isAux()});
  findDependences();
  for (Node &node : llvm::reverse(nodes)) {
    for (auto [dependent, mayShare] : node.dependents) {
      node.height = std::max(node.height, nodes[dependent].height + !mayShare);
      ++nodes[dependent].pendingDependences;
    }
  }
  for (auto [number, node] : llvm::enumerate(nodes))
    if (node.pendingDependences == 0)
      ready.push_back(number);
}

void Scheduler::findDependences() {
  struct Resource {
    std::optional<unsigned> writer;
    SmallVector<unsigned> readers;
  };
  DenseMap<std::pair<RegisterId, unsigned>, Resource> words;
  Resource memory;

  for (unsigned number : llvm::seq<unsigned>(nodes.size())) {
    auto dependOn = [&](std::optional<unsigned> earlier, bool mayShare) {
      if (earlier && *earlier != number)
        nodes[*earlier].dependents.try_emplace(number, true).first->second &=
            mayShare;
    };
    auto touch = [&](Resource &resource, bool writes) {
      dependOn(resource.writer, /*mayShare=*/false);
      if (!writes)
        return resource.readers.push_back(number);
      for (unsigned reader : resource.readers)
        dependOn(reader, /*mayShare=*/true);
      resource = {number};
    };
    Instruction &instruction = *getInstruction(nodes[number].op);
    instruction.forEachRegister([&](Register reg, const OperandForm &use) {
      for (unsigned word : llvm::seq<unsigned>(reg.words))
        touch(words[{getId(reg), reg.first + word}], use.isWritten);
    });
    if (instruction.isLoad() || instruction.isStore())
      touch(memory, instruction.isStore());
  }
}

/// The most urgent instruction for a slot that can issue now, beside `partner`.
std::optional<unsigned> Scheduler::pick(bool isAux, const Node *partner) const {
  std::optional<unsigned> best;
  auto consider = [&](unsigned number) {
    if (nodes[number].isAux == isAux &&
        (!best || std::pair(nodes[number].height, *best) >
                      std::pair(nodes[*best].height, number)))
      best = number;
  };
  llvm::for_each(ready, consider);
  if (partner)
    for (auto [dependent, mayShare] : partner->dependents)
      if (mayShare && nodes[dependent].pendingDependences == 1)
        consider(dependent);
  return best;
}

void Scheduler::retire(unsigned number) {
  llvm::erase(ready, number);
  for (unsigned dependent : llvm::make_first_range(nodes[number].dependents))
    if (--nodes[dependent].pendingDependences == 0)
      ready.push_back(dependent);
}

void Scheduler::run() {
  while (!ready.empty()) {
    std::optional<unsigned> first = pick(/*isAux=*/true, nullptr);
    if (!first)
      first = pick(/*isAux=*/false, nullptr);
    Node &leader = nodes[*first];
    std::optional<unsigned> second = pick(!leader.isAux, &leader);
    retire(*first);
    leader.op->moveBefore(block.getTerminator());
    if (!second)
      continue;
    retire(*second);
    Issue bundle = {*getInstruction(leader.op),
                    *getInstruction(nodes[*second].op)};
    if (leader.isAux)
      std::swap(bundle.instruction, *bundle.aux);
    leader.op.setIssue(bundle);
    nodes[*second].op.erase();
  }
}

/// No aux instruction writes what a branch reads.
static void fillBranchSlot(Block &block) {
  auto branch = dyn_cast<BranchOp>(block.getTerminator());
  Operation *last = block.getTerminator()->getPrevNode();
  if (!branch || !last || !getInstruction(last)->isAux() ||
      llvm::is_contained(
          {Opcode::Repeat, Opcode::ExitIfZero, Opcode::ExitIfNonZero},
          getInstruction(branch)->getOpcode()))
    return;
  branch.getProperties().issue.aux = *getInstruction(last);
  last->erase();
}

void ipu::bundleInstructions(gpu::GPUFuncOp kernel) {
  for (Block &block : kernel.getBody()) {
    Scheduler(block).run();
    fillBranchSlot(block);
  }
}
