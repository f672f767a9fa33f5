//===- Passes.cpp - Passes for the IPU ------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Target/IPU/Passes.h"

#include "Dialect/IPU/Transforms/Transforms.h"
#include "Target/IPU/Stages.h"
#include "Target/KernelPipeline.h"
#include "Target/TargetInfo.h"

#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"

namespace mlir::tile {
#define GEN_PASS_DEF_IPUALLOCATEREGISTERS
#define GEN_PASS_DEF_IPUBUILDPHASES
#define GEN_PASS_DEF_IPUBUNDLE
#define GEN_PASS_DEF_IPUCOALESCE
#define GEN_PASS_DEF_IPUMERGEPARAMETERS
#define GEN_PASS_DEF_IPUOPTIMIZEWORDS
#define GEN_PASS_DEF_IPUPIPELINELOOPS
#define GEN_PASS_DEF_IPUSELECT
#define GEN_PASS_DEF_IPUSPLITLOOPS
#define GEN_PASS_DEF_IPUTAKETURNS
#define GEN_PASS_DEF_IPUWORDS
#include "Target/IPU/Passes.h.inc"
} // namespace mlir::tile

using namespace mlir;
using namespace mlir::tile;
using namespace mlir::tile::ipu;

static LogicalResult checkStructured(gpu::GPUFuncOp kernel) {
  if (!kernel.getBody().hasOneBlock() ||
      !isa<gpu::ReturnOp>(kernel.front().back()))
    return kernel.emitOpError("must have structured control flow");
  return success();
}

/// Checks for machine code without bundles.
static LogicalResult checkMachineForm(gpu::GPUFuncOp kernel) {
  for (Operation &op : kernel.getOps()) {
    bool isSingle =
        TypeSwitch<Operation *, bool>(&op)
            .Case<IssueOp, BranchOp>(
                [](auto typed) { return !typed.getIssue().aux; })
            .Case<RepeatEndOp, gpu::BarrierOp>([](Operation *) { return true; })
            .Default(false);
    if (!isSingle)
      return op.emitOpError("is not a single instruction, as ipu-select makes");
  }
  return success();
}

static LogicalResult checkPhased(gpu::GPUFuncOp kernel) {
  if (contains<gpu::BarrierOp>(kernel))
    return kernel.emitOpError("still has barriers; run ipu-build-phases first");
  return checkMachineForm(kernel);
}

namespace {

struct MergeParametersPass
    : tile::impl::IPUMergeParametersBase<MergeParametersPass> {
  using Base::Base;

  void runOnOperation() override {
    if (!lookupTarget(chip, getOperation().getLoc(), Architecture::IPU))
      return signalPassFailure();
    llvm::MapVector<Operation *, SmallVector<gpu::LaunchFuncOp, 1>> launches;
    SymbolTableCollection symbols;
    for (gpu::LaunchFuncOp launch : getKernelLaunches(getOperation()))
      launches[symbols.lookupSymbolIn(getOperation(), launch.getKernel())]
          .push_back(launch);
    for (auto &[callee, callers] : launches)
      if (auto kernel = dyn_cast_if_present<gpu::GPUFuncOp>(callee);
          kernel && callers.size() == 1)
        mergeParameters(callers.front(), kernel);
  }
};

struct SplitLoopsPass : tile::impl::IPUSplitLoopsBase<SplitLoopsPass> {
  void runOnOperation() override {
    if (failed(checkStructured(getOperation())))
      return signalPassFailure();
    splitLoops(getOperation());
  }
};

struct TakeTurnsPass : tile::impl::IPUTakeTurnsBase<TakeTurnsPass> {
  void runOnOperation() override {
    if (failed(checkStructured(getOperation())))
      return signalPassFailure();
    takeTurns(getOperation());
  }
};

struct WordsPass : tile::impl::IPUWordsBase<WordsPass> {
  void runOnOperation() override {
    if (failed(checkStructured(getOperation())) ||
        failed(convertToWords(getOperation())))
      signalPassFailure();
  }
};

struct OptimizeWordsPass : tile::impl::IPUOptimizeWordsBase<OptimizeWordsPass> {
  void runOnOperation() override {
    if (failed(checkStructured(getOperation())))
      return signalPassFailure();
    optimizeWords(getOperation());
  }
};

struct SelectPass : tile::impl::IPUSelectBase<SelectPass> {
  void runOnOperation() override {
    if (failed(checkStructured(getOperation())) ||
        failed(selectInstructions(getOperation())))
      signalPassFailure();
  }
};

struct CoalescePass : tile::impl::IPUCoalesceBase<CoalescePass> {
  void runOnOperation() override {
    if (failed(checkMachineForm(getOperation())))
      return signalPassFailure();
    coalesceRegisters(getOperation());
  }
};

struct PipelineLoopsPass : tile::impl::IPUPipelineLoopsBase<PipelineLoopsPass> {
  void runOnOperation() override {
    if (failed(checkMachineForm(getOperation())))
      return signalPassFailure();
    pipelineLoops(getOperation());
  }
};

struct AllocateRegistersPass
    : tile::impl::IPUAllocateRegistersBase<AllocateRegistersPass> {
  void runOnOperation() override {
    if (failed(checkMachineForm(getOperation())) ||
        failed(allocateRegisters(getOperation())))
      signalPassFailure();
  }
};

struct BuildPhasesPass : tile::impl::IPUBuildPhasesBase<BuildPhasesPass> {
  void runOnOperation() override {
    if (failed(checkMachineForm(getOperation())) ||
        failed(buildPhases(getOperation())))
      signalPassFailure();
  }
};

struct BundlePass : tile::impl::IPUBundleBase<BundlePass> {
  void runOnOperation() override {
    if (failed(checkPhased(getOperation())))
      return signalPassFailure();
    bundleInstructions(getOperation());
  }
};

} // namespace
