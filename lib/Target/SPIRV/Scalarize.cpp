//===- Scalarize.cpp - Vectors to their elements --------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

// SPIR-V's vectors end at four elements, and drivers split them anyway. Only
// accesses gain from being wide, and those are already lowered.

#include "Target/SPIRV/Lowering.h"

#include "mlir/Dialect/UB/IR/UBOps.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using namespace mlir::tile;

using Elements = SmallVector<Value>;

static Value isAt(ScalarBuilder &b, OpFoldResult position, int64_t index) {
  if (std::optional<int64_t> known = getConstantIntValue(position))
    return b.integer(b.getI1Type(), *known == index);
  return b.make<arith::CmpIOp>(arith::CmpIPredicate::eq, cast<Value>(position),
                               b.integer(b.getIndexType(), index));
}

static Elements scalarizeExtract(ScalarBuilder &b, vector::ExtractOp op) {
  Elements elements = b.split(op.getSource());
  if (op.getMixedPosition().empty())
    return elements;
  OpFoldResult position = op.getMixedPosition().front();
  if (std::optional<int64_t> known = getConstantIntValue(position))
    return {elements[std::clamp<int64_t>(*known, 0, elements.size() - 1)]};
  Value chosen = elements.front();
  for (auto [index, element] : llvm::drop_begin(llvm::enumerate(elements)))
    chosen = b.make<arith::SelectOp>(isAt(b, position, index), element, chosen);
  return {chosen};
}

static Elements scalarizeInsert(ScalarBuilder &b, vector::InsertOp op) {
  if (op.getMixedPosition().empty())
    return b.split(op.getValueToStore());
  Elements elements = b.split(op.getDest());
  for (auto [index, element] : llvm::enumerate(elements))
    element = b.make<arith::SelectOp>(isAt(b, op.getMixedPosition()[0], index),
                                      op.getValueToStore(), element);
  return elements;
}

static Elements scalarizeShuffle(ScalarBuilder &b, vector::ShuffleOp op) {
  Elements sources = b.split(op.getV1());
  sources.append(b.split(op.getV2()));
  // A negative index leaves the element unspecified.
  return llvm::map_to_vector(op.getMask(), [&](int64_t index) {
    return sources[std::max<int64_t>(index, 0)];
  });
}

static Elements scalarizeConstant(ScalarBuilder &b, arith::ConstantOp op) {
  Elements elements;
  for (Attribute value :
       cast<DenseElementsAttr>(op.getValue()).getValues<Attribute>())
    elements.push_back(arith::ConstantOp::create(b, cast<TypedAttr>(value)));
  return elements;
}

/// Returns the elements of each result.
static SmallVector<Elements> scalarizeElementwise(ScalarBuilder &b,
                                                  Operation *op) {
  auto operands = llvm::map_to_vector(op->getOperands(),
                                      [&](Value x) { return b.split(x); });
  SmallVector<Elements> results(op->getNumResults());
  for (int64_t index : llvm::seq(getNumElements(op->getResultTypes()[0]))) {
    Operation *scalar = b.clone(*op);
    // The condition of a select may be a scalar.
    for (auto [operand, elements] :
         llvm::zip(scalar->getOpOperands(), operands))
      operand.set(elements[index % elements.size()]);
    for (auto [result, elements] : llvm::zip(scalar->getResults(), results)) {
      result.setType(getElementTypeOrSelf(result));
      elements.push_back(result);
    }
  }
  return results;
}

/// Returns the elements of each result, or nothing to keep `op`.
static SmallVector<Elements> scalarizeOp(ScalarBuilder &b, Operation *op) {
  using Results = SmallVector<Elements>;
  if (op->getNumResults() == 0)
    return {};
  Type type = op->getResult(0).getType(), element = getElementTypeOrSelf(type);
  auto repeat = [&](Value x) { return Elements(getNumElements(type), x); };
  return TypeSwitch<Operation *, Results>(op)
      .Case([&](vector::BitCastOp op) {
        return Results{b.repack(b.split(op.getSource()), element)};
      })
      .Case([&](vector::BroadcastOp op) {
        Elements source = b.split(op.getSource());
        return Results{source.size() == 1 ? repeat(source[0]) : source};
      })
      .Case([&](vector::ExtractOp op) {
        return Results{scalarizeExtract(b, op)};
      })
      .Case(
          [&](vector::InsertOp op) { return Results{scalarizeInsert(b, op)}; })
      .Case([&](vector::ShuffleOp op) {
        return Results{scalarizeShuffle(b, op)};
      })
      .Case([&](vector::ToElementsOp op) {
        Results results;
        for (Value x : b.split(op.getSource()))
          results.push_back({x});
        return results;
      })
      .Case([&](ub::PoisonOp) {
        return Results{
            repeat(arith::ConstantOp::create(b, b.getZeroAttr(element)))};
      })
      .Default([&](Operation *op) -> Results {
        if (!isa<VectorType>(type))
          return {};
        if (auto constant = dyn_cast<arith::ConstantOp>(op))
          return {scalarizeConstant(b, constant)};
        // `vector.from_elements` stands for the elements until it is unused.
        if (isa<arith::ArithDialect>(op->getDialect()) ||
            op->hasTrait<OpTrait::Scalarizable>())
          return scalarizeElementwise(b, op);
        return {};
      });
}

void tile::scalarize(Operation *function) {
  // No vector is a block argument, so each is split before it is used.
  function->walk([](Operation *op) {
    ScalarBuilder b(op);
    SmallVector<Elements> results = scalarizeOp(b, op);
    if (results.empty())
      return;
    for (auto [result, elements] : llvm::zip_equal(op->getResults(), results))
      result.replaceAllUsesWith(b.join(elements, result.getType()));
    op->erase();
  });
}
