//===- LowerValues.cpp - Arithmetic and broadcasts ------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Conversion/TileToGPU/Distributor.h"

#include "Dialect/Tile/Transforms/Utils.h"

#include "mlir/IR/IRMapping.h"

using namespace mlir;
using namespace mlir::tile;

void Distributor::allowFusion(Operation *op) {
  if (!fusesMultiplyAdd)
    return;
  // A division with `arcp` may yet become a multiply.
  TypeSwitch<Operation *>(op)
      .Case<arith::AddFOp, arith::DivFOp, arith::MulFOp, arith::SubFOp>(
          [](auto typed) {
            typed.setFastmath(typed.getFastmath() |
                              arith::FastMathFlags::contract);
          });
}

void Distributor::lowerScalarOp(Operation *op) {
  // It needs nothing from the open loop, and what follows the loop may need it.
  OpBuilder before = loop && loop->op ? OpBuilder(loop->op) : builder;
  IRMapping mapping;
  for (Value operand : op->getOperands())
    mapping.map(operand, getScalar(operand));
  Operation *lowered = before.clone(*op, mapping);
  allowFusion(lowered);
  setScalars(op->getResults(), lowered->getResults());
}

void Distributor::lowerElementwise(Operation *op) {
  enterLoop(op->getResult(0));
  IRMapping mapping;
  for (Value operand : op->getOperands())
    mapping.map(operand, getChunk(operand));
  Operation *lowered = builder.clone(*op, mapping);
  allowFusion(lowered);
  for (auto [tile, chunk] :
       llvm::zip_equal(op->getResults(), lowered->getResults())) {
    chunk.setType(getChunkType(getElementTypeOrSelf(tile), loop->size));
    setChunk(tile, chunk);
  }
}

void Distributor::lower(BroadcastOp op) {
  SmallVector<int64_t> keptDims;
  for (auto [size, dim] :
       llvm::zip_equal(getShape(op.getSource().getType()), op.getDims()))
    if (size > 1)
      keptDims.push_back(dim);

  Value array = getArray(op.getSource());
  enterLoop(op.getResult());
  Type element = op.getType().getElementType();
  Value position = getFirstRegister(keptDims);
  setChunk(op, llvm::is_contained(keptDims, loop->layout.getRunDim())
                   ? readArray(array, position, element, loop->size)
                   : splat(readArray(array, position, element, 1), loop->size));
}

bool Distributor::isRecomputed(Value tile) {
  if (auto broadcast = tile.getDefiningOp<BroadcastOp>())
    return !isTileType(broadcast.getSource().getType());
  return isTileType(tile.getType()) &&
         isa_and_present<IotaOp, arith::ConstantOp>(tile.getDefiningOp());
}

Value Distributor::recompute(Value tile) {
  if (auto broadcast = tile.getDefiningOp<BroadcastOp>())
    return splat(getScalar(broadcast.getSource()), loop->size);
  if (auto iota = tile.getDefiningOp<IotaOp>())
    return recompute(iota);
  return recompute(tile.getDefiningOp<arith::ConstantOp>());
}

Value Distributor::recompute(IotaOp op) {
  Type element = op.getType().getElementType();
  SmallVector<Value> elements;
  for (int64_t position : llvm::seq(loop->size)) {
    Value number =
        getClampedCoordinate(0, position, op.getType().getDimSize(0));
    elements.push_back(element.isIndex() ? number
                                         : arith::IndexCastOp::create(
                                               builder, loc, element, number));
  }
  return concatenate(elements);
}

Value Distributor::recompute(arith::ConstantOp op) {
  auto values = cast<DenseElementsAttr>(op.getValue());
  Type element = values.getElementType();
  if (values.isSplat())
    return splat(arith::ConstantOp::create(builder, loc,
                                           values.getSplatValue<TypedAttr>()),
                 loop->size);

  memref::GlobalOp global = kernel.getModule().getTable(op.getLoc(), values);
  Value table = memref::GetGlobalOp::create(builder, loc, global.getType(),
                                            global.getName());
  IndexBuilder build = index();
  SmallVector<Value> elements;
  for (int64_t position : llvm::seq(loop->size)) {
    Value offset = build.get(0);
    for (auto [dim, extent] : llvm::enumerate(values.getType().getShape())) {
      Value rows = build.mul(offset, extent);
      offset = build.add(rows, getClampedCoordinate(dim, position, extent));
    }
    elements.push_back(readArray(table, offset, element, 1));
  }
  return concatenate(elements);
}
