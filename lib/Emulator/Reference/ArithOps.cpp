//===- ArithOps.cpp - The arith dialect -----------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Emulator/Reference/Elementwise.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "llvm/ADT/APSInt.h"

#include <cmath>

using namespace mlir;
using namespace mlir::arith;
using namespace mlir::tile;
using namespace mlir::tile::reference;
using Int = const APInt &;

static uint64_t getBits(Attribute scalar) {
  if (auto real = dyn_cast<FloatAttr>(scalar))
    return real.getValue().bitcastToAPInt().getZExtValue();
  return cast<IntegerAttr>(scalar).getValue().getZExtValue();
}

static llvm::Error runConstant(Interpreter &state, ConstantOp op) {
  Elements elements;
  if (auto splat = dyn_cast<SplatElementsAttr>(op.getValue()))
    elements.assign(splat.size(), getBits(splat.getSplatValue<Attribute>()));
  else if (auto dense = dyn_cast<DenseElementsAttr>(op.getValue()))
    elements = llvm::map_to_vector<1>(dense.getValues<Attribute>(), getBits);
  else if (isa<IntegerAttr, FloatAttr>(op.getValue()))
    elements.push_back(getBits(op.getValue()));
  else
    return fail(op, "a constant tile must be written as dense<...>");
  state.set(op, std::move(elements));
  return llvm::Error::success();
}

static void runSelect(Interpreter &state, SelectOp op) {
  if (isa<ShapedType>(op.getCondition().getType()))
    return mapElements(state, op,
                       [](Int c, Int a, Int b) { return c.isOne() ? a : b; });
  Value chosen = state.getUnsigned(op.getCondition()) ? op.getTrueValue()
                                                      : op.getFalseValue();
  state.set(op->getResults(), state.get(chosen));
}

//===----------------------------------------------------------------------===//
// Integers
//===----------------------------------------------------------------------===//

static bool compare(CmpIPredicate predicate, Int a, Int b) {
  switch (predicate) {
  case CmpIPredicate::eq:
    return a == b;
  case CmpIPredicate::ne:
    return a != b;
  case CmpIPredicate::slt:
    return a.slt(b);
  case CmpIPredicate::sle:
    return a.sle(b);
  case CmpIPredicate::sgt:
    return a.sgt(b);
  case CmpIPredicate::sge:
    return a.sge(b);
  case CmpIPredicate::ult:
    return a.ult(b);
  case CmpIPredicate::ule:
    return a.ule(b);
  case CmpIPredicate::ugt:
    return a.ugt(b);
  case CmpIPredicate::uge:
    return a.uge(b);
  }
  llvm_unreachable("unknown predicate");
}

/// Division by zero is unspecified; here it gives zero.
template <typename OpT>
static void addDivision(Rules &rules, APInt (*divide)(Int, Int)) {
  addElementwise<OpT>(
      rules, [divide](Int a, Int b) { return b.isZero() ? b : divide(a, b); });
}

static void addDivisionRules(Rules &rules) {
  addDivision<DivUIOp>(rules, [](Int a, Int b) { return a.udiv(b); });
  addDivision<DivSIOp>(rules, [](Int a, Int b) { return a.sdiv(b); });
  addDivision<RemUIOp>(rules, [](Int a, Int b) { return a.urem(b); });
  addDivision<RemSIOp>(rules, [](Int a, Int b) { return a.srem(b); });
  addDivision<CeilDivUIOp>(
      rules, [](Int a, Int b) { return a.udiv(b) + !a.urem(b).isZero(); });
  addDivision<CeilDivSIOp>(rules, [](Int a, Int b) {
    return a.sdiv(b) +
           (!a.srem(b).isZero() && a.isNegative() == b.isNegative());
  });
  addDivision<FloorDivSIOp>(rules, [](Int a, Int b) {
    return a.sdiv(b) -
           (!a.srem(b).isZero() && a.isNegative() != b.isNegative());
  });
}

