//===- TileToGPU.cpp - The convert-tile-to-gpu pass -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "tile/Conversion/Passes.h"

#include "Conversion/TileToGPU/Distributor.h"
#include "Conversion/TileToGPU/ExistingKernels.h"
#include "Conversion/TileToGPU/Host.h"
#include "Conversion/TileToGPU/KernelSize.h"
#include "Conversion/TileToGPU/UpstreamForm.h"
#include "Dialect/Tile/Transforms/Entries.h"
#include "Dialect/Tile/Transforms/Loops.h"
#include "Dialect/Tile/Transforms/Packing.h"
#include "Dialect/Tile/Transforms/Transforms.h"
#include "Dialect/Tile/Transforms/Utils.h"

#include "mlir/Dialect/AMDGPU/IR/AMDGPUDialect.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlow.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/LLVMIR/NVVMDialect.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/NVGPU/IR/NVGPUDialect.h"

namespace mlir::tile {
#define GEN_PASS_DEF_CONVERTTILETOGPU
#include "tile/Conversion/Passes.h.inc"
} // namespace mlir::tile

using namespace mlir;
using namespace mlir::tile;

/// Runs the stages that correctness needs. Each leaves alone what has had it.
static LogicalResult completeLaunch(LaunchOp launch, const TargetInfo &target) {
  BoundsAnalysis beforeStaging, afterStaging;
  if (failed(assignLayouts(launch, beforeStaging, target,
                           LayoutPolicy::RowMajor)) ||
      failed(allocateSharedMemory(launch, target)))
    return failure();
  insertBarriers(launch, afterStaging);
  return success();
}

namespace {

struct TileToGPUPass : tile::impl::ConvertTileToGPUBase<TileToGPUPass> {
  using Base::Base;

  LogicalResult convert(LaunchOp launch, KernelModule &kernels,
                        const TargetInfo &target, const Simplifier &simplify) {
    // Upstream cannot lower a kernel that takes tensor maps.
    TargetInfo usable = target;
    usable.hasTensorCopies &= !upstreamOnly;
    if (failed(completeLaunch(launch, usable)))
      return failure();
    int64_t programThreads = packPrograms(launch, target);
    {
      BoundsAnalysis analysis;
      Kernel kernel(launch, programThreads, kernels, analysis, target);
      if (failed(Distributor(kernel, analysis, target, fuseMultiplyAdd)
                     .lower(launch)))
        return failure();
      makeLoopsPlain(kernel.getFunction());
      simplify(kernel.getFunction());
      if (failed(checkSize(kernel.getFunction(), launch.getLoc())) ||
          failed(kernel.finish()))
        return failure();
    }
    launch.erase();
    return success();
  }

  void runOnOperation() override {
    ModuleOp module = getOperation();
    const TargetInfo *target = lookupTarget(chip, module.getLoc());
    if (!target || failed(prepareEntries(module)))
      return signalPassFailure();
    // Converting again would put a second location before each message.
    if (gpu::GPUModuleOp existing = KernelModule::findIn(module))
      return failed(checkExistingKernels(existing, *target))
                 ? signalPassFailure()
                 : markAllAnalysesPreserved();

    KernelModule kernels(module, target->chip);
    Simplifier simplify(&getContext());
    for (func::FuncOp entry : getProgramEntries(module)) {
      for (LaunchOp launch : getLaunches(entry))
        if (failed(convert(launch, kernels, *target, simplify)))
          return signalPassFailure();
      makeLoopsPlain(entry);
      lowerHostOps(entry);
      simplify(entry);
    }
    WalkResult stray = module.walk([](LaunchOp launch) -> WalkResult {
      return launch.emitError("this launch is not part of an entry, which is a "
                              "public function directly in the module");
    });
    if (stray.wasInterrupted())
      return signalPassFailure();
    if (upstreamOnly)
      convertToUpstreamForm(module, *target);
  }
};

} // namespace
