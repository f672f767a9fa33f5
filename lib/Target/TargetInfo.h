//===- TargetInfo.h - A target, as data -----------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef TILE_LIB_TARGET_TARGETINFO_H
#define TILE_LIB_TARGET_TARGETINFO_H

#include "mlir/Support/LLVM.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

#include <array>
#include <cstdint>
#include <optional>

namespace mlir {
class Location;
} // namespace mlir

namespace mlir::tile {

/// The width of one bank of shared memory.
constexpr int64_t kBankBytes = 4;

/// Selects a chip's back end, and its table in the emulator.
enum class Architecture { NVPTX, AMDGCN, SPIRV, AIR, IPU };

/// Selects a chip's list of matrix instructions.
enum class MatrixUnit { None, Ampere, Hopper, CDNA2, CDNA3, RDNA3, Apple };

/// What shared code may know about a chip. It asks about capabilities, never
/// about the vendor.
struct TargetInfo {
  StringRef chip;
  Architecture architecture;
  /// A power of two.
  int64_t subgroupSize;
  int64_t maxThreads;
  std::array<int64_t, 3> maxGrid;
  /// The most threads, over all programs, along the first axis of a grid.
  int64_t maxGridThreads;
  /// The widest access of one thread, to global or shared memory.
  int64_t maxAccessBytes;
  /// The unit in which global memory is fetched.
  int64_t sectorBytes;
  int64_t maxSharedBytes;
  int64_t sharedBytesPerCore;
  int64_t sharedBanks;
  /// Memory for the tiles of one thread that do not fit its registers.
  int64_t maxPrivateBytes;
  /// Registers are 32 bits wide.
  int64_t maxRegistersPerThread;
  int64_t registersPerCore;
  int64_t maxThreadsPerCore;
  /// A thread gets its registers in multiples of this.
  int64_t registerGranule;
  /// Every program has `maxThreads` threads and a core to itself, whatever its
  /// launch says of threads and occupancy.
  bool hasFixedThreads = false;
  /// Loops cost nothing and loads have no latency, so unrolling gains nothing.
  bool hasFreeLoops = false;
  /// The narrowest store of the hardware. Above one byte, buffers that are only
  /// aligned this far get a version of their own.
  int64_t minStoreBytes = 1;
  /// Whether integers of 64 bits are so slow that the fast version should bound
  /// the sizes of memrefs.
  bool hasSlowWideIntegers = false;
  MatrixUnit matrixUnit = MatrixUnit::None;
  /// Whether threads can copy from global to shared memory without waiting.
  bool hasAsyncCopies = false;
  /// Whether one thread can start the copy of a whole block, by a descriptor.
  bool hasTensorCopies = false;

  /// The most programs of `threads` threads along `axis` of one launch.
  int64_t getMaxGrid(unsigned axis, int64_t threads) const;

  /// The registers that each of `residentThreads` threads on a core can have.
  int64_t getRegisterBudget(int64_t residentThreads) const;

  /// Occupancy is the number of subgroups on a core's busiest scheduler.
  int64_t getOccupancy(int64_t residentThreads) const;

  /// The registers that each thread can have at `occupancy`.
  int64_t getRegistersAt(int64_t occupancy) const;
};

ArrayRef<TargetInfo> getTargets();

/// The sizes that `chip` can be compiled for, smallest first.
SmallVector<int64_t> getSubgroupSizes(StringRef chip);

/// Returns null for an unknown chip. A suffix, as in `vulkan:8`, chooses among
/// the subgroup sizes of a chip.
const TargetInfo *lookupTarget(StringRef chip);

/// As above, but an unknown chip is an error that lists the known ones.
/// Given an architecture, only its chips are known.
const TargetInfo *
lookupTarget(StringRef chip, Location loc,
             std::optional<Architecture> architecture = std::nullopt);

} // namespace mlir::tile

#endif // TILE_LIB_TARGET_TARGETINFO_H
