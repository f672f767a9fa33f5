//===- Phases.cpp - Barriers as phases ------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Dialect/IPU/Transforms/Spill.h"
#include "Dialect/IPU/Transforms/Transforms.h"

// Workers cannot wait for each other, but the host starts a vertex again once
// all have exited. So at a barrier a worker saves its live registers and where
// to go on, and exits. Its frame holds
//
//   spills | $a0 to $a7 | $m0 to $m10 | where to go on
//
// and its resume word holds the frame's address once it has started.

using namespace mlir;
using namespace mlir::tile;
using namespace mlir::tile::ipu;

static constexpr int64_t kSavedWords = kAuxRegisters + kFrameBase.first;

/// Free at the start and the end of a phase.
static constexpr Register kArena = Register::getMain(0),
                          kWorker = Register::getMain(1),
                          kSpare = Register::getMain(2);

/// Joins the words of a pair where both are live.
static SmallVector<Register> getLiveRegisters(const Liveness &liveness,
                                              Operation *op) {
  SmallVector<Register> live;
  for (uint8_t index : llvm::seq(kFrameBase.first))
    if (liveness.isLiveAt(Register::getMain(index), op))
      live.push_back(Register::getMain(index));
  for (uint8_t index : llvm::seq(kAuxRegisters)) {
    Register word = {RegisterFile::A, 0, index};
    if (!liveness.isLiveAt(word, op))
      continue;
    if (index % 2 == 1 && !live.empty() && live.back() == word.getPart(-1))
      live.back().words = 2;
    else
      live.push_back(word);
  }
  return live;
}

namespace {

class PhaseBuilder {
public:
  explicit PhaseBuilder(gpu::GPUFuncOp kernel)
      : code(kernel.getBody()), builder(kernel.getLoc(), kernel.getContext()),
        saveOffset(
            llvm::alignTo(getByteCount(kernel, kSpillAttrName), kPairBytes)),
        pointOffset(saveOffset + kSavedWords * kWordBytes) {}

  int64_t getFrameBytes(bool hasPhases) const {
    return hasPhases ? pointOffset + kWordBytes : saveOffset;
  }
  void endPhases(ArrayRef<gpu::BarrierOp> barriers);
  void buildEntry(int64_t firstFrame);

private:
  void access(bool isStore, ArrayRef<Register> registers);
  void noteSuccessor();
  void endLastPhase();

  Region &code;
  MachineBuilder builder;
  int64_t saveOffset, pointOffset;
  SmallVector<Block *> resumePoints;
};

} // namespace

void PhaseBuilder::access(bool isStore, ArrayRef<Register> registers) {
  for (Register reg : registers) {
    int64_t word =
        reg.first + (reg.file == RegisterFile::M ? kAuxRegisters : 0);
    builder.emitFrameAccess(isStore, reg, saveOffset + word * kWordBytes);
  }
}

void PhaseBuilder::noteSuccessor() {
  builder.emit("setzi", {kSpare, Operand::getSuccessor()});
  builder.emitFrameAccess(/*isStore=*/true, kSpare, pointOffset);
}

/// A worker that has finished may be started again while other tiles go on, and
/// then only exits.
void PhaseBuilder::endLastPhase() {
  for (BranchOp exit : llvm::to_vector(code.getOps<BranchOp>())) {
    if (!exit.getTargets().empty())
      continue;
    Block *before = exit->getBlock();
    resumePoints.push_back(before->splitBlock(exit));
    builder.setInsertionPointToEnd(before);
    noteSuccessor();
    builder.jump(resumePoints.back());
  }
}

void PhaseBuilder::endPhases(ArrayRef<gpu::BarrierOp> barriers) {
  Liveness liveness(code);
  for (gpu::BarrierOp barrier : barriers) {
    SmallVector<Register> live = getLiveRegisters(liveness, barrier);
    Block *before = barrier->getBlock();
    resumePoints.push_back(before->splitBlock(barrier));
    builder.setLoc(barrier.getLoc());
    builder.setInsertionPointToEnd(before);
    access(/*isStore=*/true, live);
    noteSuccessor();
    builder.branch("exitnz", {kZero}, resumePoints.back());
    builder.setInsertionPoint(barrier);
    access(/*isStore=*/false, live);
  }
  for (gpu::BarrierOp barrier : barriers)
    barrier.erase();
  endLastPhase();
}

void PhaseBuilder::buildEntry(int64_t firstFrame) {
  bool hasPhases = !resumePoints.empty();
  Block *entry = &code.front();
  builder.setLoc(code.getLoc());
  builder.setInsertionPointToStart(entry);
  builder.emit("ld32", {kArena, kVertexBase, kZero, 0});
  builder.emitWorkerNumber(kWorker);
  if (hasPhases) {
    Block *start = entry->splitBlock(builder.getInsertionPoint());
    Block *resume = builder.createBlock(start);
    builder.emitFrameAccess(/*isStore=*/false, kSpare, pointOffset);
    builder.branch("br", {kSpare}, resumePoints);

    builder.setInsertionPointToEnd(entry);
    builder.emit("add", {kSpare, kArena, kResumeOffset});
    builder.emit("ld32", {kFrameBase, kSpare, kZero, kWorker});
    builder.branch("brz", {kFrameBase, Operand::getSuccessor()},
                   {start, resume});
    builder.setInsertionPointToStart(start);
  }
  builder.emitConstant(kFrameBase, firstFrame);
  builder.emit("add", {kArena, kArena, kFrameBase});
  builder.emit("mul", {kFrameBase, kWorker, getFrameBytes(hasPhases)});
  builder.emit("add", {kFrameBase, kFrameBase, kArena});
  if (hasPhases)
    builder.emit("stm32", {kFrameBase, kSpare, kWorker});
}

LogicalResult ipu::buildPhases(gpu::GPUFuncOp kernel) {
  auto barriers = llvm::to_vector(kernel.getBody().getOps<gpu::BarrierOp>());
  PhaseBuilder phases(kernel);
  int64_t frameBytes = phases.getFrameBytes(!barriers.empty());
  if (frameBytes == 0)
    return success();
  if (frameBytes > kMaxFrameBytes)
    return emitFrameOverflow(kernel);

  int64_t used =
      llvm::alignTo(getByteCount(kernel, kScratchAttrName), kPairBytes);
  setByteCount(kernel, kScratchAttrName, used + kWorkers * frameBytes);
  if (!barriers.empty())
    phases.endPhases(barriers);
  phases.buildEntry(kScratchOffset + used);
  return success();
}
