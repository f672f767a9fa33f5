//===- Spill.h - Values that get no register ------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef TILE_LIB_DIALECT_IPU_TRANSFORMS_SPILL_H
#define TILE_LIB_DIALECT_IPU_TRANSFORMS_SPILL_H

#include "Dialect/IPU/Transforms/Liveness.h"

namespace mlir::tile::ipu {

/// As far as an immediate offset reaches.
constexpr int64_t kMaxFrameBytes = 4096 * int64_t{kWordBytes};

/// Reports that `kernel` needs more than `kMaxFrameBytes`.
LogicalResult emitFrameOverflow(Operation *kernel);

/// The one instruction that makes the register's value from nothing that
/// changes, if there is one: repeating it is cheaper than a spill.
const Instruction *getRematerialization(const RegisterLife &life);

/// Replaces virtual registers by temporaries that live for one instruction. A
/// loop of one block first gets a copy of its own, which may find room there.
class Spiller {
public:
  explicit Spiller(Region &code);

  /// Fails if the frame grows too large.
  LogicalResult spill(ArrayRef<RegisterId> ids, const Liveness &liveness);

  bool isTemporary(RegisterId id) const {
    return id / 2 >= firstTemporary && !loopCopies.contains(id);
  }
  int64_t getFrameBytes() const { return frameBytes; }

private:
  void restoreBeforeLoop(Block &body, const DenseSet<RegisterId> &spilled);
  void rewrite(Operation *op);
  bool rewriteCopy(Operation *op);
  void rewriteCountdown(Operation *op);
  void restore(MachineBuilder &builder, Register into, Register spilled);
  void save(MachineBuilder &builder, Register from, Register spilled);
  int64_t getSlot(Register spilled) const {
    return slots.at(getId(spilled)) + int64_t{spilled.first} * kWordBytes;
  }
  bool isSpilled(Register reg) const {
    return slots.contains(getId(reg)) || recipes.contains(getId(reg));
  }

  Region &code;
  uint32_t firstTemporary = 1, nextNumber;
  int64_t frameBytes = 0;
  /// Each spilled register has a byte offset, or an instruction that makes it.
  DenseMap<RegisterId, int64_t> slots;
  DenseMap<RegisterId, Instruction> recipes;
  /// The spilled register that each copy for a loop stands for.
  DenseMap<RegisterId, Register> loopCopies;
};

} // namespace mlir::tile::ipu

#endif // TILE_LIB_DIALECT_IPU_TRANSFORMS_SPILL_H
