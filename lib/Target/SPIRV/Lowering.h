//===- Lowering.h - The steps from a kernel to SPIR-V ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef TILE_LIB_TARGET_SPIRV_LOWERING_H
#define TILE_LIB_TARGET_SPIRV_LOWERING_H

#include "Target/SPIRV/ScalarBuilder.h"

#include "mlir/Dialect/GPU/IR/GPUDialect.h"

// The steps run in the order below, on a function that has a kernel's body.
// Until the last, they mix `spirv` ops with `arith` on the source's types.

namespace mlir::tile {

/// Where a kernel's memrefs are.
struct KernelMemory {
  /// The device address of each buffer, an i64.
  DenseMap<Value, Value> addresses;
  /// The buffers that nothing changes while the kernel runs.
  DenseSet<Value> constantBuffers;
  /// Points to the array that holds all shared memory.
  Value shared;

  /// The device address of an element of a buffer.
  Value getAddress(ScalarBuilder &b, Value buffer, ValueRange indices) const;
};

int64_t getSharedBytes(gpu::GPUFuncOp kernel);

/// The elements of the array that stands for the shared memory `bytes`.
Type getSharedUnit(Value bytes);

/// Lowers atomics, fences, barriers and subgroup operations.
LogicalResult lowerCooperation(Operation *function, const KernelMemory &memory,
                               int64_t subgroupSize);

/// Lowers `scf`; values that cross a region's edge go through variables.
void lowerControlFlow(Operation *function);

/// Lowers the accesses, and the ops that define memrefs.
LogicalResult lowerMemory(Operation *function, const KernelMemory &memory);

/// Leaves no `arith`, `math` or `vector` op on vectors.
void scalarize(Operation *function);

/// Rewrites the scalar ops that SPIR-V lacks or defines otherwise, and carries
/// bf16 as i16.
void expandArithmetic(Operation *function);

/// Lowers `arith` and `math`, and reports any op that is left.
LogicalResult lowerValues(Operation *function);

/// Encodes the SPIR-V module in `kernels`, which is null if there are none.
LogicalResult serializeKernels(gpu::GPUModuleOp kernels, Location loc,
                               SmallVectorImpl<uint32_t> &words);

} // namespace mlir::tile

#endif // TILE_LIB_TARGET_SPIRV_LOWERING_H
