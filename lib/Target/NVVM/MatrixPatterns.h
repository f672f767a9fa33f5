//===- MatrixPatterns.h - Lowering of what feeds matrix units -------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef TILE_LIB_TARGET_NVVM_MATRIXPATTERNS_H
#define TILE_LIB_TARGET_NVVM_MATRIXPATTERNS_H

#include "Conversion/KernelsToLLVM/KernelsToLLVM.h"

namespace mlir::tile {

/// Adds the patterns for `nvgpu.ldmatrix`, `nvgpu.device_async_copy` and the
/// address of a shared buffer. Upstream's need memref descriptors.
void populateMatrixToNVVMPatterns(const LLVMTypeConverter &converter,
                                  RewritePatternSet &patterns,
                                  const MemoryModel &model);

} // namespace mlir::tile

#endif // TILE_LIB_TARGET_NVVM_MATRIXPATTERNS_H
