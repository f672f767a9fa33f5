//===- Stages.h - From the GPU-dialect form to machine code ---------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef TILE_LIB_TARGET_IPU_STAGES_H
#define TILE_LIB_TARGET_IPU_STAGES_H

#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "mlir/Dialect/SCF/IR/SCF.h"

// In the order in which they run. Passes.td describes each.

namespace mlir::tile::ipu {

/// A unit attribute on the parameter that is the status record.
constexpr StringLiteral kStatusAttrName = "ipu.status";

void describeParameters(gpu::LaunchFuncOp launch, gpu::GPUFuncOp kernel);
void splitLoops(gpu::GPUFuncOp kernel);
void takeTurns(gpu::GPUFuncOp kernel);
LogicalResult convertToWords(gpu::GPUFuncOp kernel);
void optimizeWords(gpu::GPUFuncOp kernel);
LogicalResult selectInstructions(gpu::GPUFuncOp kernel);

/// Whether `root` is or holds an op of one of the types.
template <typename... OpTs>
bool contains(Operation *root) {
  return root
      ->walk([](Operation *op) {
        return isa<OpTs...>(op) ? WalkResult::interrupt()
                                : WalkResult::advance();
      })
      .wasInterrupted();
}

/// Whether `loop` holds neither another loop nor a barrier.
inline bool isInnermost(scf::ForOp loop) {
  return llvm::none_of(*loop.getBody(), [](Operation &op) {
    return contains<scf::ForOp, scf::WhileOp, gpu::BarrierOp>(&op);
  });
}

inline SmallVector<scf::ForOp> getInnermostLoops(Operation *root) {
  SmallVector<scf::ForOp> loops;
  root->walk([&](scf::ForOp loop) {
    if (isInnermost(loop))
      loops.push_back(loop);
  });
  return loops;
}

} // namespace mlir::tile::ipu

#endif // TILE_LIB_TARGET_IPU_STAGES_H
