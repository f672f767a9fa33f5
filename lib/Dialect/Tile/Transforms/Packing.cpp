//===- Packing.cpp - Several programs to a workgroup ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Dialect/Tile/Transforms/Packing.h"

#include "Analysis/Bounds.h"
#include "Dialect/Tile/Transforms/IndexBuilder.h"

#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "mlir/Dialect/SCF/IR/SCF.h"

using namespace mlir;
using namespace mlir::tile;

/// Cores hold too few workgroups to fill up with smaller ones.
static constexpr int64_t kPackedThreads = 128;

static bool contains(LaunchOp launch, function_ref<bool(Operation *)> matches) {
  return launch
      .walk([&](Operation *op) { return WalkResult(failure(matches(op))); })
      .wasInterrupted();
}

int64_t tile::getProgramThreads(LaunchOp launch) {
  auto needsThreads = [](Operation *op) {
    return isa<BarrierOp>(op) ||
           llvm::any_of(op->getOperandTypes(), isTileType) ||
           llvm::any_of(op->getResultTypes(), isTileType);
  };
  if (launch->hasAttr(kPackableAttrName) && !contains(launch, needsThreads))
    return 1;
  return static_cast<int64_t>(launch.getThreads().value_or(1));
}

Layout tile::getUniformLayout(int64_t threads, const TargetInfo &target) {
  int64_t lanes = std::min(threads, target.subgroupSize);
  return Layout::getUniform(lanes, threads / lanes);
}

int64_t tile::packPrograms(LaunchOp launch, const TargetInfo &target) {
  int64_t programThreads = getProgramThreads(launch);
  if (!launch->hasAttr(kPackableAttrName) ||
      contains(launch, llvm::IsaPred<BarrierOp, SharedAllocOp>))
    return programThreads;

  Value extent = launch.getGrid().front();
  int64_t limit = std::min(kPackedThreads, target.maxThreads);
  int64_t programs = std::clamp<int64_t>(
      BoundsAnalysis().at(launch).getFacts(extent).getMax(), 1, limit);
  int64_t threads = std::max(
      std::min<int64_t>(llvm::PowerOf2Ceil(programs * programThreads), limit),
      target.subgroupSize);
  programs = threads / programThreads;
  if (programs == 1)
    return programThreads;

  OpBuilder builder(launch);
  IndexBuilder build(builder, launch.getLoc());
  launch.setThreads(threads);
  launch.getGridMutable()[0].assign(
      build.apply<arith::CeilDivUIOp>(build.max(extent, 0), programs));

  Block *body = launch.getBody();
  Value group = launch.getIds().front();
  SmallVector<OpOperand *> uses(llvm::make_pointer_range(group.getUses()));
  builder.setInsertionPointToStart(body);
  Value thread = gpu::ThreadIdOp::create(builder, build.loc, gpu::Dimension::x,
                                         builder.getIndexAttr(threads));
  Value first = build.mul(group, programs);
  Value id = build.add(first, build.divU(thread, programThreads));
  for (OpOperand *use : uses)
    use->set(id);
  auto exists = scf::IfOp::create(builder, build.loc, build.lt(id, extent),
                                  /*withElseRegion=*/false);
  exists.thenBlock()->getOperations().splice(
      exists.thenBlock()->begin(), body->getOperations(),
      std::next(exists->getIterator()), body->end());
  return programThreads;
}
