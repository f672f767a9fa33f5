//===- Rewrite.cpp - Folding and rewriting --------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Dialect/Tile/Transforms/Rewrite.h"

#include "Dialect/Tile/Transforms/Utils.h"

#include "mlir/Transforms/GreedyPatternRewriteDriver.h"

using namespace mlir;
using namespace mlir::tile;

/// An op that holds more ops than this is large.
static constexpr size_t kMaxNestedOps = 1024;

/// Lists the ops in `region` that are not large, and counts all of them.
static size_t listSmallOps(Region &region, SmallVectorImpl<Operation *> &ops) {
  size_t total = 0;
  for (Operation &op : region.getOps()) {
    size_t nested = 0;
    for (Region &inner : op.getRegions())
      nested += listSmallOps(inner, ops);
    if (nested <= kMaxNestedOps)
      ops.push_back(&op);
    total += 1 + nested;
  }
  return total;
}

void tile::foldAndRewrite(Operation *root,
                          const FrozenRewritePatternSet &patterns) {
  GreedyRewriteConfig config;
  config.setUseTopDownTraversal();
  config.setRegionSimplificationLevel(GreedySimplifyRegionLevel::Disabled);
  // After each change the driver looks through every op round it again, which
  // takes quadratic time. So the large ones wait until little is left to do.
  for (Region &region : root->getRegions()) {
    SmallVector<Operation *> ops;
    if (size_t total = listSmallOps(region, ops); total == ops.size())
      continue;
    // The driver starts at the end of its list.
    std::ranges::reverse(ops);
    (void)applyOpPatternsGreedily(
        ops, patterns,
        GreedyRewriteConfig(config).setScope(&region).setStrictness(
            GreedyRewriteStrictness::ExistingAndNewOps));
  }
  // Stopping short of a fixed point costs only speed.
  (void)applyPatternsGreedily(root, patterns, config);
  eliminateCommonSubexpressions(root);
}
