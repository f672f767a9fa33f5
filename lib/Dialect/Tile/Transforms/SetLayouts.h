//===- SetLayouts.h - Writes chosen layouts into the IR -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef TILE_LIB_DIALECT_TILE_TRANSFORMS_SETLAYOUTS_H
#define TILE_LIB_DIALECT_TILE_TRANSFORMS_SETLAYOUTS_H

#include "Analysis/Layout.h"

#include "mlir/IR/Operation.h"

namespace mlir::tile {

/// Changes the type of `tile`, and no other.
void setLayout(Value tile, const Layout &layout);

/// Makes an op take a tile under `layout`.
void convertOperand(OpOperand &use, const Layout &layout);

/// Makes an op give `tile` under `layout`, and converts it for the users.
void convertResult(Value tile, const Layout &layout);

/// Leaves `link` nothing to move, by converting the layout on one side.
void reconcileSides(Operation *link);

} // namespace mlir::tile

#endif // TILE_LIB_DIALECT_TILE_TRANSFORMS_SETLAYOUTS_H
