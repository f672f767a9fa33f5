//===- Verification.h - Checks that several ops share ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef TILE_LIB_DIALECT_TILE_IR_VERIFICATION_H
#define TILE_LIB_DIALECT_TILE_IR_VERIFICATION_H

#include "tile/Dialect/Tile/IR/Tile.h"

namespace mlir::tile {

LogicalResult verifyAxis(Operation *op, int64_t axis, RankedTensorType tile);

/// Accepts any layout. An empty `shape` stands for a scalar.
LogicalResult verifyResultType(Operation *op, Type result,
                               ArrayRef<int64_t> shape, Type element);

LogicalResult verifyKind(Operation *op, vector::CombiningKind kind,
                         Type element);

} // namespace mlir::tile

#endif // TILE_LIB_DIALECT_TILE_IR_VERIFICATION_H
