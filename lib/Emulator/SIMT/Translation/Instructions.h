//===- Instructions.h - Host code for instructions ------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef TILE_LIB_EMULATOR_SIMT_TRANSLATION_INSTRUCTIONS_H
#define TILE_LIB_EMULATOR_SIMT_TRANSLATION_INSTRUCTIONS_H

#include "Emulator/SIMT/Translation/Emitter.h"

namespace mlir::tile::simt {

/// Lowers anything but a phi, an alloca or a terminator.
Scalars lowerInstruction(Emitter &emitter, const Operation &operation);

/// Applies `op` to each element of the operands.
Scalars lowerFloat(Emitter &emitter, const Operation &operation, FloatOp op);

/// Tests each element of the first operand against a mask of `FPClassTest`.
Scalars lowerClassTest(Emitter &emitter, const Operation &operation);

} // namespace mlir::tile::simt

#endif // TILE_LIB_EMULATOR_SIMT_TRANSLATION_INSTRUCTIONS_H
