//===- Version.cpp - Fast and general versions ----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Dialect/Tile/Transforms/FastPathTest.h"
#include "Dialect/Tile/Transforms/MatrixDots.h"
#include "Dialect/Tile/Transforms/Transforms.h"
#include "Dialect/Tile/Transforms/Utils.h"

#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Dialect/SCF/IR/SCF.h"

using namespace mlir;
using namespace mlir::tile;

static constexpr StringLiteral kNarrowSuffix = "__narrow";

static void markGeneral(LaunchOp launch) {
  launch.setGeneral(true);
  launch.setKernel((launch.getKernel().value_or("") + "__general").str());
}

/// Runs `launch` only if `condition` holds, and returns the copy that runs
/// otherwise.
static LaunchOp split(LaunchOp launch, Value condition) {
  OpBuilder builder(launch);
  auto branch = scf::IfOp::create(builder, launch.getLoc(), condition,
                                  /*withElseRegion=*/true);
  launch->moveBefore(branch.thenYield());
  return cast<LaunchOp>(branch.getElseBodyBuilder().clone(*launch));
}

LogicalResult tile::versionLaunch(LaunchOp launch, const TargetInfo &target,
                                  Versions versions) {
  FailureOr<int64_t> threads = getThreads(launch, target);
  if (failed(threads))
    return failure();
  StringRef name = launch.getKernel().value_or("");
  if (launch.getGeneral() || name.ends_with(kNarrowSuffix))
    return success();
  if (versions == Versions::General) {
    markGeneral(launch);
    return success();
  }

  OpBuilder builder(launch);
  Location loc = launch.getLoc();
  // Copies check their bounds at little cost, and products are long code.
  if (llvm::any_of(getMatrixDots(launch, target), [&](DotOp dot) {
        return planDot(dot, *threads, target).has_value();
      }))
    launch->setAttr(kOnePathAttrName, builder.getUnitAttr());
  FastPathTest test(launch, target, *threads);
  Value isFast = test.build({builder, loc});
  if (!isFast)
    return success();
  if (versions == Versions::Fast) {
    cf::AssertOp::create(builder, loc, isFast,
                         "these arguments need the general version of the "
                         "launch, which was not compiled");
    return success();
  }
  LaunchOp other = split(launch, isFast);
  if (target.minStoreBytes > 1 &&
      test.needsAlignmentAbove(target.minStoreBytes)) {
    TargetInfo narrow = target;
    narrow.maxAccessBytes = target.minStoreBytes;
    builder.setInsertionPoint(other);
    if (Value isNarrow =
            FastPathTest(other, narrow, *threads).build({builder, loc}))
      std::exchange(other, split(other, isNarrow))
          .setKernel((name + kNarrowSuffix).str());
  }
  markGeneral(other);
  return success();
}
