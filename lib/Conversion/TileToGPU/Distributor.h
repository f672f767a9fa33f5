//===- Distributor.h - From tiles to one thread's code --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef TILE_LIB_CONVERSION_TILETOGPU_DISTRIBUTOR_H
#define TILE_LIB_CONVERSION_TILETOGPU_DISTRIBUTOR_H

#include "Analysis/Layout.h"
#include "Conversion/TileToGPU/Kernel.h"
#include "Conversion/TileToGPU/KernelSize.h"
#include "Dialect/Tile/Transforms/IndexBuilder.h"

#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Dialect/SCF/IR/SCF.h"

namespace mlir::tile {

class AsyncOps;
struct MatrixPlan;

/// Writes the body of a kernel from that of a launch.
///
/// A thread's registers of a tile are handled a *chunk* at a time: a vector of
/// neighbouring elements, or a scalar. Consecutive ops on one layout share a
/// loop over the chunks, in which values stay SSA. Only a tile that outlives
/// its loop gets a private array.
///
/// A hidden slot holds a value that its tile could hold, never an undefined
/// one: a division may be unguarded on the strength of the tile's range.
class Distributor {
public:
  Distributor(Kernel &kernel, BoundsAnalysis &analysis,
              const TargetInfo &target, bool fusesMultiplyAdd);

  LogicalResult lower(LaunchOp launch);

private:
  struct ChunkLoop {
    Layout layout;
    /// The elements in one chunk.
    int64_t size;
    /// The number of the current chunk.
    Value counter;
    /// Null if there is only one chunk.
    scf::ForOp op;
    DenseMap<Value, Value> chunks;
  };

  /// Where the chunks of a tile were computed, should a later loop need them.
  struct Definition {
    Value chunk, firstRegister;
    Operation *after;
  };

  //===--------------------------------------------------------------------===//
  // Loops, chunks and coordinates (Distributor.cpp, Coordinates.cpp)
  //===--------------------------------------------------------------------===//

  LogicalResult lowerBlock(Block &block);
  LogicalResult lowerOp(Operation *op);
  IndexBuilder index() { return {builder, loc}; }
  AsyncOps async();

  /// Goes on in the open loop if it is over `layout`, or opens one.
  void enterLoop(const Layout &layout);
  void enterLoop(Value tile);
  void leaveLoop();
  int64_t getChunkSize(const Layout &layout) const;

  Value getScalar(Quantity quantity);
  /// The current chunk of `tile`, or the scalar that it is.
  Value getChunk(Value tile);
  void setChunk(Value tile, Value chunk);
  /// An array that holds each chunk of `tile` from when it is computed.
  Value getArray(Value tile);
  Value allocateArray(Value tile);

  /// These move aligned pieces of any flat memref.
  Value readArray(Value array, Value position, Type element, int64_t count);
  Operation *writeArray(Value array, Value position, Value chunk);

  Type getChunkType(Type element, int64_t count);
  Value getZero(Type element);
  Value splat(Value scalar, int64_t count);
  SmallVector<Value> getElements(Value chunk);
  Value slice(Value chunk, int64_t first, int64_t count);
  Value concatenate(ArrayRef<Value> parts);

  /// The coordinate in `dim` of the current chunk's first element is the sum of
  /// a part that depends on the thread and one that depends on the chunk.
  Value getThreadCoordinate(int64_t dim);
  Value getChunkCoordinate(int64_t dim);
  /// The coordinate of register `reg` under any `layout`.
  Value getSlotCoordinate(const Layout &layout, int64_t dim, Value reg);
  /// That of the chunk's `element`th element.
  Value getCoordinate(int64_t dim, int64_t element);
  /// The same, but such that `count` elements from it lie within `extent`.
  Value getClampedCoordinate(int64_t dim, int64_t element, int64_t extent,
                             int64_t count = 1);
  Value getFirstRegister();
  /// The number that register would have with only the dimensions in `dims`.
  Value getFirstRegister(ArrayRef<int64_t> dims);
  /// Whether no thread before this one holds the same elements.
  Value isFirstHolder();
  /// Whether the chunk's `element`th element lies within `extent` in `dim`.
  Value isVisible(int64_t dim, int64_t element, int64_t extent);

  /// Builds `body` under `condition`. If it returns a value, the result is that
  /// value, or the one from `otherwise`.
  Value guard(Value condition, function_ref<Value()> body,
              function_ref<Value()> otherwise = nullptr);

  //===--------------------------------------------------------------------===//
  // Op families (Lower*.cpp)
  //===--------------------------------------------------------------------===//

