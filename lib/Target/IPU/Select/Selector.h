//===- Selector.h - From the word form to machine code --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef TILE_LIB_TARGET_IPU_SELECT_SELECTOR_H
#define TILE_LIB_TARGET_IPU_SELECT_SELECTOR_H

#include "Dialect/IPU/IR/IPU.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "mlir/Dialect/SCF/IR/SCF.h"

namespace mlir::tile::ipu {

/// Gives each value a virtual register, and lays blocks out in source order.
/// It copies freely, and selects also the ops that a user has absorbed:
/// `coalesceRegisters` removes what is not needed.
class Selector {
public:
  explicit Selector(gpu::GPUFuncOp kernel)
      : kernel(kernel), b(kernel.getLoc(), kernel.getContext()) {}

  LogicalResult run();

private:
  //===--------------------------------------------------------------------===//
  // Values (Selector.cpp)
  //===--------------------------------------------------------------------===//

  Register create(Type type) { return getRegisterFor(type, nextNumber++); }
  Register createMain() { return create(b.getI32Type()); }
  Register define(Value value);
  Register get(Value value);
  Register getArena();
  /// A register that `build` fills, unless one for `key` is in reach already.
  Register materialize(const void *key, Type type,
                       function_ref<void(Register)> build);
  void emitConstant(Register into, Value constant);
  void emitField(Register into, StringRef kind, int64_t index);
  void copy(Register to, Value from);
  /// Takes a constant source as an immediate where the instruction can.
  void emit(StringRef mnemonic, Register result, ValueRange sources);

  LogicalResult selectBlock(Block &block);
  LogicalResult selectOp(Operation *op);
  LogicalResult selectPlainOp(Operation *op);
  void selectBinary(Operation *op, StringRef mnemonic);
  bool selectMask(arith::AndIOp op);
  void selectMove(arith::BitcastOp op);
  void selectAccess(StringRef mnemonic, Register data, Value offset, Value step,
                    Value next);

  /// A register that is zero exactly if a condition is false, or exactly if it
  /// is true.
  struct Test {
    Register word;
    bool isInverted;
  };
  Test selectComparison(arith::CmpIOp op);
  Test getTest(Value condition);

  //===--------------------------------------------------------------------===//
  // Control flow (SelectControlFlow.cpp)
  //===--------------------------------------------------------------------===//

  void startBlock(Block *block);
  Block *createBlock();
  /// Goes on in a new block if `condition` holds.
  void branchUnless(Value condition, Block *target);
  /// Copies all at once.
  void pass(ValueRange from, ValueRange to);
  void alias(ValueRange values, ValueRange sources);

  LogicalResult select(scf::IfOp op);
  LogicalResult select(scf::ForOp op);
  LogicalResult select(scf::WhileOp op);

  gpu::GPUFuncOp kernel;
  MachineBuilder b;
  /// The blocks, until all are there.
  Region code;
  uint32_t nextNumber = 1;
  DenseMap<Value, Register> registers;
  DenseMap<Value, Test> comparisons;
  /// Constants and fields, for each enclosing region.
  SmallVector<DenseMap<const void *, Register>> scopes;
  /// In an innermost loop, the jump into it and the number of its scope.
  Operation *loopEntry = nullptr;
  size_t loopScope = 0;
  SetVector<Attribute> fields;
};

} // namespace mlir::tile::ipu

#endif // TILE_LIB_TARGET_IPU_SELECT_SELECTOR_H
