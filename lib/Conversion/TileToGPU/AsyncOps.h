//===- AsyncOps.h - The ops that spell asynchronous work ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef TILE_LIB_CONVERSION_TILETOGPU_ASYNCOPS_H
#define TILE_LIB_CONVERSION_TILETOGPU_ASYNCOPS_H

#include "Dialect/Tile/Transforms/IndexBuilder.h"
#include "Target/MatrixInstruction.h"

namespace mlir::tile {

/// A factor of an instruction that reads shared memory itself.
struct DirectFactor {
  /// The words of a fragment, or one descriptor.
  SmallVector<Value> operands;
  bool isUnsigned = false;
  /// Whether the rows in memory run across the summed axis.
  bool isTransposed = false;

  bool isInRegisters() const { return operands.size() > 1; }
};

/// Spells copies, barriers and products that complete later. Only NVIDIA's
/// chips have them so far. Addresses in shared memory are i32.
class AsyncOps {
public:
  explicit AsyncOps(const IndexBuilder &build)
      : build(build), builder(build.builder), loc(build.loc) {}

  Value getAddress(Value view, Value position);
  /// Shows the thread's writes to shared memory to the units that follow.
  void publishSharedWrites();

  /// Copies `count` elements, of which those past `present` are zero. A null
  /// `present` means all.
  void copy(Value source, Value from, Value view, Value to, int64_t count,
            Value present);
  /// Closes a group of copies, and waits for all groups but `pending`.
  void waitForCopies(int64_t pending);
  /// `box` has the slowest coordinate first.
  void copyTensor(Value address, Value descriptor, ValueRange box,
                  Value barrier);

  void initBarrier(Value barrier, int64_t arrivals);
  void arriveAtBarrier(Value barrier, Value condition);
  /// Arrives, and makes the trip also wait for `bytes` from tensor copies.
  void expectBytes(Value barrier, int64_t bytes);
  void waitForBarrier(Value barrier, Value parity);

  /// True in one lane of the subgroup.
  Value electLane();
  /// A barrier for the first `threads` threads.
  void synchronize(int64_t threads);
  void changeRegisters(int64_t from, int64_t to);

  /// The part of a matrix descriptor that is not constant.
  Value describeAddress(Value address);
  /// A descriptor of the panels that start `offset` bytes from there.
  Value describeMatrix(Value described, int64_t offset, int64_t rowBytes,
                       int64_t rows, bool isTransposed);

  /// `pinned` are all registers that the products use. They are replaced by
  /// values that a back end cannot compute later, or read earlier.
  void beginProducts(ArrayRef<Value *> pinned);
  void waitForProducts(int64_t pending, ArrayRef<Value *> pinned);
  /// Adds to `sums`, or starts them if they are null.
  void multiply(const MatrixInstruction &instruction, const DirectFactor &lhs,
                const DirectFactor &rhs, MutableArrayRef<Value> sums);
  void commitProducts();

private:
  Value toWord(IndexBuilder::Operand number);
  SmallVector<Value> emit(const Twine &text, ValueRange inputs,
                          TypeRange outputs = {}, ValueRange tied = {});
  void pin(const Twine &text, ArrayRef<Value *> pinned);

  IndexBuilder build;
  OpBuilder &builder;
  Location loc;
};

} // namespace mlir::tile

#endif // TILE_LIB_CONVERSION_TILETOGPU_ASYNCOPS_H
