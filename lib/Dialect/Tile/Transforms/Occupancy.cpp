//===- Occupancy.cpp - Trading occupancy for registers --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Conversion/OccupancyRange.h"
#include "Dialect/Tile/Transforms/GroupLoads.h"
#include "Dialect/Tile/Transforms/Transforms.h"
#include "Dialect/Tile/Transforms/Utils.h"

#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "llvm/Support/FormatVariadic.h"

using namespace mlir;
using namespace mlir::tile;
using Kind = OccupancyGoal::Kind;

/// Enough subgroups to hide the latency of arithmetic.
static constexpr int64_t kRelaxedOccupancy = 4;
/// What a thread is allowed beside its tiles: while it computes, and beside its
/// loads in flight.
static constexpr int64_t kWorkingRegisters = 48;
static constexpr int64_t kAddressRegisters = 16;
/// The trips that a loop is taken to have, at most and if they are unknown.
static constexpr int64_t kMaxTrips = 64;
/// With fewer operations for each word of global memory, every chip waits for
/// memory.
static constexpr double kMemoryBoundIntensity = 8;

namespace {

/// A rough count of what one thread does, on its costliest path.
struct Work {
  double loadedWords = 0;
  double movedWords = 0;
  double operations = 0;

  void add(const Work &other, double times) {
    loadedWords += other.loadedWords * times;
    movedWords += other.movedWords * times;
    operations += other.operations * times;
  }
};

} // namespace

static Work measureWork(Operation *op) {
  Work work;
  if (op->getNumRegions() == 0) {
    work.loadedWords = countLoadedRegisters(op);
    work.movedWords = work.loadedWords + countStoredRegisters(op);
    // Arithmetic on indices mostly folds away when loops are unrolled.
    if (isa<arith::ArithDialect, math::MathDialect>(op->getDialect()) &&
        op->getNumOperands() > 0 && !op->getOperand(0).getType().isIndex())
      work.operations = estimateInstructions(op);
    return work;
  }

  int64_t trips = 1;
  if (auto loop = dyn_cast<LoopLikeOpInterface>(op)) {
    std::optional<APInt> known = loop.getStaticTripCount();
    trips = known ? known->getLimitedValue(kMaxTrips) : kMaxTrips;
  }
  for (Region &region : op->getRegions()) {
    Work path;
    for (Operation &inner : region.getOps())
      path.add(measureWork(&inner), trips);
    if (path.movedWords + path.operations > work.movedWords + work.operations)
      work = path;
  }
  return work;
}

/// What loads in flight may take in a kernel that aims at `occupancy`.
static int64_t getLoadRegisters(const TargetInfo &target, int64_t occupancy) {
  int64_t registers = target.getRegistersAt(occupancy);
  return std::min(registers * 3 / 4, registers - kAddressRegisters);
}

static int64_t getKernelThreads(gpu::GPUFuncOp kernel,
                                const TargetInfo &target) {
  if (std::optional<ArrayRef<int32_t>> block = kernel.getKnownBlockSize())
    return std::clamp<int64_t>(llvm::product_of(*block), 1, target.maxThreads);
  return target.maxThreads;
}

/// Tiles that exceed `limit` stay in memory, and do not count.
static int64_t countTileRegisters(gpu::GPUFuncOp kernel, int64_t limit) {
  // The paths of a branch have tiles of their own, of which one set is live.
  DenseMap<Block *, int64_t> registersIn;
  int64_t most = 0;
  for (auto array : kernel.getOps<memref::AllocaOp>()) {
    if (array->use_empty() || !array.getType().hasStaticShape() ||
        countRegisters(array.getType()) > limit)
      continue;
    Block *scope = array->user_begin()->getBlock();
    for (Operation *user : array->getUsers())
      while (!scope->findAncestorOpInBlock(*user))
        scope = scope->getParentOp()->getBlock();
    registersIn[scope] += countRegisters(array.getType());
  }
  for (Block *scope : llvm::make_first_range(registersIn)) {
    int64_t live = 0;
    for (; scope; scope = scope->getParentOp()->getBlock())
      live += registersIn.lookup(scope);
    most = std::max(most, live);
  }
  return most;
}

namespace {

/// What bounds the occupancy of one kernel.
class OccupancyPlanner {
public:
  OccupancyPlanner(gpu::GPUFuncOp kernel, const TargetInfo &target)
      : target(target), work(measureWork(kernel)),
        sharedBytes(countSharedBytes(kernel)) {
    int64_t threads = getKernelThreads(kernel, target);
    tileRegisters =
        countTileRegisters(kernel, target.getRegisterBudget(threads));
    int64_t programs = target.maxThreadsPerCore / threads;
    if (sharedBytes > 0)
      programs = std::clamp<int64_t>(target.sharedBytesPerCore / sharedBytes, 1,
                                     programs);
    lowest = target.getOccupancy(threads);
    highest = target.getOccupancy(programs * threads);
  }

