//===- Coalesce.cpp - Dead code and needless copies -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Dialect/IPU/Transforms/Liveness.h"
#include "Dialect/IPU/Transforms/Transforms.h"

#include <map>

using namespace mlir;
using namespace mlir::tile;
using namespace mlir::tile::ipu;

/// Keeps what an effect depends on, so that values which only feed each other
/// round a loop go too.
static void removeDeadCode(Region &code) {
  DenseMap<RegisterId, SmallVector<Operation *, 1>> writers;
  SetVector<Operation *> needed;
  forEachInstruction(code, [&](Operation *op, Instruction &instruction) {
    SmallVector<Register, 2> writes = instruction.getWrites();
    for (Register reg : writes)
      writers[getId(reg)].push_back(op);
    if (instruction.isStore() || instruction.isBranch() || writes.empty() ||
        !llvm::all_of(writes, std::mem_fn(&Register::isVirtual)))
      needed.insert(op);
  });
  // NOLINTNEXTLINE(modernize-loop-convert): the set grows meanwhile.
  for (size_t next = 0; next < needed.size(); ++next)
    for (Register reg : getInstruction(needed[next])->getReads())
      needed.insert_range(std::exchange(writers[getId(reg)], {}));
  forEachInstruction(code, [&](Operation *op, Instruction &) {
    if (!needed.contains(op))
      op->erase();
  });
}

namespace {

/// Makes one register a part of another, where their words are never live at
/// the same time.
class Merger {
public:
  explicit Merger(Liveness &liveness) : liveness(liveness) {}

  Register resolve(Register reg) const {
    for (auto found = hosts.find(getId(reg)); found != hosts.end();
         found = hosts.find(getId(reg)))
      reg = found->second.getPart(reg.first, reg.words);
    return reg;
  }

  void tryToMerge(Register host, Register guest);

private:
  MutableArrayRef<LiveRange> getWords(Register reg) {
    return liveness.registers.find(getId(reg))->second.words;
  }

  Liveness &liveness;
  /// Where the first word of each merged register went.
  DenseMap<RegisterId, Register> hosts;
};

} // namespace

void Merger::tryToMerge(Register host, Register guest) {
  host = resolve(host);
  guest = resolve(guest);
  if (!host.isVirtual() || !guest.isVirtual() || host.number == guest.number)
    return;
  if (getWords(host).size() < getWords(guest).size())
    std::swap(host, guest);
  ArrayRef<LiveRange> guestWords = getWords(guest);
  int offset = host.first - guest.first;
  if (offset < 0 || offset % guestWords.size() != 0)
    return;
  MutableArrayRef<LiveRange> hostWords =
      getWords(host).slice(offset, guestWords.size());
  for (auto [mine, theirs] : llvm::zip_equal(hostWords, guestWords))
    if (mine.overlaps(theirs))
      return;
  for (auto [mine, theirs] : llvm::zip_equal(hostWords, guestWords))
    mine.add(theirs);
  host.first = offset;
  hosts[getId(guest)] = host;
}

void ipu::coalesceRegisters(gpu::GPUFuncOp kernel) {
  Region &code = kernel.getBody();
  removeDeadCode(code);

  Liveness liveness(code);
  std::multimap<double, Instruction *, std::greater<>> copies;
  forEachInstruction(code, [&](Operation *op, Instruction &instruction) {
    if (instruction.isCopy())
      copies.emplace(liveness.getFrequency(op->getBlock()), &instruction);
  });
  Merger merger(liveness);
  for (Instruction *copy : llvm::make_second_range(copies))
    merger.tryToMerge(copy->getRegister(0), copy->getRegister(1));

  forEachInstruction(code, [&](Operation *, Instruction &instruction) {
    instruction.forEachRegister(
        [&](Register &reg, const OperandForm &) { reg = merger.resolve(reg); });
  });
  eraseIdleCopies(code);
}
