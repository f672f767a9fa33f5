//===- Loops.h - Trip counts that cannot wrap -----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef TILE_LIB_DIALECT_TILE_TRANSFORMS_LOOPS_H
#define TILE_LIB_DIALECT_TILE_TRANSFORMS_LOOPS_H

#include "Analysis/Bounds.h"
#include "Dialect/Tile/Transforms/IndexBuilder.h"

#include "mlir/Dialect/SCF/IR/SCF.h"

// In our language a loop runs its mathematical number of trips, and none if its
// step is not positive. Upstream's lowering and unrolling leave both undefined.

namespace mlir::tile {

/// Whether stepping until the bound is reached gives the right trips: the loop
/// is signed, its step positive, and its counter cannot wrap.
bool isPlainLoop(Bounds &bounds, scf::ForOp loop);

/// The number of trips of any loop, as an `index`.
Value buildTripCount(const IndexBuilder &build, scf::ForOp loop);

/// The value of the loop's counter after `trips` trips.
Value buildCounter(const IndexBuilder &build, scf::ForOp loop, Value trips);

/// Makes each loop under `root` that may not be plain count its trips instead.
void makeLoopsPlain(Operation *root);

} // namespace mlir::tile

#endif // TILE_LIB_DIALECT_TILE_TRANSFORMS_LOOPS_H
