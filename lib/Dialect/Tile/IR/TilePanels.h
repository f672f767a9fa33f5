//===- TilePanels.h - Panel buffers in the IR -----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef TILE_LIB_DIALECT_TILE_IR_TILEPANELS_H
#define TILE_LIB_DIALECT_TILE_IR_TILEPANELS_H

#include "Analysis/MatrixPlan.h"
#include "tile/Dialect/Tile/IR/Tile.h"

#include "mlir/Dialect/SCF/IR/SCF.h"

namespace mlir::tile {

/// The panels of a `tile.shared_alloc` that is a panel buffer.
inline Panels getPanels(Value buffer, bool isTransposed) {
  auto alloc = buffer.getDefiningOp<SharedAllocOp>();
  ArrayRef<int64_t> shape = alloc.getType().getShape();
  Panels panels = {.count = shape[1],
                   .rows = shape[2],
                   .width = shape[3],
                   .isTransposed = isTransposed};
  if (std::optional<ArrayRef<int64_t>> swizzle = alloc.getSwizzle()) {
    panels.swizzleMask = swizzle->front();
    panels.swizzleShift = swizzle->back();
  }
  return panels;
}

/// The instruction that `op` names; null if `target` has none such.
inline const MatrixInstruction *getInstruction(MmaOp op,
                                               const TargetInfo &target) {
  for (const MatrixInstruction &instruction : getMatrixInstructions(target))
    if (instruction.name == op.getInstruction())
      return &instruction;
  return nullptr;
}

/// Whether `op` is a product that reads shared memory asynchronously.
inline bool readsDirectly(Operation *op, const TargetInfo &target) {
  auto mma = dyn_cast<MmaOp>(op);
  const MatrixInstruction *instruction =
      mma ? getInstruction(mma, target) : nullptr;
  return instruction && instruction->access == FactorAccess::Direct;
}

inline bool isReadDirectly(Value buffer, const TargetInfo &target) {
  return llvm::any_of(buffer.getUsers(), [&](Operation *user) {
    return readsDirectly(user, target);
  });
}

/// Whether such a product is in `block`, at any depth.
inline bool hasDirectProduct(Block &block, const TargetInfo &target) {
  WalkResult walk = block.walk([&](Operation *op) {
    return WalkResult(failure(readsDirectly(op, target)));
  });
  return walk.wasInterrupted();
}

/// Whether the loop round `op` carries its result straight back to it, and
/// nothing else in the loop sees the sums.
inline bool onlyAccumulates(MmaOp op) {
  auto loop = dyn_cast<scf::ForOp>(op->getParentOp());
  auto carried = dyn_cast<BlockArgument>(op.getAcc());
  OpOperand *yielded =
      loop && carried ? loop.getTiedLoopYieldedValue(carried) : nullptr;
  return yielded && yielded->get() == op.getResult() && carried.hasOneUse() &&
         op->hasOneUse();
}

/// Hardware that reads or writes a panel buffer itself swizzles by address, in
/// a pattern that repeats after at most this many bytes.
constexpr int64_t kPanelAlignment = 1024;

} // namespace mlir::tile

#endif // TILE_LIB_DIALECT_TILE_IR_TILEPANELS_H
