//===- LaunchCode.h - Host code for Metal, as C ---------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef TILE_LIB_TARGET_AIR_LAUNCH_LAUNCHCODE_H
#define TILE_LIB_TARGET_AIR_LAUNCH_LAUNCHCODE_H

#include "Target/Compiler.h"

namespace mlir::tile {

/// Gives the buffer slot of each of a launch's operands, from their types.
/// Neighbouring scalars of one slot are the members of a struct.
using SlotRule = function_ref<SmallVector<unsigned>(TypeRange)>;

/// Prints a C header with a function for each entry, which picks versions,
/// computes grids, binds slots and dispatches, as docs/apple.md describes.
/// Every line starts with `prefix`, so that it can be a comment.
void printLaunchCode(const CompiledProgram &program, SlotRule getSlots,
                     StringRef prefix, raw_ostream &os);

} // namespace mlir::tile

#endif // TILE_LIB_TARGET_AIR_LAUNCH_LAUNCHCODE_H
