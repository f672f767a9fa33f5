//===- KernelsToLLVM.h - Lowering shared by LLVM targets ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef TILE_LIB_CONVERSION_KERNELSTOLLVM_KERNELSTOLLVM_H
#define TILE_LIB_CONVERSION_KERNELSTOLLVM_KERNELSTOLLVM_H

#include "mlir/Conversion/LLVMCommon/TypeConverter.h"
#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"

namespace mlir::tile {

/// Integer attributes of a lowered kernel: its threads, and its bytes of shared
/// memory, which either the code declares or the launch requests.
constexpr llvm::StringLiteral kThreadsAttrName = "tile.threads";
constexpr llvm::StringLiteral kStaticSharedAttrName = "tile.static_shared";
constexpr llvm::StringLiteral kDynamicSharedAttrName = "tile.dynamic_shared";

/// How a target's LLVM IR describes memory.
struct MemoryModel {
  unsigned globalSpace;
  unsigned sharedSpace;
  unsigned privateSpace;
  /// More shared memory than this must be requested by the launch.
  int64_t maxStaticSharedBytes;
  uint64_t maxParameterBytes;
  /// The synchronisation scope that covers one device.
  StringRef deviceScope;
};

/// What differs between the targets that go through LLVM.
class KernelLoweringHooks {
public:
  virtual ~KernelLoweringHooks() = default;

  /// The dialect of the target's own ops.
  virtual StringRef getDialectName() const = 0;

  virtual MemoryModel getMemoryModel() const = 0;

  /// Marks `kernel` as one, or reports why the target cannot take it.
  virtual LogicalResult finishKernel(LLVM::LLVMFuncOp kernel,
                                     int32_t threads) const = 0;

  /// Adds patterns for the `gpu` ops inside kernels, the approximations that
  /// `tile-expand-math` leaves, and the math functions that need a library.
  /// The shared patterns have a benefit of one.
  virtual void populatePatterns(LLVMTypeConverter &converter,
                                RewritePatternSet &patterns) const = 0;
};

/// Whether `name` is an identifier of C, and so of most assemblers.
bool isIdentifier(StringRef name);

/// Whether LLVM has no instruction that computes the op exactly on a GPU.
bool needsMathLibrary(OperationName name);

/// Lowers every kernel of `module` to an `llvm.func`. A memref becomes the
/// pointer to its first element. A call of a library function has a `NameLoc`
/// that names the op for which it stands.
LogicalResult convertKernelsToLLVM(gpu::GPUModuleOp module,
                                   const KernelLoweringHooks &hooks);

} // namespace mlir::tile

#endif // TILE_LIB_CONVERSION_KERNELSTOLLVM_KERNELSTOLLVM_H
