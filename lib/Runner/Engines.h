//===- Engines.h - The ways to run an entry -------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef TILE_LIB_RUNNER_ENGINES_H
#define TILE_LIB_RUNNER_ENGINES_H

#include "Runner/Arguments.h"
#include "Runner/Runner.h"

#include "llvm/Support/JSON.h"

namespace mlir::tile {

// Each updates the buffers of the arguments and returns its statistics. Errors
// go to the context's diagnostics.

FailureOr<llvm::json::Value> runOnReference(func::FuncOp entry,
                                            ArrayRef<Argument> arguments);

/// Uses the hardware if it can; its statistics are null.
FailureOr<llvm::json::Value> runOnDevice(func::FuncOp entry,
                                         ArrayRef<Argument> arguments,
                                         const RunOptions &options);

} // namespace mlir::tile

#endif // TILE_LIB_RUNNER_ENGINES_H
