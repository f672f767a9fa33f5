//===- Quantity.cpp - Integers that analyses speak of ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Analysis/Quantity.h"

#include "tile/Dialect/Tile/IR/Tile.h"

#include "mlir/Dialect/MemRef/IR/MemRef.h"

using namespace mlir;
using namespace mlir::tile;

Quantity::Quantity(Value value) : value(value) {
  if (auto read = value.getDefiningOp<memref::DimOp>()) {
    auto type = dyn_cast<MemRefType>(read.getSource().getType());
    std::optional<int64_t> index = read.getConstantIndex();
    if (type && index && *index >= 0 && *index < type.getRank())
      *this = getSize(read.getSource(), *index);
  } else if (auto read =
                 value.getDefiningOp<memref::ExtractStridedMetadataOp>()) {
    for (auto [index, size, stride] :
         llvm::enumerate(read.getSizes(), read.getStrides())) {
      if (value == size)
        *this = getSize(read.getSource(), index);
      if (value == stride)
        *this = getStride(read.getSource(), index);
    }
  }
}

Quantity Quantity::getSize(Value memref, unsigned dim) {
  if (auto view = memref.getDefiningOp<ViewOp>())
    return view.getSizes()[dim];
  auto alloc = memref.getDefiningOp<memref::AllocOp>();
  if (alloc && alloc.getType().isDynamicDim(dim))
    return alloc.getDynamicSizes()[alloc.getType().getDynamicDimIndex(dim)];
  return {memref, Kind::Size, dim};
}

Quantity Quantity::getStride(Value memref, unsigned dim) {
  if (auto view = memref.getDefiningOp<ViewOp>())
    return view.getStrides()[dim];
  auto type = cast<MemRefType>(memref.getType());
  if (type.getLayout().isIdentity() && dim + 2 == type.getRank())
    return getSize(memref, dim + 1);
  return {memref, Kind::Stride, dim};
}

unsigned Quantity::getBits() const {
  Type element = getElementTypeOrSelf(value);
  return kind != Kind::Value || element.isIndex()
             ? 64
             : element.getIntOrFloatBitWidth();
}

std::optional<int64_t> Quantity::getStatic() const {
  if (kind == Kind::Value)
    return std::nullopt;
  auto type = cast<MemRefType>(value.getType());
  int64_t number = kind == Kind::Size ? type.getDimSize(dim)
                                      : type.getStridesAndOffset().first[dim];
  if (ShapedType::isDynamic(number))
    return std::nullopt;
  return number;
}

Value Quantity::materialize(OpBuilder &builder, Location loc) const {
  if (kind == Kind::Value)
    return value;
  if (std::optional<int64_t> number = getStatic())
    return arith::ConstantIndexOp::create(builder, loc, *number);

  OpBuilder::InsertionGuard guard(builder);
  builder.setInsertionPointAfterValue(value);
  if (kind == Kind::Size)
    return memref::DimOp::create(builder, loc, value, dim);
  return memref::ExtractStridedMetadataOp::create(builder, loc, value)
      .getStrides()[dim];
}

Value tile::getRoot(Value memref) {
  while (auto view = memref.getDefiningOp<ViewOp>())
    memref = view.getSource();
  return memref;
}

bool tile::isDefinedOutside(Value value, Operation *op) {
  return !op->isAncestor(value.getParentRegion()->getParentOp());
}
