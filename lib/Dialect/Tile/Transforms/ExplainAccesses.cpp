//===- ExplainAccesses.cpp - Remarks on accesses --------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Analysis/Accesses.h"
#include "Analysis/IndexSteps.h"
#include "Conversion/GPUForm.h"
#include "Dialect/Tile/IR/TileLayout.h"
#include "Dialect/Tile/Transforms/MatrixDots.h"
#include "Dialect/Tile/Transforms/Transforms.h"

#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using namespace mlir::tile;

static StringRef describePath(Operation *op) {
  StringRef path;
  for (; !isa<LaunchOp>(op); op = op->getParentOp()) {
    if (op->hasAttr(kResidualAttrName))
      return ", residual trips";
    auto branch = dyn_cast<scf::IfOp>(op->getParentOp());
    if (!branch || !branch->hasAttr(kEdgeTestAttrName))
      continue;
    if (op->getBlock() != branch.thenBlock())
      return ", edge tiles";
    path = ", full tiles";
  }
  return path;
}

static StringRef explainWidth(Bounds &bounds, BlockAccessOpInterface access,
                              const TargetInfo &target) {
  if (!isTileType(access.getValue().getType()))
    return "it is a scalar";
  if (!getLayout(access.getValue().getType()))
    return "tile-coalesce has not run";
  std::optional<int64_t> axis = getContiguousAxis(bounds, access);
  if (!axis)
    return "no axis of the tile is known to be contiguous";
  int64_t width = access.getWidth(),
          limit = getWidthLimit(access.getValue().getType(), *axis, target);
  if (width == limit)
    return "the widest for this tile";
  if (width == getAlignedWidth(bounds, access, *axis, limit))
    return "no greater alignment is known";
  return "a wider layout would idle threads or scatter other accesses";
}

static void explainChecks(InFlightDiagnostic &remark, Bounds &bounds,
                          BlockAccessOpInterface access) {
  if (access.isInBounds())
    remark << "; no bounds check";
  for (unsigned dim : llvm::seq<unsigned>(access.getIndices().size())) {
    if (access.isInBounds(dim))
      continue;
    remark << "; checked in dimension " << dim;
    bool starts = startsInBounds(bounds, access, dim),
         ends = endsInBounds(bounds, access, dim);
    if (starts && ends)
      remark << ", as tile-propagate-bounds has not run";
    else
      remark << ", where it may " << (starts ? "" : "start before 0")
             << (starts || ends ? "" : " or ") << (ends ? "" : "pass the end");
  }
}

static StringRef explainWidth(Bounds &bounds, IndexedAccessOpInterface access,
                              int64_t width) {
  if (!isa<GatherOp, ScatterOp>(access))
    return "atomics go by element";
  if (width > 1)
    return "where a run is aligned, inside and unmasked";
  size_t rank = getShape(access.getValue().getType()).size();
  if (llvm::none_of(llvm::seq<int64_t>(rank), [&](int64_t axis) {
        return getAxisStride(bounds, access, axis) == 1;
      }))
    return "its indices are not known to be contiguous";
  return "no wider layout is known to be aligned and to pay";
}

static InFlightDiagnostic startRemark(Operation *op) {
  auto launch = op->getParentOfType<LaunchOp>();
  return std::move(emitRemark(op->getLoc())
                   << launch.getKernel().value_or("kernel") << describePath(op)
                   << ": ");
}

static void explain(DotOp dot, int64_t threads, const TargetInfo &target) {
  InFlightDiagnostic remark = startRemark(dot);
  if (std::optional<MatrixPlan> plan = planDot(dot, threads, target))
    remark << "dot by " << plan->instruction.name << ", on "
           << plan->subgroups[0] << " x " << plan->subgroups[1] << " subgroups";
  else if (suitsMatrixUnit(dot, target))
    remark << "dot by multiply-adds (its tiles are too large for " << threads
           << " threads)";
  else
    remark << "dot by multiply-adds (" << target.chip
           << " has no matrix instruction for its types and shape)";
}

void tile::explainFactors(LaunchOp launch) {
  launch.walk([&](SharedAllocOp buffer) {
    auto filler =
        llvm::find_if(buffer->getUsers(), llvm::IsaPred<CopyOp, PanelStoreOp>);
    if (filler == buffer->user_end())
      return;
    InFlightDiagnostic remark = startRemark(*filler);
    auto copy = dyn_cast<CopyOp>(*filler);
    if (!copy) {
      remark << "factor stored to shared memory from registers";
      return;
    }
    int64_t slots = buffer.getType().getDimSize(0);
    remark << "factor copied to shared memory by "
           << (copy.getRing() ? "the tensor unit" : "asynchronous copies")
           << ", in " << slots << (slots == 1 ? " slot" : " slots");
  });
}

void tile::explainAccesses(LaunchOp launch, BoundsAnalysis &analysis,
                           const TargetInfo &target) {
  launch.walk([&](Operation *op) {
    if (auto dot = dyn_cast<DotOp>(op); dot && launch.getThreads())
      return explain(dot, static_cast<int64_t>(*launch.getThreads()), target);
    Value memref = getAccessedMemRef(op);
    if (!memref)
      return;
    Bounds &bounds = analysis.at(op);
    int64_t width = TypeSwitch<Operation *, int64_t>(op)
                        .Case<BlockAccessOpInterface, GatherOp, ScatterOp>(
                            [](auto access) { return access.getWidth(); })
                        .Default([](Operation *) { return 1; });
    int64_t bytes = width * getElementBytes(memref.getType());
    InFlightDiagnostic remark = startRemark(op);
    remark << op->getName().stripDialect() << " of " << bytes
           << (bytes == 1 ? " byte" : " bytes") << " at a time (";
    if (auto block = dyn_cast<BlockAccessOpInterface>(op)) {
      remark << explainWidth(bounds, block, target) << ")";
      explainChecks(remark, bounds, block);
      return;
    }
    remark << explainWidth(bounds, cast<IndexedAccessOpInterface>(op), width)
           << "); each index is checked";
  });
}

void tile::explainAssertions(func::FuncOp entry) {
  entry.walk([&](cf::AssertOp assertion) {
    auto launch = assertion->getParentOfType<LaunchOp>();
    InFlightDiagnostic remark = emitRemark(assertion.getLoc());
    if (launch)
      remark << launch.getKernel().value_or("kernel")
             << describePath(assertion);
    else
      remark << entry.getName();
    remark << ": assertion " << assertion.getMsgAttr()
           << (matchPattern(assertion.getArg(), m_Zero()) ? " always fails"
                                                          : " is checked")
           << (launch ? " on the device" : " on the host");
  });
}
