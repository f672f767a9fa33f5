//===- Entries.h - Which parts of a module are ours -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef TILE_LIB_DIALECT_TILE_TRANSFORMS_ENTRIES_H
#define TILE_LIB_DIALECT_TILE_TRANSFORMS_ENTRIES_H

#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/IR/BuiltinOps.h"

namespace mlir::tile {

/// The public functions that passes treat as entries: those that use the tile
/// dialect, themselves or in a private function that they call, and those that
/// would be legal entries anyway. Any other belongs to the host's compiler.
SmallVector<func::FuncOp> getProgramEntries(ModuleOp module);

/// `function`, and the private functions that it calls, directly or not.
SetVector<Operation *> getPrivateCallees(func::FuncOp function,
                                         SymbolTable &symbols);

bool hasTileOps(Operation *root);

/// Whether `function` has just the ops and types of an entry's host code. It
/// does not look at callees.
bool hasOnlyLegalOps(func::FuncOp function);

/// Inlines the calls in `function` that `isWanted`, and such calls in those.
LogicalResult inlineCallsIf(func::FuncOp function, SymbolTable &symbols,
                            function_ref<bool(func::CallOp)> isWanted);

/// Erases the ops of `module` that `mayErase`, unless one that stays names
/// them.
void eraseUnusedOps(ModuleOp module, function_ref<bool(Operation *)> mayErase);

/// If the function `wanted`, or without one every public function, is no entry,
/// fails with the reason.
LogicalResult requireEntry(ModuleOp module, StringRef wanted);

/// As above, and erases all that the entries do not need, for a tool that
/// compiles nothing else. It fails too if there is no entry.
LogicalResult isolateEntries(ModuleOp module, StringRef wanted);

} // namespace mlir::tile

#endif // TILE_LIB_DIALECT_TILE_TRANSFORMS_ENTRIES_H
