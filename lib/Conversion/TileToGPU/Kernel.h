//===- Kernel.h - A kernel's signature, memory and call -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef TILE_LIB_CONVERSION_TILETOGPU_KERNEL_H
#define TILE_LIB_CONVERSION_TILETOGPU_KERNEL_H

#include "Analysis/Bounds.h"
#include "Conversion/TileToGPU/KernelModule.h"
#include "Dialect/Tile/Transforms/Roles.h"
#include "Target/TargetInfo.h"
#include "tile/Dialect/Tile/IR/Tile.h"

namespace mlir::tile {

/// The kernel of one launch while it is built. Its parameters, its memory and
/// the values at its start come into being as the body asks for them.
class Kernel {
public:
  Kernel(LaunchOp launch, int64_t programThreads, KernelModule &module,
         BoundsAnalysis &analysis, const TargetInfo &target);

  gpu::GPUFuncOp getFunction() const { return function; }
  KernelModule &getModule() const { return module; }

  /// Builds values that the whole kernel can use.
  OpBuilder &getPrologue() { return prologue; }

  /// A scalar of the host.
  Value capture(Quantity quantity);
  /// A memref of the host, flat from its first element.
  Value captureBuffer(Value root);
  Value captureStatusRecord();
  /// The address of the descriptor by which the tensor unit copies boxes of
  /// `memref`. `order` lists its dimensions, the contiguous one last.
  Value captureDescriptor(Value memref, ArrayRef<unsigned> order, int64_t rows,
                          int64_t columns);

  /// The threads of one program, and the number of this one among them.
  int64_t getProgramThreads() const { return programThreads; }
  Value getThreadId() const { return threadId; }
  Value getProgramId(unsigned axis);
  /// A value that the back end knows to be the same in all lanes. The
  /// subgroups of a producer come after the program's own.
  Value getSubgroupId();
  /// Nothing unless the launch has a producer.
  const std::optional<Roles> &getRoles() const { return roles; }

  /// A flat private array.
  Value allocatePrivate(Location loc, Type element, int64_t count);
  /// A flat view of the shared memory of `buffer`.
  Value getSharedView(SharedAllocOp buffer);

  /// Drops the parameters that the body does not use, checks the target's
  /// limits, and calls the kernel where the launch is.
  LogicalResult finish();

private:
  /// Builds a parameter's value on the host, given where the part of the grid
  /// that is launched starts.
  using HostValue = std::function<Value(OpBuilder &, ValueRange gridOffsets)>;

  Value addParameter(Type type, ArrayRef<NamedAttribute> attributes,
                     HostValue hostValue);
  NamedAttribute getRangeAttr(int64_t min, int64_t max);
  bool isInvariant(Value root);
  bool splitsGrid(unsigned axis);
  int64_t getMaxGrid(unsigned axis);
  void reserveSharedMemory();
  void reserveRegisters();
  int64_t getWorkgroupThreads();
  void buildCall();

  LaunchOp launch;
  int64_t programThreads;
  KernelModule &module;
  Bounds &bounds;
  const TargetInfo &target;
  gpu::GPUFuncOp function;
  OpBuilder prologue;
  std::optional<Roles> roles;
  Value ownThreadId, threadId, subgroupId, statusRecord, sharedMemory;
  SmallVector<HostValue> hostValues;
  DenseMap<Quantity, Value> scalars;
  DenseMap<Value, Value> buffers;
  SetVector<Value> writtenRoots;
};

} // namespace mlir::tile

#endif // TILE_LIB_CONVERSION_TILETOGPU_KERNEL_H
