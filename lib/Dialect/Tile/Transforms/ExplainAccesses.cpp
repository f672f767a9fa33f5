//===- ExplainAccesses.cpp - Remarks on accesses --------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Analysis/Accesses.h"
#include "Conversion/GPUForm.h"
#include "Dialect/Tile/IR/TileLayout.h"
#include "Dialect/Tile/Transforms/Transforms.h"

#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Dialect/SCF/IR/SCF.h"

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

void tile::explainAccesses(LaunchOp launch, BoundsAnalysis &analysis,
                           const TargetInfo &target) {
  launch.walk([&](BlockAccessOpInterface access) {
    Bounds &bounds = analysis.at(access);
    int64_t bytes =
        access.getWidth() * getElementBytes(access.getValue().getType());
    InFlightDiagnostic remark = emitRemark(access.getLoc());
    remark << launch.getKernel().value_or("kernel") << describePath(access)
           << ": " << access->getName().stripDialect() << " of " << bytes
           << (bytes == 1 ? " byte" : " bytes") << " at a time ("
           << explainWidth(bounds, access, target) << ")";
    explainChecks(remark, bounds, access);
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
