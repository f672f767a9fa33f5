//===- LinalgToTile.h - Linalg as an input language -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef TILE_LIB_CONVERSION_LINALGTOTILE_LINALGTOTILE_H
#define TILE_LIB_CONVERSION_LINALGTOTILE_LINALGTOTILE_H

#include "mlir/IR/BuiltinOps.h"

namespace mlir::tile {

/// Adds the dialects of linalg programs, and the interfaces that the conversion
/// needs of them.
void registerLinalgInput(DialectRegistry &registry);

/// Whether a function has linalg ops, or is a public one that only computes on
/// tensors.
bool hasLinalgInput(ModuleOp module);

/// Ends each public function that only rearranges tensors with a `linalg.copy`,
/// so that the conversion takes it.
void copyRearrangedResults(ModuleOp module);

} // namespace mlir::tile

#endif // TILE_LIB_CONVERSION_LINALGTOTILE_LINALGTOTILE_H
