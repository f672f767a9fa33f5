//===- Spill.cpp - Values that get no register ----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Dialect/IPU/Transforms/Spill.h"

using namespace mlir;
using namespace mlir::tile;
using namespace mlir::tile::ipu;

LogicalResult ipu::emitFrameOverflow(Operation *kernel) {
  return emitError(kernel->getLoc())
         << "each worker would spill more than " << kMaxFrameBytes
         << " bytes of registers; split this launch";
}

const Instruction *ipu::getRematerialization(const RegisterLife &life) {
  if (life.writers.size() != 1 || life.words.size() != 1)
    return nullptr;
  const Instruction *writer = getInstruction(life.writers.front());
  auto isFixed = [](Register reg) {
    return reg.isZero() || reg == kVertexBase;
  };
  if (writer->getForm().isControl() || writer->getWrites().size() != 1 ||
      !llvm::all_of(writer->getReads(), isFixed))
    return nullptr;
  return writer;
}

Spiller::Spiller(Region &code) : code(code) {
  forEachInstruction(code, [&](Operation *, Instruction &instruction) {
    instruction.forEachRegister([&](Register reg, const OperandForm &) {
      firstTemporary = std::max(firstTemporary, reg.number + 1);
    });
  });
  nextNumber = firstTemporary;
}

void Spiller::restore(MachineBuilder &builder, Register into,
                      Register spilled) {
  auto recipe = recipes.find(getId(spilled));
  if (recipe == recipes.end())
    return builder.emitFrameAccess(/*isStore=*/false, into, getSlot(spilled));
  SmallVector<Operand> operands(recipe->second.getOperands());
  operands.front() = into;
  builder.emit(recipe->second.getMnemonic(), operands);
}

void Spiller::save(MachineBuilder &builder, Register from, Register spilled) {
  builder.emitFrameAccess(/*isStore=*/true, from, getSlot(spilled));
}

/// A copy with one side in memory is a load or a store.
bool Spiller::rewriteCopy(Operation *op) {
  const Instruction &copy = *getInstruction(op);
  Register to = copy.getRegister(0), from = copy.getRegister(1);
  if (isSpilled(to) == isSpilled(from))
    return false;
  MachineBuilder builder(op->getLoc(), op);
  if (isSpilled(to))
    save(builder, from, to);
  else
    restore(builder, to, from);
  op->erase();
  return true;
}

/// Nothing can follow a branch, so its counter is stored beforehand.
void Spiller::rewriteCountdown(Operation *op) {
  Instruction &branch = *getInstruction(op);
  Register counter = branch.getRegister(0);
  Register old = {RegisterFile::M, nextNumber++},
           less = {RegisterFile::M, nextNumber++};
  MachineBuilder builder(op->getLoc(), op);
  restore(builder, old, counter);
  builder.emit("add", {less, old, -1});
  save(builder, less, counter);
  branch = Instruction("brnz", {old, branch.getOperands().back()});
}

void Spiller::rewrite(Operation *op) {
  Instruction &instruction = *getInstruction(op);
  if (instruction.isCopy() && rewriteCopy(op))
    return;
  if (instruction.getOpcode() == Opcode::BranchAndDecrement &&
      isSpilled(instruction.getRegister(0)))
    return rewriteCountdown(op);

  MachineBuilder builder(op->getLoc(), op);
  instruction.forEachRegister([&](Register &reg, const OperandForm &use) {
    if (!isSpilled(reg))
      return;
    Register spilled = reg;
    reg = {spilled.file, nextNumber++, 0, spilled.words};
    builder.setInsertionPoint(op);
    if (use.isRead)
      restore(builder, reg, spilled);
    builder.setInsertionPointAfter(op);
    if (use.isWritten)
      save(builder, reg, spilled);
  });
}

void Spiller::restoreBeforeLoop(Block &body,
                                const DenseSet<RegisterId> &spilled) {
  Block *before = body.getPrevNode();
  if (!llvm::is_contained(body.getSuccessors(), &body) ||
      !llvm::all_of(body.getPredecessors(), [&](Block *block) {
        return block == &body || block == before;
      }))
    return;
  auto instructions = llvm::make_filter_range(
      llvm::map_range(llvm::make_pointer_range(body), getInstruction),
      [](Instruction *instruction) { return instruction != nullptr; });
  DenseSet<RegisterId> written;
  for (Instruction *instruction : instructions)
    written.insert_range(llvm::map_range(instruction->getWrites(), getId));

  MachineBuilder builder(body.front().getLoc(), before->getTerminator());
  SmallVector<std::pair<Register, Register>> copies;
  for (Instruction *instruction : instructions) {
    instruction->forEachRegister([&](Register &reg, const OperandForm &) {
      if (!spilled.contains(getId(reg)) || written.contains(getId(reg)))
        return;
      auto *known = llvm::find_if(
          copies, [&](const auto &copy) { return copy.first == reg; });
      if (known == copies.end()) {
        known = &copies.emplace_back(
            reg, Register{reg.file, nextNumber++, 0, reg.words});
        restore(builder, known->second, reg);
        loopCopies[getId(known->second)] = reg;
      }
      reg = known->second;
    });
  }
}

LogicalResult Spiller::spill(ArrayRef<RegisterId> ids,
                             const Liveness &liveness) {
  SetVector<Operation *> repeated;
  DenseSet<RegisterId> originals;
  for (RegisterId id : ids) {
    const RegisterLife &life = liveness.registers.find(id)->second;
    if (auto copy = loopCopies.find(id); copy != loopCopies.end()) {
      Register original = copy->second;
      if (auto recipe = recipes.find(getId(original)); recipe != recipes.end())
        recipes.try_emplace(id, Instruction(recipe->second));
      else
        slots.try_emplace(id, getSlot(original));
      repeated.insert_range(life.writers);
      continue;
    }
    originals.insert(id);
    if (const Instruction *recipe = getRematerialization(life)) {
      recipes[id] = *recipe;
      repeated.insert(life.writers.front());
      continue;
    }
    int64_t bytes = std::ssize(life.words) * kWordBytes;
    slots[id] = llvm::alignTo(frameBytes, std::min(bytes, kPairBytes));
    frameBytes = slots[id] + bytes;
  }
  if (frameBytes > kMaxFrameBytes)
    return emitFrameOverflow(code.getParentOp());
  for (Operation *writer : repeated)
    writer->erase();
  for (Block &block : code)
    restoreBeforeLoop(block, originals);
  forEachInstruction(code, [&](Operation *op, Instruction &) { rewrite(op); });
  return success();
}
