//===- Streams.h - Loads that feed a matrix unit --------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef TILE_LIB_DIALECT_TILE_TRANSFORMS_STREAMS_H
#define TILE_LIB_DIALECT_TILE_TRANSFORMS_STREAMS_H

#include "Analysis/Bounds.h"
#include "Target/TargetInfo.h"
#include "tile/Dialect/Tile/IR/Tile.h"

#include "mlir/Dialect/SCF/IR/SCF.h"

// There are three ways to start such loads early, from the best down: a thread
// of their own, copies that a loop starts some trips ahead, and registers that
// it fills one trip ahead.

namespace mlir::tile {

/// More slots than this hide no more latency.
constexpr int64_t kMaxSlots = 4;
/// The most that a size of a memref may be, and a stride in bytes, for the
/// tensor unit to copy from it.
constexpr int64_t kMaxTensorSize = int64_t{1} << 30;
constexpr int64_t kMaxTensorStride = int64_t{1} << 39;

/// A load, and the store in the same block that puts it in a panel buffer.
struct Stream {
  LoadOp load;
  PanelStoreOp store;
  /// Whether a `tile.copy` can replace both.
  bool isCopyable = false;
  /// Whether the tensor unit can make that copy, for a producer.
  bool suitsProducer = false;
  /// Whether the store is directly in a loop that could run the load early.
  bool canRunAhead = false;

  SharedAllocOp getBuffer() const;
  int64_t getSlotBytes(const TargetInfo &target) const;

  /// Gives the buffer `slots` slots, and moves it before `point`.
  void growBuffer(int64_t slots, Operation *point) const;
  /// Makes the products read `slot` of the buffer.
  void setSlot(Value slot) const;
  /// Builds the copy that fills `slot`.
  CopyOp buildCopy(OpBuilder &builder, Value slot, Value ring = nullptr) const;
  /// Erases the store, and the load unless something else needs it.
  void erase() const;
};

/// The shared memory that `launch` needs up to its last product, without the
/// buffers of `streams`.
int64_t measureOtherBuffers(LaunchOp launch, ArrayRef<Stream> streams,
                            const TargetInfo &target);

/// How many slots of `slotBytes` to keep beside `otherBytes` of shared memory,
/// if up to `programs` could share a core.
int64_t countSlots(int64_t slotBytes, int64_t otherBytes, int64_t programs,
                   const TargetInfo &target);

/// Hands the copies of `streams` to a producer. Fails, and changes nothing, if
/// none of them is in a loop, or shared memory, registers or the kernel's
/// parameters do not suffice.
LogicalResult addProducer(LaunchOp launch, ArrayRef<Stream> streams,
                          const TargetInfo &target);

/// Makes `loop` start the copies of `streams` some trips ahead. Fails, and
/// changes nothing, if shared memory does not suffice.
LogicalResult copyAhead(scf::ForOp loop, ArrayRef<Stream> streams,
                        const TargetInfo &target);

/// Makes `loop` run the loads of `streams` one trip ahead if registers
/// suffice, and else as late as it can.
void loadAhead(scf::ForOp loop, ArrayRef<Stream> streams,
               const TargetInfo &target);

/// Replaces `loop` by one that also carries `starts`, and returns it. The new
/// values go round unchanged, until the caller changes what the loop yields.
scf::ForOp addCarried(scf::ForOp loop, ValueRange starts);

/// Applies the best of the three ways to each stream of `launch`.
void pipelineStreams(LaunchOp launch, const TargetInfo &target);

} // namespace mlir::tile

#endif // TILE_LIB_DIALECT_TILE_TRANSFORMS_STREAMS_H
