//===- KernelModule.h - What the kernels of a program share ---------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef TILE_LIB_CONVERSION_TILETOGPU_KERNELMODULE_H
#define TILE_LIB_CONVERSION_TILETOGPU_KERNELMODULE_H

#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/IR/BuiltinOps.h"
#include "llvm/ADT/StringMap.h"

namespace mlir::tile {

/// The type that stands for `element` in private and shared memory and in
/// tables, where vectors of i1 would be packed and `index` has no size.
Type getStorageType(Type element);

/// The `gpu.module`, and what its kernels share.
class KernelModule {
public:
  KernelModule(ModuleOp module, StringRef chip);
  static gpu::GPUModuleOp findIn(ModuleOp module);

  /// Renames `op` if its name is taken.
  void insert(Operation *op) { symbols.insert(op); }

  /// The code by which the status record names `message`.
  uint32_t getAssertionCode(StringRef message);
  memref::GlobalOp getStatusRecord();

  /// A flat constant table of the elements of `values`.
  memref::GlobalOp getTable(Location loc, DenseElementsAttr values);

private:
  ModuleOp host;
  gpu::GPUModuleOp device;
  SymbolTable symbols;
  SmallVector<Attribute> messages;
  llvm::StringMap<uint32_t> messageNumbers;
  memref::GlobalOp statusRecord;
  DenseMap<Attribute, memref::GlobalOp> tables;
};

} // namespace mlir::tile

#endif // TILE_LIB_CONVERSION_TILETOGPU_KERNELMODULE_H
