//===- Lowering.h - The steps from a kernel to SPIR-V ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef TILE_LIB_TARGET_SPIRV_LOWERING_H
#define TILE_LIB_TARGET_SPIRV_LOWERING_H

#include "Target/SPIRV/ScalarBuilder.h"

#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "mlir/Dialect/SPIRV/IR/SPIRVEnums.h"

// The steps run in the order below, on a function that has a kernel's body.
// Until the last, they mix `spirv` ops with `arith` on the source's types.

namespace mlir::tile {

/// Declares a variable of the entry point, and returns a pointer to it. A
/// descriptor has a binding.
using VariableFactory = std::function<Value(const Twine &name, Type type,
                                            spirv::StorageClass storage,
                                            std::optional<unsigned> binding)>;

/// How a kernel reaches its buffers.
class Buffers {
public:
  virtual ~Buffers() = default;

  /// Points to a `pointee`, which is aligned to its size, at an element of
  /// `buffer`. `index` is an i64.
  virtual Value getPointer(ScalarBuilder &b, Value buffer, Value index,
                           Type pointee) = 0;

  /// The device address of an element, or null if kernels cannot know it.
  virtual Value getAddress(ScalarBuilder &b, Value buffer, Value index) = 0;
};

/// Reads the kernel's scalars, and gives them to their users.
std::unique_ptr<Buffers> lowerParameters(ScalarBuilder &b,
                                         gpu::GPUFuncOp kernel,
                                         const VariableFactory &addVariable);

/// Whether `memref` is a parameter of its kernel.
bool isBuffer(Value memref);

/// The elements of the array that stands for the shared memory `bytes`.
Type getSharedUnit(Value bytes);

struct Subgroup {
  int64_t size;
  /// The thread's place in it, an i32. Null if no op crosses lanes.
  Value lane;
};

/// Lowers atomics, fences, barriers and subgroup operations.
LogicalResult lowerCooperation(Operation *function, Buffers &buffers,
                               Subgroup subgroup);

/// Lowers `scf`; values that cross a region's edge go through variables.
void lowerControlFlow(Operation *function);

/// Lowers the accesses, and the ops that define memrefs. `shared` points to
/// the array that holds all shared memory.
LogicalResult lowerMemory(Operation *function, Buffers &buffers, Value shared);

/// Leaves no `arith`, `math` or `vector` op on vectors.
void scalarize(Operation *function);

/// Makes each `math.fma` without flags round once, on a device that does not.
void emulateFusion(Operation *function);

/// Rewrites the scalar ops that SPIR-V lacks or defines otherwise, and carries
/// bf16 as i16.
void expandArithmetic(Operation *function);

/// Lowers `arith` and `math`, and reports any op that is left.
LogicalResult lowerValues(Operation *function);

/// Encodes each SPIR-V module in `kernels`. If that is null, there is one
/// module that does nothing.
FailureOr<SmallVector<SmallVector<uint32_t, 0>>>
serializeKernels(gpu::GPUModuleOp kernels, Location loc);

} // namespace mlir::tile

#endif // TILE_LIB_TARGET_SPIRV_LOWERING_H
