//===- Transforms.h - Stages of the machine form --------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef TILE_LIB_DIALECT_IPU_TRANSFORMS_TRANSFORMS_H
#define TILE_LIB_DIALECT_IPU_TRANSFORMS_TRANSFORMS_H

#include "Dialect/IPU/IR/IPU.h"

#include "mlir/Dialect/GPU/IR/GPUDialect.h"

// In the order in which they run. Only the last leaves bundles, and none takes
// them.

namespace mlir::tile::ipu {

/// Removes dead instructions, and merges virtual registers that copies join.
void coalesceRegisters(gpu::GPUFuncOp kernel);

/// Turns counted loops of one block into software-pipelined `rpt` loops.
void pipelineLoops(gpu::GPUFuncOp kernel);

/// Replaces all virtual registers. Spills go to the frame at `kFrameBase`.
LogicalResult allocateRegisters(gpu::GPUFuncOp kernel);

/// Sets up the frame, and makes each barrier end a phase.
LogicalResult buildPhases(gpu::GPUFuncOp kernel);

/// Reorders each block so that main and aux instructions issue together.
void bundleInstructions(gpu::GPUFuncOp kernel);

} // namespace mlir::tile::ipu

#endif // TILE_LIB_DIALECT_IPU_TRANSFORMS_TRANSFORMS_H
