//===- LayoutLinks.h - How ops tie layouts together -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef TILE_LIB_ANALYSIS_LAYOUTLINKS_H
#define TILE_LIB_ANALYSIS_LAYOUTLINKS_H

#include "Analysis/Route.h"

#include "mlir/IR/Operation.h"

namespace mlir::tile {

/// Calls `tie` for each pair of values that `op` needs in one layout, if both
/// are tiles.
void findTies(Operation *op, function_ref<void(Value, Value)> tie);

/// Whether `op` makes its results, of another shape, from its first operand, so
/// that the layout on one side suggests one for the other.
bool isLink(Operation *op);

/// The layout of a link's result, or of its source, under which the fewest
/// elements change threads; or nothing, if the other side does not decide it.
/// Only a `tile.remap` may then still have to move some.
std::optional<Layout> inferResultLayout(Operation *link, const Layout &source);
std::optional<Layout> inferSourceLayout(Operation *link, const Layout &result);

} // namespace mlir::tile

#endif // TILE_LIB_ANALYSIS_LAYOUTLINKS_H
