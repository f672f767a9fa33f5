//===- Stages.h - From the GPU-dialect form to machine code ---------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef TILE_LIB_TARGET_IPU_STAGES_H
#define TILE_LIB_TARGET_IPU_STAGES_H

#include "Dialect/IPU/IR/IPU.h"

#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "mlir/Dialect/SCF/IR/SCF.h"

// In the order in which they run. Passes.td describes each.

namespace mlir::tile::ipu {

void mergeParameters(gpu::LaunchFuncOp launch, gpu::GPUFuncOp kernel);
void splitLoops(gpu::GPUFuncOp kernel);
void takeTurns(gpu::GPUFuncOp kernel);
/// The first step of `convertToWords`.
void expandMissingMath(gpu::GPUFuncOp kernel);
LogicalResult convertToWords(gpu::GPUFuncOp kernel);
void optimizeWords(gpu::GPUFuncOp kernel);
LogicalResult selectInstructions(gpu::GPUFuncOp kernel);

inline bool isStatusRecord(Value buffer, gpu::GPUFuncOp kernel) {
  auto number = kernel->getAttrOfType<IntegerAttr>(kStatusAttrName);
  auto parameter = dyn_cast<BlockArgument>(buffer);
  return number && parameter && number.getValue() == parameter.getArgNumber();
}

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
