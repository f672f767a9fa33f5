//===- MemoryAccess.h - Loads and stores of the GPU-dialect form ----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef TILE_LIB_TARGET_IPU_PREPARE_MEMORYACCESS_H
#define TILE_LIB_TARGET_IPU_PREPARE_MEMORYACCESS_H

#include "Dialect/IPU/IR/Instruction.h"
#include "tile/Dialect/Tile/IR/Tile.h"

#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"

namespace mlir::tile::ipu {

/// What scalar and vector loads and stores have in common.
struct MemoryAccess {
  Value memref, index;
  /// What is loaded or stored.
  Value value;
  bool isStore;
  int64_t alignment;

  static std::optional<MemoryAccess> get(Operation *op) {
    auto describe = [](auto typed, Value value, bool isStore) {
      return MemoryAccess{typed->getOperand(isStore),
                          typed.getIndices().front(), value, isStore,
                          static_cast<int64_t>(typed.getAlignment().value_or(
                              getElementBytes(value.getType())))};
    };
    if (auto load = dyn_cast<memref::LoadOp>(op))
      return describe(load, load, /*isStore=*/false);
    if (auto store = dyn_cast<memref::StoreOp>(op))
      return describe(store, store.getValue(), /*isStore=*/true);
    if (auto load = dyn_cast<vector::LoadOp>(op))
      return describe(load, load, /*isStore=*/false);
    if (auto store = dyn_cast<vector::StoreOp>(op))
      return describe(store, store.getValueToStore(), /*isStore=*/true);
    return std::nullopt;
  }

  int64_t getBytes() const {
    auto vector = dyn_cast<VectorType>(value.getType());
    return getElementBytes(value.getType()) *
           (vector ? vector.getNumElements() : 1);
  }
  bool coversWholeWords() const {
    return alignment >= kWordBytes && getBytes() % kWordBytes == 0;
  }
  bool isPrivate() const {
    return static_cast<bool>(memref.getDefiningOp<memref::AllocaOp>());
  }
};

} // namespace mlir::tile::ipu

#endif // TILE_LIB_TARGET_IPU_PREPARE_MEMORYACCESS_H
