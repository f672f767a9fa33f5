//===- Params.h - The params of a program ---------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef TILE_LIB_DIALECT_TILE_TRANSFORMS_PARAMS_H
#define TILE_LIB_DIALECT_TILE_TRANSFORMS_PARAMS_H

#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/IR/BuiltinOps.h"

namespace mlir::tile {

/// Lists the module's params in its `tile.params`, where one that is never used
/// also stays known. Fails if two of one name disagree.
LogicalResult declareParams(ModuleOp module);

/// Moves the params of `entry` to its start, so that a call reads each once.
void hoistParams(func::FuncOp entry);

/// Gives params the defaults of the tuning file at `path`; see docs/tuning.md.
LogicalResult applyTuningFile(ModuleOp module, StringRef path);

} // namespace mlir::tile

#endif // TILE_LIB_DIALECT_TILE_TRANSFORMS_PARAMS_H
