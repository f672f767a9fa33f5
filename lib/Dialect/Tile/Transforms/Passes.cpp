//===- Passes.cpp - Passes on tile IR -------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "tile/Dialect/Tile/Transforms/Passes.h"

#include "Conversion/OccupancyRange.h"
#include "Dialect/Tile/Transforms/Entries.h"
#include "Dialect/Tile/Transforms/Transforms.h"
#include "Dialect/Tile/Transforms/Utils.h"

#include "mlir/Dialect/ControlFlow/IR/ControlFlow.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "llvm/ADT/StringSwitch.h"

namespace mlir::tile {
#define GEN_PASS_DEF_TILEALLOCATESHARED
#define GEN_PASS_DEF_TILECHOOSEOCCUPANCY
#define GEN_PASS_DEF_TILECOALESCE
#define GEN_PASS_DEF_TILEEXPLAINACCESSES
#define GEN_PASS_DEF_TILEINSERTBARRIERS
#define GEN_PASS_DEF_TILEINSERTCHECKS
#define GEN_PASS_DEF_TILEORDERPROGRAMS
#define GEN_PASS_DEF_TILEPROPAGATEBOUNDS
#define GEN_PASS_DEF_TILEREUSEBUFFERS
#define GEN_PASS_DEF_TILEUNROLL
#define GEN_PASS_DEF_TILEVERSION
#include "tile/Dialect/Tile/Transforms/Passes.h.inc"
} // namespace mlir::tile

using namespace mlir;
using namespace mlir::tile;

using LaunchTransform =
    function_ref<LogicalResult(LaunchOp, BoundsAnalysis &, const TargetInfo &)>;

static LogicalResult transformLaunches(ModuleOp module, StringRef chip,
                                       LaunchTransform transform) {
  const TargetInfo *target = lookupTarget(chip, module.getLoc());
  if (!target || failed(prepareEntries(module)))
    return failure();
  for (LaunchOp launch : getLaunches(module)) {
    BoundsAnalysis analysis;
    if (failed(transform(launch, analysis, *target)))
      return failure();
  }
  return success();
}

namespace {

struct InsertChecksPass : tile::impl::TileInsertChecksBase<InsertChecksPass> {
  void runOnOperation() override {
    if (failed(requireEntry(getOperation(), /*wanted=*/"")) ||
        failed(prepareEntries(getOperation())))
      signalPassFailure();
  }
};

struct ReuseBuffersPass : tile::impl::TileReuseBuffersBase<ReuseBuffersPass> {
  void runOnOperation() override {
    if (failed(prepareEntries(getOperation())))
      return signalPassFailure();
    for (func::FuncOp entry : getProgramEntries(getOperation()))
      if (reuseBuffers(entry))
        Simplifier(entry.getContext())(entry);
  }
};

struct OrderProgramsPass
    : tile::impl::TileOrderProgramsBase<OrderProgramsPass> {
  using Base::Base;

  void runOnOperation() override {
    auto order = [](LaunchOp launch, BoundsAnalysis &,
                    const TargetInfo &target) {
      orderPrograms(launch, target);
      return success();
    };
    if (failed(transformLaunches(getOperation(), chip, order)))
      signalPassFailure();
  }
};

struct VersionPass : tile::impl::TileVersionBase<VersionPass> {
  using Base::Base;

  void runOnOperation() override {
    auto kept = llvm::StringSwitch<std::optional<Versions>>(versions)
                    .Case("both", Versions::Both)
                    .Case("fast", Versions::Fast)
                    .Case("general", Versions::General)
                    .Default(std::nullopt);
    if (!kept) {
      emitError(getOperation().getLoc())
          << "versions must be both, fast or general, got '" << versions << "'";
      return signalPassFailure();
    }
    if (failed(transformLaunches(
            getOperation(), chip,
            [&](LaunchOp launch, BoundsAnalysis &, const TargetInfo &target) {
              return versionLaunch(launch, target, *kept);
            })))
      signalPassFailure();
  }
};

struct PropagateBoundsPass
    : tile::impl::TilePropagateBoundsBase<PropagateBoundsPass> {
  void runOnOperation() override {
    if (failed(prepareEntries(getOperation())))
      return signalPassFailure();
    Simplifier simplify(&getContext());
    for (func::FuncOp entry : getProgramEntries(getOperation())) {
      auto fold = [&] {
        foldByBounds(entry);
        simplify(entry);
      };
      fold();
      bool hasSplit = false;
      for (LaunchOp launch : getLaunches(entry))
        hasSplit |= splitEdges(launch);
      if (hasSplit)
        fold();
    }
    for (gpu::GPUFuncOp kernel : getKernels(getOperation())) {
      foldByBounds(kernel);
      simplify(kernel);
      narrowIntegers(kernel);
      simplify(kernel);
    }
  }
};

struct CoalescePass : tile::impl::TileCoalesceBase<CoalescePass> {
  using Base::Base;

