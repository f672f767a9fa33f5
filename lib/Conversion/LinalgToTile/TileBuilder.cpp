//===- TileBuilder.cpp - Tiles with named axes ----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Conversion/LinalgToTile/TileBuilder.h"

#include "Dialect/Tile/Transforms/Utils.h"

#include "mlir/Dialect/Arith/Utils/Utils.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"

using namespace mlir;
using namespace mlir::tile;
using vector::CombiningKind;

Type Tile::getElementType() const { return getElementTypeOrSelf(value); }

Tile tile::lookupTile(const TileMap &tiles, Value value) {
  return tiles.lookup_or(value, Tile{value, {}});
}

Value TileBuilder::getSize(unsigned dim) const {
  return getValueOrCreateConstantIndexOp(builder, loc, sizes[dim]);
}

bool TileBuilder::isOneTile(unsigned dim) const {
  int64_t size = getConstantIntValue(sizes[dim]).value_or(0);
  return size > 0 && size <= getTileSize(dim);
}

SmallVector<unsigned, 4> TileBuilder::getAxes(ArrayRef<unsigned> dims) const {
  return llvm::filter_to_vector<4>(tiling.order, [&](unsigned dim) {
    return getTileSize(dim) > 1 && llvm::is_contained(dims, dim);
  });
}

SmallVector<unsigned, 4>
TileBuilder::getCommonAxes(ArrayRef<Tile> tiles) const {
  SmallVector<unsigned> dims;
  for (const Tile &tile : tiles)
    dims.append(tile.axes);
  return getAxes(dims);
}

Type TileBuilder::getType(Type element, ArrayRef<unsigned> axes) const {
  if (axes.empty())
    return element;
  return RankedTensorType::get(
      llvm::map_to_vector(axes, [&](unsigned dim) { return getTileSize(dim); }),
      element);
}

static SmallVector<int64_t> getPositions(ArrayRef<unsigned> dims,
                                         ArrayRef<unsigned> among) {
  return llvm::map_to_vector(dims, [&](unsigned dim) -> int64_t {
    return llvm::find(among, dim) - among.begin();
  });
}

Value TileBuilder::arrange(const Tile &tile, ArrayRef<unsigned> axes) const {
  Type element = tile.getElementType();
  Value value = tile.value;
  SmallVector<unsigned, 4> own = llvm::filter_to_vector<4>(
      axes, [&](unsigned dim) { return llvm::is_contained(tile.axes, dim); });
  assert(own.size() == tile.axes.size() && "the tile would lose an axis");
  if (own != tile.axes)
    value = TransposeOp::create(builder, loc, getType(element, own), value,
                                getPositions(own, tile.axes));
  if (own.size() == axes.size())
    return value;
  return builder.createOrFold<BroadcastOp>(loc, getType(element, axes), value,
                                           getPositions(own, axes));
}

Tile TileBuilder::getConstant(TypedAttr value) const {
  return {arith::ConstantOp::create(builder, loc, value), {}};
}

Tile TileBuilder::getIndex(unsigned dim) const {
  Tile offset{offsets[dim], {}};
  if (getTileSize(dim) == 1)
    return offset;
  Value steps =
      IotaOp::create(builder, loc, getType(builder.getIndexType(), dim));
  return apply<arith::AddIOp>({offset, {steps, {dim}}});
}

Tile TileBuilder::getMask(ArrayRef<unsigned> dims) const {
  Tile mask = getConstant(builder.getBoolAttr(true));
  for (unsigned dim : getAxes(dims)) {
    if (std::optional<int64_t> size = getConstantIntValue(sizes[dim]);
        size && *size % getTileSize(dim) == 0)
      continue;
    Tile isInside =
        map({getIndex(dim), {getSize(dim), {}}}, [&](ValueRange sides) {
          return arith::CmpIOp::create(builder, loc, arith::CmpIPredicate::slt,
                                       sides[0], sides[1]);
        });
    mask =
        mask.axes.empty() ? isInside : apply<arith::AndIOp>({mask, isInside});
  }
  return mask;
}