  void lowerScalarOp(Operation *op);
  void lowerElementwise(Operation *op);
  void lower(BroadcastOp op);
  /// Whether `tile` is computed anew in each loop that uses it.
  static bool isRecomputed(Value tile);
  Value recompute(Value tile);
  Value recompute(IotaOp op);
  Value recompute(arith::ConstantOp op);
  void allowFusion(Operation *op);

  /// Where a chain of views starts in its root, and whether they are valid.
  std::pair<Value, Value> locateView(Value memref);
  class GlobalAccess;
  void lower(LoadOp op);
  void lower(StoreOp op);
  void lower(cf::AssertOp op);

  class IndexedAccess;
  void lower(GatherOp op);
  void lower(ScatterOp op);
  void lower(AtomicOp op);
  void lower(AtomicCASOp op);
  /// Updates one element, given how to get an operand's, and returns the old.
  using AtomicEmitter = function_ref<Value(
      Value buffer, Value position, function_ref<Value(Value)> getElement)>;
  void lowerAtomic(IndexedAccessOpInterface op, MemoryOrder order,
                   AtomicEmitter emit);

  /// For an op that leaves each element in its slot.
  void lowerRelabeling(Operation *op);
  void lowerMove(Operation *op, ValueRange symbols);

  SmallVector<Value> applyMap(AffineMap map, ValueRange coordinates,
                              ValueRange symbols);
  /// Shuffles a scalar of any type.
  Value shuffle(Value value, gpu::ShuffleMode mode, Value operand);

  class SegmentScan;
  void lower(PartialScanOp op);
  void lower(FinishScanOp op);
  /// Runs the combiner of `op` for register `reg` of its tiles if `condition`
  /// holds, and gives `otherwise` if not.
  SmallVector<Value> combineIf(Operation *op, Value reg, Value condition,
                               ValueRange left, ValueRange right,
                               ValueRange otherwise);
  SmallVector<Value> combine(Region &combiner, ValueRange left,
                             ValueRange right);

  class SharedAccess;
  void lower(SharedRemapOp op);
  void lower(SharedLoadOp op);
  void lower(SharedStoreOp op);
  void lower(SharedStorePartOp op);

  class PanelAccess;
  void lower(PanelStoreOp op);
  void lower(CopyOp op);
  void lower(CopyWaitOp op);

  class MatrixFactor;
  LogicalResult lower(MmaOp op);
  void lower(MmaWaitOp op);
  void multiplyInRegisters(MmaOp op, const MatrixPlan &plan);
  void multiplyDirectly(MmaOp op, const MatrixPlan &plan);
  /// These move all registers of an array for `tile`, in straight code.
  SmallVector<Value> readRegisters(Value array, Value tile);
  void writeRegisters(Value array, Value tile, ArrayRef<Value> registers);
  /// Like `concatenate`, but one element gives a vector too.
  Value toVector(ArrayRef<Value> parts);

  enum class RingSide { Full, Empty };
  LogicalResult lower(ProducerOp op);
  void lower(RingAcquireOp op);
  void lower(RingWaitOp op);
  void lower(RingReleaseOp op);
  void lowerTensorCopy(CopyOp op);
  Value getRingBarrier(Value ring, RingSide side, Value slot);
  /// Waits until the ring's next slot is on `side`, and returns it.
  Value takeSlot(Value ring, RingSide side);

  void lowerReduction(vector::CombiningKind kind, Value source, int64_t axis,
                      Value result);
  Value reduceAcrossLanes(vector::CombiningKind kind, Value value,
                          int64_t count, int64_t stride);

  LogicalResult lower(scf::IfOp op);
  LogicalResult lower(scf::ForOp op);
  LogicalResult lower(scf::WhileOp op);
  /// Gives each tile among `values` the array of its twin, or a new one.
  void shareArrays(ValueRange values, ValueRange twins = {});
  /// Copies the tiles of `from` into the arrays of `to`, all at once, and
  /// returns the scalars of `from`.
  SmallVector<Value> pass(ValueRange from, ValueRange to);
  void setScalars(ValueRange values, ValueRange lowered);

  Kernel &kernel;
  BoundsAnalysis &analysis;
  const TargetInfo &target;
  bool fusesMultiplyAdd;
  LaunchOp launch;
  SizeMeter meter;
  OpBuilder builder;
  /// That of the op being lowered.
  Location loc;

  std::optional<ChunkLoop> loop;
  /// Scalars, and the views of shared buffers.
  DenseMap<Value, Value> scalars;
  DenseMap<Value, Value> arrays;
  DenseMap<Value, Definition> definitions;
  /// For the array of a tile that a loop carries, the one that stands in for it
  /// while products overlap.
  DenseMap<Value, Value> runningSums;
  DenseMap<Value, Value> ringCounters;
};

} // namespace mlir::tile

#endif // TILE_LIB_CONVERSION_TILETOGPU_DISTRIBUTOR_H
