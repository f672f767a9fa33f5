//===- Poly.h - A dialect of polynomials ----------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef TILE_EXAMPLES_DOWNSTREAM_POLY_H
#define TILE_EXAMPLES_DOWNSTREAM_POLY_H

#include "mlir/Bytecode/BytecodeOpInterface.h"
#include "mlir/IR/BuiltinOps.h"
#include "mlir/IR/OpImplementation.h"
#include "mlir/Interfaces/SideEffectInterfaces.h"

#include "PolyDialect.h.inc"
#define GET_OP_CLASSES
#include "PolyOps.h.inc"

namespace poly {

/// Replaces each op of the dialect with a `tile.launch`.
void lowerToTile(mlir::ModuleOp module);

} // namespace poly

#endif // TILE_EXAMPLES_DOWNSTREAM_POLY_H