Tile TileBuilder::map(ArrayRef<Tile> operands,
                      function_ref<Value(ValueRange)> create) const {
  SmallVector<unsigned, 4> axes = getCommonAxes(operands);
  SmallVector<Value> values = llvm::map_to_vector(
      operands, [&](const Tile &operand) { return arrange(operand, axes); });
  return {create(values), axes};
}

SmallVector<Tile, 1> TileBuilder::applyLike(Operation *scalarOp,
                                            ArrayRef<Tile> operands) const {
  // A lone operand keeps its order, which may save transposing it twice.
  SmallVector<unsigned, 4> axes =
      operands.size() == 1 ? operands.front().axes : getCommonAxes(operands);
  SmallVector<Value> values = llvm::map_to_vector(
      operands, [&](const Tile &operand) { return arrange(operand, axes); });
  Operation *op = builder.clone(*scalarOp);
  op->setOperands(values);
  return llvm::map_to_vector<1>(op->getResults(), [&](Value result) {
    result.setType(getType(result.getType(), axes));
    return Tile{result, axes};
  });
}

Tile TileBuilder::select(const Tile &condition, const Tile &yes,
                         const Tile &no) const {
  return map({condition, yes, no}, [&](ValueRange values) {
    return builder.createOrFold<arith::SelectOp>(loc, values[0], values[1],
                                                 values[2]);
  });
}

Tile TileBuilder::combine(CombiningKind kind, const Tile &lhs,
                          const Tile &rhs) const {
  return map({lhs, rhs}, [&](ValueRange values) {
    return vector::makeArithReduction(builder, loc, kind, values[0], values[1]);
  });
}

Tile TileBuilder::reduce(CombiningKind kind, Tile tile,
                         ArrayRef<unsigned> dims) const {
  for (int64_t axis : llvm::reverse(llvm::seq(std::ssize(tile.axes)))) {
    if (!llvm::is_contained(dims, tile.axes[axis]))
      continue;
    tile.axes.erase(tile.axes.begin() + axis);
    tile.value = ReduceOp::create(builder, loc,
                                  getType(tile.getElementType(), tile.axes),
                                  kind, tile.value, axis);
  }
  return tile;
}

Tile TileBuilder::convert(const Tile &tile, Type element) const {
  Type from = tile.getElementType(), to = getType(element, tile.axes);
  if (from == element)
    return tile;
  if (from.getIntOrFloatBitWidth() < element.getIntOrFloatBitWidth())
    return {arith::ExtFOp::create(builder, loc, to, tile.value), tile.axes};
  return {arith::TruncFOp::create(builder, loc, to, tile.value), tile.axes};
}

//===----------------------------------------------------------------------===//
// Memory
//===----------------------------------------------------------------------===//

struct TileBuilder::Window {
  SmallVector<Value> indices;
  SmallVector<unsigned, 4> axes;
  /// An access spans all dimensions from its first axis on, with size 1 where
  /// the tile has none.
  Type accessType;
};

TileBuilder::Window TileBuilder::getWindow(const Place &place) const {
  Window window;
  SmallVector<int64_t> shape;
  for (AffineExpr index : place.indices) {
    int64_t extent = 1;
    if (auto dim = dyn_cast<AffineDimExpr>(index)) {
      window.indices.push_back(offsets[dim.getPosition()]);
      extent = getTileSize(dim.getPosition());
      if (extent > 1)
        window.axes.push_back(dim.getPosition());
    } else {
      window.indices.push_back(arith::ConstantIndexOp::create(
          builder, loc, cast<AffineConstantExpr>(index).getValue()));
    }
    if (!window.axes.empty())
      shape.push_back(extent);
  }
  Type element = getElementTypeOrSelf(place.memref);
  window.accessType =
      shape.empty() ? element : RankedTensorType::get(shape, element);
  return window;
}

