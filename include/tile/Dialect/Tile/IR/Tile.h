//===- Tile.h - The tile dialect ------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef TILE_DIALECT_TILE_IR_TILE_H
#define TILE_DIALECT_TILE_IR_TILE_H

#include "tile/Dialect/Tile/IR/LayoutDigit.h"

#include "mlir/Bytecode/BytecodeOpInterface.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "mlir/IR/Dialect.h"
#include "mlir/IR/OpDefinition.h"
#include "mlir/IR/TensorEncoding.h"
#include "mlir/IR/TypeUtilities.h"
#include "mlir/Interfaces/InferIntRangeInterface.h"
#include "mlir/Interfaces/SideEffectInterfaces.h"
#include "mlir/Interfaces/ViewLikeInterface.h"

namespace mlir::tile {

/// i1, i8 to i64, index, f16, bf16, f32 or f64.
bool isScalarType(Type type);
/// A static, non-empty tensor of scalars, of rank 1 or more.
bool isTileType(Type type);
/// A strided memref of scalars.
bool isBufferType(Type type);

/// The shape of a tile; empty for a scalar.
ArrayRef<int64_t> getShape(Type type);

/// The scalar or tile `type` with i1 elements; a layout stays.
Type getMaskType(Type type);

/// The bytes that one element of `type` takes in memory. An i1 takes one.
int64_t getElementBytes(Type type);

} // namespace mlir::tile

#include "tile/Dialect/Tile/IR/TileDialect.h.inc"
#include "tile/Dialect/Tile/IR/TileEnums.h.inc"
#include "tile/Dialect/Tile/IR/TileInterfaces.h.inc"

#define GET_ATTRDEF_CLASSES
#include "tile/Dialect/Tile/IR/TileAttributes.h.inc"

#define GET_OP_CLASSES
#include "tile/Dialect/Tile/IR/TileOps.h.inc"

#endif // TILE_DIALECT_TILE_IR_TILE_H
