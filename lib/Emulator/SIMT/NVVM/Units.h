//===- Units.h - Matrix units, copy engines and mbarriers -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef TILE_LIB_EMULATOR_SIMT_NVVM_UNITS_H
#define TILE_LIB_EMULATOR_SIMT_NVVM_UNITS_H

// One function for each instruction, which serves its intrinsic and its inline
// PTX alike. A copy or a product takes effect at once, but its memory stays in
// flight until a wait covers it, so no program can tell that it ended early.

#include "Emulator/SIMT/Engine/MatrixProduct.h"
#include "Emulator/SIMT/NVVM/NVVM.h"

namespace mlir::tile::simt::nvvm {

constexpr unsigned kWarpgroupSize = 4 * kWarpSize;
/// What `ldmatrix`, `wgmma` and tensor copies move in one piece.
constexpr uint64_t kChunkBytes = 16;

/// Where a swizzle within spans of `spanBytes`, or zero, puts `address`.
inline uint64_t swizzle(uint64_t address, uint64_t spanBytes) {
  return spanBytes ? address ^ (address >> 3 & (spanBytes - kChunkBytes))
                   : address;
}

//===--- Products ---------------------------------------------------------===//

/// Takes a word such as `m16n8k16`, and sets the shape of `product`.
bool takeShape(Modifiers &modifiers, MatrixProduct &product);
std::optional<MatrixElement> takeElement(Modifiers &modifiers);

/// Spreads the registers that each lane holds from `first` on into a warp's 16
/// rows of A.
std::vector<uint32_t> gatherLeftFactor(const MatrixProduct &product,
                                       llvm::ArrayRef<uint64_t *> lanes,
                                       unsigned first);
/// Adds `a * b` to the accumulators that each lane holds from `first` on, and
/// puts the sums after them.
void accumulateInLanes(const MatrixProduct &product, llvm::ArrayRef<uint32_t> a,
                       llvm::ArrayRef<uint32_t> b,
                       llvm::ArrayRef<uint64_t *> lanes, unsigned first);

/// `mma.sync` on the 32-bit registers of A, B and C. Returns those of D.
Scalars multiplyInWarp(Emitter &emitter, const MatrixProduct &product,
                       llvm::ArrayRef<Value *> registers);
Scalars loadMatrices(Emitter &emitter, Pointer row, unsigned count,
                     bool transposes);
void storeMatrices(Emitter &emitter, Pointer row,
                   llvm::ArrayRef<Value *> registers, bool transposes);

/// The operands of `wgmma.mma_async`.
struct WarpgroupProduct {
  MatrixProduct product;
  /// A is in four registers or behind one descriptor.
  Scalars accumulators, a;
  Value *b, *accumulates;
  bool negates = false, transposesA = false, transposesB = false;
};

Scalars multiplyInWarpgroup(Emitter &emitter, const WarpgroupProduct &operands);
void fenceWarpgroup(Emitter &emitter);
void setRegisterCount(Emitter &emitter, uint64_t count, bool increases);

/// Finds the uses of registers that `wgmma` has in flight, and missing fences.
Findings findRegisterHazards(const llvm::Function &kernel);

//===--- Groups of operations ---------------------------------------------===//

enum class GroupKind {
  Copies,
  BulkCopies,
  /// Bulk copies, of which a wait covers only the reads.
  BulkReads,
  Products,
};

void commitGroup(Emitter &emitter, GroupKind kind, Value *guard = nullptr);
/// Waits for all groups but the latest `pending`.
void waitForGroups(Emitter &emitter, GroupKind kind, Value *pending,
                   Value *guard = nullptr);

//===--- Copies -----------------------------------------------------------===//

// Here and below, the guard of the first pointer is that of the instruction.

/// `cp.async`: reads `sourceBytes`, and fills the rest of `bytes` with zeros.
void copyAsynchronously(Emitter &emitter, Pointer target, Pointer source,
                        uint64_t bytes, Value *sourceBytes);
void loadTensor(Emitter &emitter, Pointer target, Pointer map,
                llvm::ArrayRef<Value *> coordinates, Pointer mbarrier);
void storeTensor(Emitter &emitter, Pointer source, Pointer map,
                 llvm::ArrayRef<Value *> coordinates);
void prefetchTensorMap(Emitter &emitter, Pointer map);
void fenceProxy(Emitter &emitter, bool shared, bool global,
                Value *guard = nullptr);

//===--- Mbarriers --------------------------------------------------------===//

/// Describes what an instruction that `writes`, or uses, an mbarrier touches.
const AccessSite &addMbarrierSite(Emitter &emitter, Pointer mbarrier,
                                  llvm::StringRef what, bool writes = false);

void initMbarrier(Emitter &emitter, const Pointer &mbarrier, Value *count);
void invalidateMbarrier(Emitter &emitter, const Pointer &mbarrier);
void expectBytes(Emitter &emitter, const Pointer &mbarrier, Value *bytes);
/// Expects `bytes` and arrives `count` times. Returns the state, as an i64.
Value *arriveAtMbarrier(Emitter &emitter, const Pointer &mbarrier, Value *count,
                        Value *bytes);
/// `cp.async.mbarrier.arrive`, which `counts` as an arrival if it is `noinc`.
void arriveAfterCopies(Emitter &emitter, const Pointer &mbarrier, bool counts);
/// `try_wait` for a parity or a state. It waits until it can give true.
void waitForMbarrier(Emitter &emitter, const Pointer &mbarrier, Value *phase,
                     bool isParity);

} // namespace mlir::tile::simt::nvvm

#endif // TILE_LIB_EMULATOR_SIMT_NVVM_UNITS_H
