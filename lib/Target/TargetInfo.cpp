//===- TargetInfo.cpp - A target, as data ---------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Target/TargetInfo.h"

#include "mlir/IR/Diagnostics.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/MathExtras.h"

using namespace mlir;
using namespace mlir::tile;

static constexpr int64_t kSchedulersPerCore = 4;

static constexpr TargetInfo
describeNvidia(StringRef chip, int64_t sharedKiB, int64_t threadsPerCore,
               MatrixUnit unit = MatrixUnit::Ampere) {
  return {.chip = chip,
          .architecture = Architecture::NVPTX,
          .subgroupSize = 32,
          .maxThreads = 1024,
          .maxGrid = {INT32_MAX, 65535, 65535},
          .maxGridThreads = INT64_MAX,
          .maxAccessBytes = 16,
          .sectorBytes = 32,
          .maxSharedBytes = sharedKiB * 1024,
          .sharedBytesPerCore = sharedKiB * 1024,
          .sharedBanks = 32,
          .maxPrivateBytes = int64_t{256} * 1024,
          .maxRegistersPerThread = 255,
          .registersPerCore = 65536,
          .maxThreadsPerCore = threadsPerCore,
          .registerGranule = 8,
          .matrixUnit = unit,
          .hasAsyncCopies = true,
          .hasTensorCopies = unit == MatrixUnit::Hopper};
}

/// A core is a compute unit, or from gfx10 on a pair of them. Each of its SIMDs
/// holds up to `wavesPerSIMD` waves, which share `registersPerLane`.
static constexpr TargetInfo
describeAMD(StringRef chip, int64_t waveSize, int64_t wavesPerSIMD,
            int64_t registersPerLane, int64_t registerGranule,
            int64_t sharedKiBPerCore, MatrixUnit unit) {
  return {.chip = chip,
          .architecture = Architecture::AMDGCN,
          .subgroupSize = waveSize,
          .maxThreads = 1024,
          .maxGrid = {INT32_MAX, 65535, 65535},
          .maxGridThreads = UINT32_MAX,
          .maxAccessBytes = 16,
          .sectorBytes = 32,
          .maxSharedBytes = int64_t{64} * 1024,
          .sharedBytesPerCore = sharedKiBPerCore * 1024,
          .sharedBanks = 32,
          .maxPrivateBytes = int64_t{112} * 1024,
          .maxRegistersPerThread = 256,
          .registersPerCore = kSchedulersPerCore * waveSize * registersPerLane,
          .maxThreadsPerCore = kSchedulersPerCore * waveSize * wavesPerSIMD,
          .registerGranule = registerGranule,
          .matrixUnit = unit};
}

/// The limits are those of nearly every desktop driver; the runtime checks each
/// kernel against its device. Vulkan does not show registers, so those figures
/// are typical ones.
static constexpr TargetInfo describeVulkan(int64_t subgroupSize) {
  return {.chip = "vulkan",
          .architecture = Architecture::SPIRV,
          .subgroupSize = subgroupSize,
          .maxThreads = 1024,
          .maxGrid = {65535, 65535, 65535},
          .maxGridThreads = INT64_MAX,
          .maxAccessBytes = 16,
          .sectorBytes = 32,
          .maxSharedBytes = int64_t{32} * 1024,
          .sharedBytesPerCore = int64_t{64} * 1024,
          .sharedBanks = 32,
          .maxPrivateBytes = int64_t{64} * 1024,
          .maxRegistersPerThread = 128,
          .registersPerCore = 65536,
          .maxThreadsPerCore = 2048,
          .registerGranule = 8};
}

/// Apple publishes the limits of threads and threadgroup memory. The figures of
/// a core and of private memory are estimates.
static constexpr TargetInfo describeApple() {
  return {.chip = "apple",
          .architecture = Architecture::AIR,
          .subgroupSize = 32,
          .maxThreads = 1024,
          .maxGrid = {INT32_MAX, 65535, 65535},
          .maxGridThreads = UINT32_MAX,
          .maxAccessBytes = 16,
          .sectorBytes = 32,
          .maxSharedBytes = int64_t{32} * 1024,
          .sharedBytesPerCore = int64_t{64} * 1024,
          .sharedBanks = 32,
          .maxPrivateBytes = int64_t{64} * 1024,
          .maxRegistersPerThread = 128,
          .registersPerCore = 53248,
          .maxThreadsPerCore = 1024,
          .registerGranule = 4,
          .matrixUnit = MatrixUnit::Apple};
}

