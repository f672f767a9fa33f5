//===- TileOps.td - All ops of the dialect --------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef TILE_DIALECT_TILE_IR_TILEOPS_TD
#define TILE_DIALECT_TILE_IR_TILEOPS_TD

include "tile/Dialect/Tile/IR/TileAttributes.td"
include "tile/Dialect/Tile/IR/CombinerOps.td"
include "tile/Dialect/Tile/IR/CopyOps.td"
include "tile/Dialect/Tile/IR/DotOps.td"
include "tile/Dialect/Tile/IR/IndexedOps.td"
include "tile/Dialect/Tile/IR/LaunchOps.td"
include "tile/Dialect/Tile/IR/MatrixOps.td"
include "tile/Dialect/Tile/IR/MemoryOps.td"
include "tile/Dialect/Tile/IR/ParamOps.td"
include "tile/Dialect/Tile/IR/PrintOps.td"
include "tile/Dialect/Tile/IR/RearrangeOps.td"
include "tile/Dialect/Tile/IR/ReduceOps.td"
include "tile/Dialect/Tile/IR/RemapOps.td"
include "tile/Dialect/Tile/IR/ShapeOps.td"
include "tile/Dialect/Tile/IR/SharedOps.td"

#endif // TILE_DIALECT_TILE_IR_TILEOPS_TD