template <typename OpT>
static void addExtendedProduct(Rules &rules, APInt (*high)(Int, Int)) {
  rules.add<OpT>([high](Interpreter &state, OpT op) {
    mapElements(state, op.getLow(), [](Int a, Int b) { return a * b; });
    mapElements(state, op.getHigh(), high);
  });
}

/// Everything wraps: overflow and exactness flags change nothing.
static void addIntegerRules(Rules &rules) {
  addElementwise<AddIOp>(rules, [](Int a, Int b) { return a + b; });
  addElementwise<SubIOp>(rules, [](Int a, Int b) { return a - b; });
  addElementwise<MulIOp>(rules, [](Int a, Int b) { return a * b; });
  addElementwise<AndIOp>(rules, [](Int a, Int b) { return a & b; });
  addElementwise<OrIOp>(rules, [](Int a, Int b) { return a | b; });
  addElementwise<XOrIOp>(rules, [](Int a, Int b) { return a ^ b; });
  addElementwise<ShLIOp>(rules, [](Int a, Int b) { return a.shl(b); });
  addElementwise<ShRUIOp>(rules, [](Int a, Int b) { return a.lshr(b); });
  addElementwise<ShRSIOp>(rules, [](Int a, Int b) { return a.ashr(b); });
  addElementwise<MinSIOp>(rules, [](Int a, Int b) { return a.slt(b) ? a : b; });
  addElementwise<MinUIOp>(rules, [](Int a, Int b) { return a.ult(b) ? a : b; });
  addElementwise<MaxSIOp>(rules, [](Int a, Int b) { return a.sgt(b) ? a : b; });
  addElementwise<MaxUIOp>(rules, [](Int a, Int b) { return a.ugt(b) ? a : b; });
  addExtendedProduct<MulSIExtendedOp>(rules, llvm::APIntOps::mulhs);
  addExtendedProduct<MulUIExtendedOp>(rules, llvm::APIntOps::mulhu);
  rules.add<AddUIExtendedOp>([](Interpreter &state, AddUIExtendedOp op) {
    mapElements(state, op.getSum(), [](Int a, Int b) { return a + b; });
    mapElements(state, op.getOverflow(),
                [](Int a, Int b) { return (a + b).ult(a); });
  });
  rules.add<CmpIOp>([](Interpreter &state, CmpIOp op) {
    mapElements(state, op, [predicate = op.getPredicate()](Int a, Int b) {
      return compare(predicate, a, b);
    });
  });
}

//===----------------------------------------------------------------------===//
// Floats
//===----------------------------------------------------------------------===//

static bool compare(CmpFPredicate predicate, double a, double b) {
  bool unordered = std::isunordered(a, b);
  switch (predicate) {
  case CmpFPredicate::AlwaysFalse:
    return false;
  case CmpFPredicate::OEQ:
    return a == b;
  case CmpFPredicate::OGT:
    return a > b;
  case CmpFPredicate::OGE:
    return a >= b;
  case CmpFPredicate::OLT:
    return a < b;
  case CmpFPredicate::OLE:
    return a <= b;
  case CmpFPredicate::ONE:
    return !unordered && a != b;
  case CmpFPredicate::ORD:
    return !unordered;
  case CmpFPredicate::UEQ:
    return unordered || a == b;
  case CmpFPredicate::UGT:
    return unordered || a > b;
  case CmpFPredicate::UGE:
    return unordered || a >= b;
  case CmpFPredicate::ULT:
    return unordered || a < b;
  case CmpFPredicate::ULE:
    return unordered || a <= b;
  case CmpFPredicate::UNE:
    return a != b;
  case CmpFPredicate::UNO:
    return unordered;
  case CmpFPredicate::AlwaysTrue:
    return true;
  }
  llvm_unreachable("unknown predicate");
}