/// A core is a tile, and a thread one of its workers. Shared memory and private
/// tiles leave room in the tile's 624 KiB for code and data.
static constexpr TargetInfo describeIPU(StringRef chip) {
  return {.chip = chip,
          .architecture = Architecture::IPU,
          .subgroupSize = 1,
          .maxThreads = 6,
          .maxGrid = {INT32_MAX, INT32_MAX, INT32_MAX},
          .maxGridThreads = INT64_MAX,
          .maxAccessBytes = 8,
          .sectorBytes = 8,
          .maxSharedBytes = int64_t{256} * 1024,
          .sharedBytesPerCore = int64_t{256} * 1024,
          .sharedBanks = 2,
          .maxPrivateBytes = int64_t{64} * 1024,
          .maxRegistersPerThread = 8,
          .registersPerCore = 48,
          .maxThreadsPerCore = 6,
          .registerGranule = 1,
          .hasFixedThreads = true,
          .hasFreeLoops = true,
          .minStoreBytes = 4,
          .hasSlowWideIntegers = true};
}

static constexpr TargetInfo kTargets[] = {
    describeNvidia("sm_80", 163, 2048),
    describeNvidia("sm_89", 99, 1536),
    describeNvidia("sm_90", 227, 2048, MatrixUnit::Hopper),
    describeNvidia("sm_100", 227, 2048),
    describeNvidia("sm_120", 99, 1536),
    describeAMD("gfx906", 64, 10, 256, 4, 64, MatrixUnit::None),
    describeAMD("gfx90a", 64, 8, 512, 8, 64, MatrixUnit::CDNA2),
    describeAMD("gfx942", 64, 8, 512, 8, 64, MatrixUnit::CDNA3),
    describeAMD("gfx1100", 32, 16, 1536, 24, 128, MatrixUnit::RDNA3),
    describeVulkan(32),
    describeApple(),
    describeIPU("ipu2"),
    describeIPU("ipu21"),
};

static constexpr TargetInfo kOtherSubgroupSizes[] = {
    describeVulkan(4),  describeVulkan(8),   describeVulkan(16),
    describeVulkan(64), describeVulkan(128),
};

int64_t TargetInfo::getMaxGrid(unsigned axis, int64_t threads) const {
  return std::min(maxGrid[axis], maxGridThreads / (axis == 0 ? threads : 1));
}

int64_t TargetInfo::getRegisterBudget(int64_t residentThreads) const {
  return getRegistersAt(getOccupancy(residentThreads));
}

int64_t TargetInfo::getOccupancy(int64_t residentThreads) const {
  return llvm::divideCeilSigned(residentThreads,
                                kSchedulersPerCore * subgroupSize);
}

int64_t TargetInfo::getRegistersAt(int64_t occupancy) const {
  int64_t share =
      registersPerCore / (kSchedulersPerCore * subgroupSize * occupancy);
  return std::min(maxRegistersPerThread, share - share % registerGranule);
}

ArrayRef<TargetInfo> tile::getTargets() { return kTargets; }

/// The rows of a chip: one for each subgroup size, the usual one first.
static SmallVector<const TargetInfo *> getRows(StringRef chip) {
  SmallVector<const TargetInfo *> rows;
  for (const TargetInfo &target :
       llvm::concat<const TargetInfo>(kTargets, kOtherSubgroupSizes))
    if (target.chip == chip)
      rows.push_back(&target);
  return rows;
}

SmallVector<int64_t> tile::getSubgroupSizes(StringRef chip) {
  SmallVector<int64_t> sizes;
  for (const TargetInfo *row : getRows(chip))
    sizes.push_back(row->subgroupSize);
  llvm::sort(sizes);
  return sizes;
}

const TargetInfo *tile::lookupTarget(StringRef chip) {
  auto [name, size] = chip.split(':');
  for (const TargetInfo *row : getRows(name))
    if (chip == name || size == std::to_string(row->subgroupSize))
      return row;
  return nullptr;
}

const TargetInfo *tile::lookupTarget(StringRef chip, Location loc,
                                     std::optional<Architecture> architecture) {
  auto fits = [&](const TargetInfo &target) {
    return !architecture || target.architecture == *architecture;
  };
  const TargetInfo *target = lookupTarget(chip);
  if (target && fits(*target))
    return target;
  InFlightDiagnostic error = emitError(loc);
  auto [name, size] = chip.split(':');
  if (!target && lookupTarget(name)) {
    error << name << " has no subgroups of size " << size
          << "; expected one of " << getSubgroupSizes(name);
    return nullptr;
  }
  error << (target ? "this lowering is not for '" : "unknown target '") << name
        << "'; expected one of ";
  llvm::interleaveComma(llvm::make_filter_range(kTargets, fits), error,
                        [&](const TargetInfo &known) { error << known.chip; });
  return nullptr;
}
