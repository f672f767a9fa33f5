//===- InputLanguages.h - Other languages that the tools take -------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef TILE_LIB_TARGET_INPUTLANGUAGES_H
#define TILE_LIB_TARGET_INPUTLANGUAGES_H

#include "mlir/IR/BuiltinOps.h"

#include <string>

namespace mlir::tile {

struct InputOptions {
  /// As `lookupTarget` takes it.
  std::string chip = "sm_90";
  /// The text of `CommonPipelineOptions`, some of which are for input
  /// languages.
  std::string pipelineOptions;
};

/// Rewrites in place what `module` says in other input languages as tile IR.
/// This may change the types of entries. Tile IR stays as it is, so a second
/// call does nothing. Every tool and API comes through here.
LogicalResult raiseToTile(ModuleOp module, const InputOptions &options);

} // namespace mlir::tile

#endif // TILE_LIB_TARGET_INPUTLANGUAGES_H