/// A double has more than twice the digits of any narrower float, so rounding
/// to it first never changes the result of these ops.
static void addFloatRules(Rules &rules) {
  addElementwise<AddFOp>(rules, [](double a, double b) { return a + b; });
  addElementwise<SubFOp>(rules, [](double a, double b) { return a - b; });
  addElementwise<MulFOp>(rules, [](double a, double b) { return a * b; });
  addElementwise<DivFOp>(rules, [](double a, double b) { return a / b; });
  addElementwise<RemFOp>(rules,
                         [](double a, double b) { return std::fmod(a, b); });
  addElementwise<NegFOp>(rules, [](const APFloat &a) { return -a; });
  addElementwise<MinimumFOp>(rules, reference::minimum);
  addElementwise<MaximumFOp>(rules, reference::maximum);
  addElementwise<MinNumFOp>(rules, minimumNumber);
  addElementwise<MaxNumFOp>(rules, maximumNumber);
  rules.add<CmpFOp>([](Interpreter &state, CmpFOp op) {
    mapElements(state, op, [predicate = op.getPredicate()](double a, double b) {
      return compare(predicate, a, b);
    });
  });
}

//===----------------------------------------------------------------------===//
// Conversions
//===----------------------------------------------------------------------===//

static llvm::Error runTruncF(Interpreter &state, TruncFOp op) {
  if (op.getRoundingmode().value_or(RoundingMode::to_nearest_even) !=
      RoundingMode::to_nearest_even)
    return fail(op, "the language only rounds to nearest even");
  mapElements(state, op, [](double a) { return a; });
  return llvm::Error::success();
}

/// Rounds once; by way of a double, a wide integer would round twice.
template <typename OpT>
static void addIntToFloat(Rules &rules, bool isSigned) {
  rules.add<OpT>([isSigned](Interpreter &state, OpT op) {
    mapElements(state, op, [&, format = ScalarFormat(op.getType())](Int a) {
      APFloat result(format.getSemantics());
      result.convertFromAPInt(a, isSigned, APFloat::rmNearestTiesToEven);
      return result;
    });
  });
}

/// Out of range the result is unspecified; here it saturates.
template <typename OpT>
static void addFloatToInt(Rules &rules, bool isSigned) {
  rules.add<OpT>([isSigned](Interpreter &state, OpT op) {
    unsigned width = ScalarFormat(op.getType()).getWidth();
    mapElements(state, op, [&](const APFloat &a) -> APInt {
      llvm::APSInt result(width, !isSigned);
      bool exact = false;
      a.convertToInteger(result, APFloat::rmTowardZero, &exact);
      return result;
    });
  });
}

static void addConversionRules(Rules &rules) {
  auto zeroExtend = [](Int a) { return a; };
  auto signExtend = [](Int a) { return a.sext(64); };
  addElementwise<BitcastOp>(rules, zeroExtend);
  addElementwise<ExtUIOp>(rules, zeroExtend);
  addElementwise<IndexCastUIOp>(rules, zeroExtend);
  addElementwise<TruncIOp>(rules, zeroExtend);
  addElementwise<ExtSIOp>(rules, signExtend);
  addElementwise<IndexCastOp>(rules, signExtend);
  addElementwise<ExtFOp>(rules, [](double a) { return a; });
  rules.add<TruncFOp>(runTruncF);
  addIntToFloat<SIToFPOp>(rules, /*isSigned=*/true);
  addIntToFloat<UIToFPOp>(rules, /*isSigned=*/false);
  addFloatToInt<FPToSIOp>(rules, /*isSigned=*/true);
  addFloatToInt<FPToUIOp>(rules, /*isSigned=*/false);
}

void reference::addArithRules(Rules &rules) {
  rules.add<ConstantOp>(runConstant);
  rules.add<SelectOp>(runSelect);
  addIntegerRules(rules);
  addDivisionRules(rules);
  addFloatRules(rules);
  addConversionRules(rules);
}