  /// Returns `Relaxed` or `Max`, and the reason.
  std::pair<Kind, std::string> decide() const {
    if (highest <= kRelaxedOccupancy)
      return {Kind::Relaxed,
              llvm::formatv("wave-limited by its {0} bytes of shared memory",
                            sharedBytes)};
    if (getHighestFor(tileRegisters) <= kRelaxedOccupancy)
      return {Kind::Relaxed,
              llvm::formatv("wave-limited by its {0} registers of tiles",
                            tileRegisters)};
    double intensity = work.operations / std::max(work.movedWords, 1.0);
    bool isMemoryBound =
        work.movedWords > 0 && intensity < kMemoryBoundIntensity;
    return {isMemoryBound ? Kind::Relaxed : Kind::Max,
            llvm::formatv("{0}memory-bound, with about {1:f1} operations for "
                          "each word of global memory",
                          isMemoryBound ? "" : "not ", intensity)};
  }

  OccupancyRange plan(OccupancyGoal goal) const {
    if (goal.kind == Kind::Exact) {
      int64_t exact = std::clamp(goal.subgroups, lowest, highest);
      return {exact, exact};
    }
    int64_t most = highest;
    if (goal.kind == Kind::Relaxed) {
      // Occupancy is given up only as far as that puts more loads in flight.
      while (most > std::max(lowest, kRelaxedOccupancy) &&
             getLoadRegisters(target, most) < work.loadedWords)
        --most;
    }
    // The back end may fall short of the goal rather than spill.
    int64_t loads =
        std::min<double>(getLoadRegisters(target, most), work.loadedWords);
    int64_t needed =
        tileRegisters + std::max(kWorkingRegisters, loads + kAddressRegisters);
    return {std::min(most, getHighestFor(needed)), most};
  }

private:
  int64_t getHighestFor(int64_t registers) const {
    int64_t occupancy = highest;
    while (occupancy > lowest && target.getRegistersAt(occupancy) < registers)
      --occupancy;
    return occupancy;
  }

  const TargetInfo &target;
  Work work;
  int64_t sharedBytes;
  int64_t tileRegisters;
  /// With one program on a core, and with as many as fit but for registers.
  int64_t lowest, highest;
};

} // namespace

LogicalResult tile::chooseOccupancy(gpu::GPUFuncOp kernel,
                                    const TargetInfo &target,
                                    OccupancyGoal goal, bool explain) {
  int64_t limit = target.getOccupancy(target.maxThreadsPerCore);
  if (goal.kind == Kind::Exact && goal.subgroups > limit)
    return emitError(kernel.getLoc())
           << "the launch asks for occupancy " << goal.subgroups << ", but "
           << target.chip << " has at most " << limit;

  OccupancyPlanner planner(kernel, target);
  std::string reason;
  if (goal.kind == Kind::Auto)
    std::tie(goal.kind, reason) = planner.decide();
  OccupancyRange range = planner.plan(goal);
  setOccupancyRange(kernel, range);

  if (!explain)
    return success();
  InFlightDiagnostic remark = emitRemark(kernel.getLoc());
  remark << "'" << kernel.getName() << "' aims at occupancy " << range.most
         << ", with " << target.getRegistersAt(range.most) << " registers";
  if (!reason.empty())
    remark << "; auto chose " << (goal.kind == Kind::Max ? "max" : "relaxed")
           << ": the kernel is " << reason;
  return success();
}

static RegisterBudget getWholeBudget(gpu::GPUFuncOp kernel,
                                     const TargetInfo &target) {
  if (std::optional<OccupancyRange> range = getOccupancyRange(kernel))
    return {.tile = target.getRegistersAt(range->least),
            .loads = getLoadRegisters(target, range->most)};
  int64_t threads = getKernelThreads(kernel, target);
  // A tile outside registers is slower than any loss of occupancy.
  int64_t resident = std::max(threads, target.maxThreadsPerCore / 4);
  return {.tile = target.getRegisterBudget(threads),
          .loads = target.getRegisterBudget(resident) / 2};
}

RegisterBudget tile::getRegisterBudget(gpu::GPUFuncOp kernel,
                                       const TargetInfo &target) {
  RegisterBudget budget = getWholeBudget(kernel, target);
  auto sums = kernel->getAttrOfType<IntegerAttr>(kSumRegistersAttrName);
  if (!sums)
    return budget;
  // Few threads must keep all loads in flight, each with its address and guard.
  budget.loads = std::max<int64_t>(
      (budget.tile - sums.getInt() - kWorkingRegisters) / 4, 4);
  budget.trips = budget.loads;
  return budget;
}
