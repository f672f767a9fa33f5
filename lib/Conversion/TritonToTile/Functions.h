//===- Functions.h - Triton's functions, made plain -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef TILE_LIB_CONVERSION_TRITONTOTILE_FUNCTIONS_H
#define TILE_LIB_CONVERSION_TRITONTOTILE_FUNCTIONS_H

#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/IR/BuiltinOps.h"

namespace mlir::tile {

/// Replaces each `tt.func` by a `func.func` with the same types and ops, but
/// structured control flow, and returns them. The public ones have no calls.
FailureOr<SmallVector<func::FuncOp>> flattenTritonFunctions(ModuleOp module);

/// For each value that leads to memory, the numbers of the arguments into which
/// it may lead.
using BufferSets = DenseMap<Value, SmallVector<unsigned, 1>>;

BufferSets findBuffers(func::FuncOp kernel);

} // namespace mlir::tile

#endif // TILE_LIB_CONVERSION_TRITONTOTILE_FUNCTIONS_H
