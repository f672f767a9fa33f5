//===- MemoryToLLVM.h - Flat memrefs as bare pointers ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef TILE_LIB_CONVERSION_KERNELSTOLLVM_MEMORYTOLLVM_H
#define TILE_LIB_CONVERSION_KERNELSTOLLVM_MEMORYTOLLVM_H

#include "Conversion/KernelsToLLVM/KernelsToLLVM.h"

namespace mlir::tile {

/// The alignment of what kernels declare: enough for the widest access.
constexpr uint64_t kBufferAlignment = 16;

/// Makes `converter` turn each memref into a pointer, and adds the patterns
/// that access them. Upstream's need static shapes to do without descriptors,
/// and assume that no index is negative.
void populateMemoryToLLVMPatterns(LLVMTypeConverter &converter,
                                  RewritePatternSet &patterns,
                                  const MemoryModel &model);

} // namespace mlir::tile

#endif // TILE_LIB_CONVERSION_KERNELSTOLLVM_MEMORYTOLLVM_H
