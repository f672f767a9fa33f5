//===- Triton.h - A reader for Triton IR ----------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef TILE_LIB_DIALECT_TRITON_TRITON_H
#define TILE_LIB_DIALECT_TRITON_TRITON_H

#include "tile/Dialect/Tile/IR/Tile.h"

#include "mlir/IR/BuiltinOps.h"
#include "mlir/Interfaces/ControlFlowInterfaces.h"
#include "mlir/Interfaces/FunctionInterfaces.h"
#include "mlir/Interfaces/InferTypeOpInterface.h"

#include "Dialect/Triton/TritonDialect.h.inc"
#include "Dialect/Triton/TritonEnums.h.inc"
#include "Dialect/Triton/TritonGPUDialect.h.inc"

#define GET_TYPEDEF_CLASSES
#include "Dialect/Triton/TritonTypes.h.inc"

namespace mlir::tile::tt {

/// Whether `type` is a pointer to an element, or a tensor of them.
bool isPointers(Type type);

/// Whether values of `type` lead to memory: pointers, block pointers and
/// descriptors do.
bool isAddress(Type type);

/// What a load through `type` gives; `type` itself if it is no address.
Type getPointeeType(Type type);

/// A pointer to one element of what `type` leads to.
Type getBaseType(Type type);

} // namespace mlir::tile::tt

#define GET_OP_CLASSES
#include "Dialect/Triton/TritonOps.h.inc"

#endif // TILE_LIB_DIALECT_TRITON_TRITON_H
