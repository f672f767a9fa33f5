//===- LowerMoves.cpp - Moves within a subgroup ---------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Conversion/TileToGPU/Distributor.h"

#include "Dialect/Tile/IR/TileLayout.h"
#include "Dialect/Tile/Transforms/Utils.h"
#include "mlir/Dialect/Arith/Utils/Utils.h"

using namespace mlir;
using namespace mlir::tile;

Value Distributor::shuffle(Value value, gpu::ShuffleMode mode, Value operand) {
  Type type = value.getType(), word = builder.getI32Type();
  Type bits = builder.getIntegerType(
      type.isIndex() ? 64 : type.getIntOrFloatBitWidth());
  auto reinterpret = [&](Value from, Type to) {
    return type.isIndex()
               ? builder.createOrFold<arith::IndexCastOp>(loc, to, from)
               : builder.createOrFold<arith::BitcastOp>(loc, to, from);
  };
  auto resize = [&](Value from, Type to) {
    return convertScalarToDtype(builder, loc, from, to, /*isUnsigned=*/true);
  };
  operand = builder.createOrFold<arith::IndexCastOp>(loc, word, operand);
  Value lanes = createIntConstant(builder, loc, word, target.subgroupSize);
  Value whole = reinterpret(value, bits);
  Value result = createIntConstant(builder, loc, bits, 0);
  for (unsigned low = 0; low < bits.getIntOrFloatBitWidth(); low += 32) {
    Value shift = createIntConstant(builder, loc, bits, low);
    Value part = resize(index().apply<arith::ShRUIOp>(whole, shift), word);
    part = gpu::ShuffleOp::create(builder, loc, part, operand, lanes, mode)
               .getShuffleResult();
    part = index().apply<arith::ShLIOp>(resize(part, bits), shift);
    result = index().either(part, result);
  }
  return reinterpret(result, type);
}

/// A negative dividend stands for an element that does not matter.
static Value buildExpr(const IndexBuilder &build, AffineExpr expr,
                       ValueRange dims, ValueRange symbols) {
  if (auto dim = dyn_cast<AffineDimExpr>(expr))
    return dims[dim.getPosition()];
  if (auto symbol = dyn_cast<AffineSymbolExpr>(expr))
    return symbols[symbol.getPosition()];
  if (auto constant = dyn_cast<AffineConstantExpr>(expr))
    return build.get(constant.getValue());
  auto binary = cast<AffineBinaryOpExpr>(expr);
  Value lhs = buildExpr(build, binary.getLHS(), dims, symbols);
  Value rhs = buildExpr(build, binary.getRHS(), dims, symbols);
  switch (expr.getKind()) {
  case AffineExprKind::Add:
    return build.add(lhs, rhs);
  case AffineExprKind::Mul:
    return build.mul(lhs, rhs);
  case AffineExprKind::Mod:
    return build.remU(build.max(lhs, 0), rhs);
  default:
    return build.divU(build.max(lhs, 0), rhs);
  }
}

SmallVector<Value> Distributor::applyMap(AffineMap map, ValueRange coordinates,
                                         ValueRange symbols) {
  SmallVector<Value> lowered = llvm::map_to_vector(
      symbols, [&](Value symbol) { return getScalar(symbol); });
  return llvm::map_to_vector(map.getResults(), [&](AffineExpr expr) {
    return buildExpr(index(), expr, coordinates, lowered);
  });
}

/// The number, in `digits`, of the slot at `coordinates`. Digits that replicate
/// keep the value that they have in `own`; those of a null coordinate are zero.
static Value locate(const IndexBuilder &build, ArrayRef<LayoutDigit> digits,
                    ArrayRef<Value> coordinates, Value own = nullptr) {
  Value number = build.get(0);
  int64_t weight = 1;
  for (const LayoutDigit &digit : digits) {
    if (Value whole = digit.replicates() ? own : coordinates[digit.dim]) {
      Value value =
          build.divU(whole, digit.replicates() ? weight : digit.stride);
      number =
          build.add(number, build.mul(build.remU(value, digit.size), weight));
    }
    weight *= digit.size;
  }
  return number;
}

/// The value that `get` gives for the one of `choices` that equals `number`.
static Value pick(const IndexBuilder &build, Value number,
                  ArrayRef<int64_t> choices, function_ref<Value(int64_t)> get) {
  Value picked = get(choices.front());
  for (int64_t choice : choices.drop_front()) {
    Value value = get(choice);
    picked = build.select(build.eq(number, choice), value, picked);
  }
  return picked;
}

void Distributor::lowerMove(Operation *op, ValueRange symbols) {
  Move move = getMove(op);
  if (!move.map && move.from.layout == move.to.layout)
    return lowerRelabeling(op);
  // Staging has left only moves that have a route.
  Route route = *Route::find(move);
  Value result = op->getResult(0), source = getArray(op->getOperand(0));
  Type element = getElementTypeOrSelf(result);
  leaveLoop();
  if (isTileType(result.getType()))
    arrays[result] = allocateArray(result);

  IndexBuilder build = index();
  const Layout &from = move.from.layout;
  for (auto [reg, step] : llvm::enumerate(route.steps)) {
    Value number = build.get(static_cast<int64_t>(reg));
    SmallVector<Value> at;
    for (int64_t dim : llvm::seq(std::ssize(move.to.shape)))
      at.push_back(getSlotCoordinate(move.to.layout, dim, number));
    if (move.map)
      at =
          llvm::map_to_vector(applyMap(move.map, at, symbols),
                              [&](Value value) { return build.max(value, 0); });
    SmallVector<Value> fixed = at, moving(at.size());
    for (int64_t dim : route.movingDims)
      std::swap(fixed[dim], moving[dim]);

    auto fetch = [&](Value value) {
      if (!step.crossesLanes)
        return value;
      return shuffle(value, gpu::ShuffleMode::IDX,
                     locate(build, from.lanes, at, kernel.getThreadId()));
    };
    auto readAt = [&](int64_t fixedPart) {
      Value value =
          pick(build, locate(build, from.registers, moving),
               route.movingRegisters, [&](int64_t movingPart) {
                 Value own = readArray(
                     source, build.get(fixedPart + movingPart), element, 1);
                 return route.picksAlike ? own : fetch(own);
               });
      return route.picksAlike ? fetch(value) : value;
    };
    Value value = pick(build, locate(build, from.registers, fixed),
                       step.registers, readAt);
    if (isTileType(result.getType()))
      writeArray(arrays.at(result), number, value);
    else
      scalars[result] = value;
  }
}

void Distributor::lowerRelabeling(Operation *op) {
  Value source = getArray(op->getOperand(0)), result = op->getResult(0);
  leaveLoop();
  enterLoop(result);
  setChunk(result, readArray(source, getFirstRegister(),
                             getElementTypeOrSelf(result), loop->size));
}
