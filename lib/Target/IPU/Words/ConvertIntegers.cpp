//===- ConvertIntegers.cpp - Integer ops on words -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Target/IPU/Words/WordConverter.h"

#include "mlir/Dialect/Math/IR/Math.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using namespace mlir::tile;
using namespace mlir::tile::ipu;
using arith::CmpIPredicate;

Words WordConverter::widen(const Words &lane, Type type, bool isSigned) {
  unsigned bits = getElementBits(type);
  if (bits >= kWordBits)
    return lane;
  if (bits > 1)
    return {b.extend(lane.front(), bits, isSigned)};
  Value bit = b.toWord(lane.front());
  return {isSigned ? b.sub(0, bit) : bit};
}

Words WordConverter::narrow(Words integer, Type type) {
  unsigned bits = getElementBits(type);
  if (bits == 1)
    return {b.isNonZero(b.bitAnd(integer.front(), 1))};
  integer.truncate(llvm::divideCeil(bits, kWordBits));
  return integer;
}

bool WordConverter::fitsWord(Value value, Operation *op) {
  return analysis.at(op).getFacts(value).fitsSigned(kWordBits);
}

static bool isSignedOp(IntegerOp kind) {
  using enum IntegerOp;
  return llvm::is_contained({DivS, CeilDivS, FloorDivS, RemS, ShRS, MinS, MaxS},
                            kind);
}

/// A dividend often has a small range only by its relations, as the rest of a
/// row has in the last trip over it.
static IntegerFacts getFactsOfDividend(Bounds &bounds, Value dividend) {
  IntegerFacts facts = bounds.getFacts(dividend);
  if (isa<VectorType>(dividend.getType()))
    return facts;
  LinearExpr value = bounds.linearize(dividend);
  for (int64_t limit :
       {llvm::maxIntN(13), llvm::maxIntN(16), llvm::maxIntN(32)})
    if (llvm::isIntN(facts.getBits(), limit) &&
        bounds.isNonNegative(LinearExpr(limit) - value) &&
        bounds.isNonNegative(value))
      return facts.meet(IntegerFacts::getBetween(facts.getBits(), 0, limit));
  return facts;
}

Words WordConverter::convertDivision(Operation *op, IntegerOp kind, Words x,
                                     Words y) {
  using enum IntegerOp;
  Bounds &bounds = analysis.at(op);
  IntegerFacts dividend = getFactsOfDividend(bounds, op->getOperand(0)),
               divisor = bounds.getFacts(op->getOperand(1));
  bool isNatural = dividend.isNonNegative() && divisor.isNonNegative();
  bool isSigned = isSignedOp(kind) && !isNatural;
  size_t size = x.size();
  // One bit to spare keeps the least word from being divided by -1.
  if ((isNatural || isSigned) && dividend.fitsSigned(kWordBits - isSigned) &&
      divisor.fitsSigned(kWordBits)) {
    x.truncate(1);
    y.truncate(1);
  }
  auto [quotient, remainder] =
      isSigned ? integers.divideSigned(x, y)
               : integers.divideUnsigned(
                     x, y,
                     dividend.getRange().getUnsignedMax().getLimitedValue(
                         UINT32_MAX));

  Words result = kind == RemS || kind == RemU ? remainder : quotient;
  if (kind == CeilDivS || kind == CeilDivU || kind == FloorDivS) {
    Value isBelowZero = isSigned ? b.isNegative(b.bitXor(x.back(), y.back()))
                                 : b.getBool(false);
    Value isInexact = integers.isNonZero(remainder);
    Value moves = b.bitAnd(
        isInexact, kind == FloorDivS ? isBelowZero : b.negate(isBelowZero));
    Words step =
        integers.resize({b.toWord(moves)}, x.size(), /*isSigned=*/false);
    result = kind == FloorDivS ? integers.sub(quotient, step)
                               : integers.add(quotient, step);
  }
  return integers.resize(result, size, isSigned);
}

