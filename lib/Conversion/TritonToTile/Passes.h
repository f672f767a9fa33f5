//===- Passes.h - The import of Triton kernels ----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef TILE_LIB_CONVERSION_TRITONTOTILE_PASSES_H
#define TILE_LIB_CONVERSION_TRITONTOTILE_PASSES_H

#include "mlir/IR/BuiltinOps.h"
#include "mlir/Pass/Pass.h"

namespace mlir::tile {

#define GEN_PASS_DECL
#define GEN_PASS_REGISTRATION
#include "Conversion/TritonToTile/Passes.h.inc"

/// Whether `module` has functions that our reader of Triton IR made.
bool hasTritonFunctions(ModuleOp module);

} // namespace mlir::tile

#endif // TILE_LIB_CONVERSION_TRITONTOTILE_PASSES_H
