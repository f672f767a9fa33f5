//===- Poly.cpp - The dialect and its lowering to tile --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Poly.h"

#include "tile/Dialect/Tile/IR/Tile.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"

#include "PolyDialect.cpp.inc"
#define GET_OP_CLASSES
#include "PolyOps.cpp.inc"

using namespace mlir;

static constexpr int64_t kTileSize = 1024;

void poly::PolyDialect::initialize() {
  addOperations<
#define GET_OP_LIST
#include "PolyOps.cpp.inc"
      >();
}

/// Horner's rule on one tile for each program. The last tile needs no mask.
static void lower(poly::EvalOp op) {
  ImplicitLocOpBuilder b(op.getLoc(), op);
  Value size = arith::ConstantIndexOp::create(b, kTileSize);
  Value length = memref::DimOp::create(b, op.getY(), 0);
  Value programs = arith::CeilDivUIOp::create(b, length, size);
  auto launch = tile::LaunchOp::create(b, programs, /*threads=*/nullptr,
                                       /*kernel=*/nullptr);

  Block *body =
      b.createBlock(&launch.getRegion(), {}, b.getIndexType(), b.getLoc());
  auto type = RankedTensorType::get({kTileSize}, b.getF32Type());
  auto splat = [&](float value) -> Value {
    return arith::ConstantOp::create(b, DenseElementsAttr::get(type, value));
  };
  Value offset = arith::MulIOp::create(b, body->getArgument(0), size);
  Value x = tile::LoadOp::create(b, type, op.getX(), offset, /*pad=*/nullptr,
                                 /*in_bounds=*/nullptr);
  Value y = splat(op.getCoefficients().front());
  for (float coefficient : op.getCoefficients().drop_front()) {
    Value product = arith::MulFOp::create(b, y, x);
    y = arith::AddFOp::create(b, product, splat(coefficient));
  }
  tile::StoreOp::create(b, y, op.getY(), offset, /*in_bounds=*/nullptr);
  op.erase();
}

void poly::lowerToTile(ModuleOp module) {
  module.getContext()
      ->loadDialect<arith::ArithDialect, memref::MemRefDialect,
                    tile::TileDialect>();
  module.walk(lower);
}