static Value reshape(OpBuilder &builder, Location loc, Value value, Type type) {
  return value.getType() == type
             ? value
             : ReshapeOp::create(builder, loc, type, value).getResult();
}

Tile TileBuilder::load(const Place &place) const {
  Window window = getWindow(place);
  Value value = LoadOp::create(builder, loc, window.accessType, place.memref,
                               window.indices, /*pad=*/Value(),
                               /*in_bounds=*/DenseBoolArrayAttr());
  Type type = getType(getElementTypeOrSelf(value), window.axes);
  return {reshape(builder, loc, value, type), window.axes};
}

void TileBuilder::store(const Tile &tile, const Place &place) const {
  Window window = getWindow(place);
  Value value =
      reshape(builder, loc, arrange(tile, window.axes), window.accessType);
  StoreOp::create(builder, loc, value, place.memref, window.indices,
                  /*in_bounds=*/DenseBoolArrayAttr());
}

//===----------------------------------------------------------------------===//
// Bodies
//===----------------------------------------------------------------------===//

void TileBuilder::evaluate(Operation *op, ArrayRef<Tile> operands,
                           const Member &member, TileMap &tiles) const {
  if (auto index = member.nest->indexOps.find(op);
      index != member.nest->indexOps.end()) {
    tiles[op->getResult(0)] = getIndex(member.dims[index->second]);
  } else if (auto read = dyn_cast<memref::LoadOp>(op)) {
    SmallVector<unsigned, 4> axes = getCommonAxes(operands);
    SmallVector<Value> indices;
    for (const Tile &index : operands.drop_front())
      indices.push_back(index.axes.empty() ? index.value
                                           : arrange(index, axes));
    tiles[read] = {GatherOp::create(builder, op->getLoc(),
                                    getType(read.getType(), axes),
                                    read.getMemRef(), indices, /*mask=*/Value(),
                                    /*pad=*/Value()),
                   axes};
  } else if (auto assertion = dyn_cast<cf::AssertOp>(op)) {
    Tile holds = select(getMask(member.dims), operands.front(),
                        getConstant(builder.getBoolAttr(true)));
    cf::AssertOp::create(builder, op->getLoc(),
                         reduce(CombiningKind::AND, holds, member.dims).value,
                         assertion.getMsg());
  } else if (auto branch = dyn_cast<scf::IfOp>(op)) {
    // Both sides may run: no arithmetic traps, and every read is checked.
    for (Region &side : branch->getRegions())
      for (Block &block : side)
        evaluate(block, member, tiles);
    for (OpResult result : branch.getResults()) {
      unsigned number = result.getResultNumber();
      Tile yes = lookupTile(tiles, branch.thenYield().getOperand(number));
      Tile no = lookupTile(tiles, branch.elseYield().getOperand(number));
      tiles[result] = select(operands.front(), yes, no);
    }
  } else {
    for (auto [result, tile] :
         llvm::zip_equal(op->getResults(), applyLike(op, operands)))
      tiles[result] = tile;
  }
}

void TileBuilder::evaluate(Block &block, const Member &member,
                           TileMap &tiles) const {
  Region *body = member.nest->body->getParent();
  auto isKnown = [&](Value value) {
    return tiles.contains(value) || !body->isAncestor(value.getParentRegion());
  };
  for (Operation &op : block.without_terminator()) {
    if (!llvm::all_of(op.getOperands(), isKnown))
      continue;
    SmallVector<Tile> operands =
        llvm::map_to_vector(op.getOperands(), [&](Value value) {
          return lookupTile(tiles, value);
        });
    evaluate(&op, operands, member, tiles);
  }
}

void TileBuilder::evaluate(const Member &member, TileMap &tiles) const {
  evaluate(*member.nest->body, member, tiles);
}