  void runOnOperation() override {
    auto coalesce = [](LaunchOp launch, BoundsAnalysis &analysis,
                       const TargetInfo &target) {
      return assignLayouts(launch, analysis, target, LayoutPolicy::Coalesced);
    };
    if (failed(transformLaunches(getOperation(), chip, coalesce)))
      return signalPassFailure();
    // Copies of a cheap tile that got the same layout become one again.
    llvm::for_each(getProgramEntries(getOperation()),
                   eliminateCommonSubexpressions);
  }
};

struct AllocateSharedPass
    : tile::impl::TileAllocateSharedBase<AllocateSharedPass> {
  using Base::Base;

  void runOnOperation() override {
    auto allocate = [&](LaunchOp launch, BoundsAnalysis &analysis,
                        const TargetInfo &target) {
      if (failed(assignLayouts(launch, analysis, target,
                               LayoutPolicy::RowMajor)) ||
          failed(allocateSharedMemory(launch, target)))
        return failure();
      if (remarks)
        explainFactors(launch);
      return success();
    };
    if (failed(transformLaunches(getOperation(), chip, allocate)))
      signalPassFailure();
  }
};

struct InsertBarriersPass
    : tile::impl::TileInsertBarriersBase<InsertBarriersPass> {
  void runOnOperation() override {
    if (failed(prepareEntries(getOperation())))
      return signalPassFailure();
    BoundsAnalysis analysis;
    for (LaunchOp launch : getLaunches(getOperation()))
      insertBarriers(launch, analysis);
  }
};

struct ExplainAccessesPass
    : tile::impl::TileExplainAccessesBase<ExplainAccessesPass> {
  using Base::Base;

  void runOnOperation() override {
    auto explain = [](LaunchOp launch, BoundsAnalysis &analysis,
                      const TargetInfo &target) {
      explainAccesses(launch, analysis, target);
      return success();
    };
    if (failed(transformLaunches(getOperation(), chip, explain)))
      return signalPassFailure();
    llvm::for_each(getProgramEntries(getOperation()), explainAssertions);
  }
};

struct ChooseOccupancyPass
    : tile::impl::TileChooseOccupancyBase<ChooseOccupancyPass> {
  using Base::Base;

  LogicalResult choose(gpu::GPUFuncOp kernel, const TargetInfo &target) {
    auto own = kernel->getAttrOfType<StringAttr>(kOccupancyAttrName);
    // The lowering fixes the range of a kernel that needs its registers.
    if (target.hasFixedThreads || (!own && occupancy.empty()) ||
        kernel->hasAttr(kFixedRegistersAttrName))
      return success();
    FailureOr<OccupancyGoal> goal =
        parseOccupancyGoal(own ? own.getValue() : StringRef(occupancy),
                           [&] { return emitError(kernel.getLoc()); });
    return failed(goal) ? failure()
                        : chooseOccupancy(kernel, target, *goal, remarks);
  }

  void runOnOperation() override {
    Location loc = getOperation().getLoc();
    const TargetInfo *target = lookupTarget(chip, loc);
    if (!target ||
        (!occupancy.empty() &&
         failed(parseOccupancyGoal(occupancy, [&] { return emitError(loc); }))))
      return signalPassFailure();
    for (gpu::GPUFuncOp kernel : getKernels(getOperation()))
      if (failed(choose(kernel, *target)))
        return signalPassFailure();
  }
};

struct UnrollPass : tile::impl::TileUnrollBase<UnrollPass> {
  using Base::Base;

  RegisterBudget getBudget(gpu::GPUFuncOp kernel, const TargetInfo &target) {
    if (registers > 0)
      return {.tile = registers, .loads = registers / 2};
    return getRegisterBudget(kernel, target);
  }

  void runOnOperation() override {
    const TargetInfo *target = lookupTarget(chip, getOperation().getLoc());
    if (!target)
      return signalPassFailure();
    if (target->hasFreeLoops)
      return markAllAnalysesPreserved();
    Simplifier simplify(&getContext());
    for (gpu::GPUFuncOp kernel : getKernels(getOperation())) {
      unrollLoops(kernel, getBudget(kernel, *target));
      simplify(kernel);
    }
  }
};

} // namespace
