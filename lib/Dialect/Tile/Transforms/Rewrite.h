//===- Rewrite.h - Folding and rewriting ----------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef TILE_LIB_DIALECT_TILE_TRANSFORMS_REWRITE_H
#define TILE_LIB_DIALECT_TILE_TRANSFORMS_REWRITE_H

#include "mlir/Rewrite/FrozenRewritePatternSet.h"

namespace mlir::tile {

/// Folds the ops in `root`, applies `patterns` to them, and then merges common
/// subexpressions. It leaves the blocks of each region as they are.
void foldAndRewrite(Operation *root, const FrozenRewritePatternSet &patterns);

} // namespace mlir::tile

#endif // TILE_LIB_DIALECT_TILE_TRANSFORMS_REWRITE_H