Words WordConverter::convertBinary(Operation *op, IntegerOp kind) {
  using enum IntegerOp;
  Type type = op->getResult(0).getType();
  bool isSigned = isSignedOp(kind);
  auto bitwise =
      [&](Value (WordBuilder::*combine)(WordBuilder::Word, WordBuilder::Word)) {
        Words result;
        for (auto [x, y] :
             llvm::zip_equal(get(op->getOperand(0)), get(op->getOperand(1))))
          result.push_back((b.*combine)(x, y));
        return result;
      };
  if (kind == And || kind == Or || kind == Xor)
    return bitwise(kind == And  ? &WordBuilder::bitAnd
                   : kind == Or ? &WordBuilder::bitOr
                                : &WordBuilder::bitXor);

  auto choose = [&](const Words &x, const Words &y, bool isLeast) -> Words {
    if (isSigned && (x.size() == 1 || (fitsWord(op->getOperand(0), op) &&
                                       fitsWord(op->getOperand(1), op))))
      return integers.resize({isLeast ? b.apply<arith::MinSIOp>(x[0], y[0])
                                      : b.apply<arith::MaxSIOp>(x[0], y[0])},
                             x.size(), isSigned);
    Value isLess = integers.compare(
        isSigned ? CmpIPredicate::slt : CmpIPredicate::ult, x, y);
    return isLeast ? integers.select(isLess, x, y)
                   : integers.select(isLess, y, x);
  };
  auto compute = [&](const Words &x, const Words &y) {
    switch (kind) {
    case Add:
      return integers.add(x, y);
    case Sub:
      return integers.sub(x, y);
    case Mul:
      return integers.mul(x, y);
    case ShL:
      return integers.shiftLeft(x, y.front());
    case ShRS:
    case ShRU:
      return integers.shiftRight(x, y.front(), isSigned);
    case MinS:
    case MinU:
    case MaxS:
    case MaxU:
      return choose(x, y, kind == MinS || kind == MinU);
    default:
      return convertDivision(op, kind, x, y);
    }
  };
  // The low bits of these results depend on no higher ones.
  bool keepsJunk =
      getElementBits(type) > 1 && (kind == Add || kind == Sub || kind == Mul);
  return mapLanes(op, [&](ArrayRef<Words> lanes) {
    if (keepsJunk)
      return compute(lanes[0], lanes[1]);
    Words x = widen(lanes[0], type, isSigned);
    return narrow(compute(x, widen(lanes[1], type, isSigned)), type);
  });
}

Words WordConverter::convertComparison(arith::CmpIOp op) {
  using enum CmpIPredicate;
  Type type = op.getLhs().getType();
  bool isSigned = llvm::is_contained({slt, sle, sgt, sge}, op.getPredicate());
  // Sign extension keeps the unsigned order too.
  size_t size = fitsWord(op.getLhs(), op) && fitsWord(op.getRhs(), op) ? 1 : 2;
  return mapLanes(op, [&](ArrayRef<Words> lanes) {
    Words x = widen(lanes[0], type, isSigned),
          y = widen(lanes[1], type, isSigned);
    x.truncate(size);
    y.truncate(size);
    return Words{integers.compare(op.getPredicate(), x, y)};
  });
}

void WordConverter::convertExtendedProduct(Operation *op, bool isSigned) {
  Type type = op->getResult(0).getType();
  unsigned bits = getElementBits(type);
  size_t size = llvm::divideCeil(2 * bits, kWordBits);
  words[op->getResult(0)] = convertBinary(op, IntegerOp::Mul);
  words[op->getResult(1)] = mapLanes(op, [&](ArrayRef<Words> lanes) {
    auto extend = [&](const Words &lane) {
      return integers.resize(widen(lane, type, isSigned), size, isSigned);
    };
    Words x = extend(lanes[0]);
    Words product = integers.mul(x, extend(lanes[1]));
    if (size > 1)
      return Words(ArrayRef(product).drop_front(size / 2));
    return narrow(integers.shiftRight(product, bits, isSigned), type);
  });
}

WordConverter::Result WordConverter::convertInteger(Operation *op) {
  if (std::optional<IntegerOp> kind = getIntegerOp(op))
    return convertBinary(op, *kind);
  auto unary = [&](bool isSigned, function_ref<Words(const Words &)> function) {
    return mapLanes(op, [&](ArrayRef<Words> lanes) {
      Words x = widen(lanes[0], op->getOperand(0).getType(), isSigned);
      return narrow(integers.resize(function(x), 2, isSigned),
                    op->getResult(0).getType());
    });
  };
  auto same = [](const Words &x) { return x; };
  unsigned bits = getElementBits(op->getResult(0).getType());
  return TypeSwitch<Operation *, Result>(op)
      .Case([&](arith::CmpIOp op) { return convertComparison(op); })
      .Case<arith::ExtSIOp, arith::IndexCastOp>(
          [&](Operation *) { return unary(/*isSigned=*/true, same); })
      .Case<arith::ExtUIOp, arith::IndexCastUIOp, arith::TruncIOp>(
          [&](Operation *) { return unary(/*isSigned=*/false, same); })
      .Case([&](math::AbsIOp) {
        return unary(/*isSigned=*/true, [&](const Words &x) {
          return integers.negateIf(integers.isNegative(x), x);
        });
      })
      .Case([&](math::CtPopOp) {
        return unary(/*isSigned=*/false, [&](const Words &x) {
          return Words{integers.countOnes(x)};
        });
      })
      .Case([&](math::CountLeadingZerosOp) {
        return unary(/*isSigned=*/false, [&](const Words &x) {
          return Words{b.sub(integers.countLeadingZeros(x),
                             std::ssize(x) * kWordBits - bits)};
        });
      })
      .Case([&](math::CountTrailingZerosOp) {
        return unary(/*isSigned=*/false, [&](const Words &x) {
          Words below = integers.sub(x, integers.getConstant(1, x.size()));
          for (auto [word, own] : llvm::zip_equal(below, x))
            word = b.compute("andc", {word, own});
          return Words{
              b.apply<arith::MinSIOp>(integers.countOnes(below), bits)};
        });
      })
      .Default(std::nullopt);
}
