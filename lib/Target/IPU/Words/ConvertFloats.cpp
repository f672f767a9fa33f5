//===- ConvertFloats.cpp - Float ops on words -----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Target/IPU/Words/WordConverter.h"

#include "mlir/Dialect/Math/IR/Math.h"
#include "llvm/ADT/TypeSwitch.h"

#include <numbers>

using namespace mlir;
using namespace mlir::tile;
using namespace mlir::tile::ipu;
using arith::CmpFPredicate;

namespace {
/// The last operand of `f32int`.
enum RoundingMode : int64_t { NearestEven, Up, Down, TowardZero, NearestAway };
} // namespace

static constexpr StringLiteral kLogic = "";
static constexpr uint32_t kHalfSignBits = 0x80008000;

static bool isF16(Type type) { return getElementTypeOrSelf(type).isF16(); }

/// That of the instructions on one word of `type`; bf16 is computed in f32.
static StringRef getPrefix(Type type) { return isF16(type) ? "f16v2" : "f32"; }

//===----------------------------------------------------------------------===//
// Widths
//===----------------------------------------------------------------------===//

Words WordConverter::widenFloats(Value value) {
  if (!isF16(value.getType()))
    return get(value);
  Words reals;
  for (Value word : get(value)) {
    if (std::ssize(reals) + 1 == getNumLanes(value.getType()))
      reals.push_back(b.compute("f16tof32", word));
    else
      reals.append(b.split(b.compute("f16v2tof32", word, b.getGroupType(2))));
  }
  return reals;
}

/// Adds just under half of the last place, and one more if that place is odd.
Value WordConverter::roundToBF16(Value real) {
  Value bits = b.toMain(real);
  Value sum = b.add(bits, b.bitAnd(b.shiftRight(bits, 16), 1));
  sum = b.add(sum, 0x7FFF);
  Value isNaN = b.toMain(b.compute("f32cmpne", {real, real}));
  sum = b.bitOr(sum, isNaN);
  return b.toAux(b.joinHalves(b.get(0), sum, /*takesHighHalves=*/true));
}

Words WordConverter::roundFloats(const Words &reals, Type type) {
  if (getElementTypeOrSelf(type).isBF16())
    return llvm::map_to_vector(reals,
                               [&](Value real) { return roundToBF16(real); });
  if (!isF16(type))
    return reals;
  Words halves;
  for (ArrayRef<Value> rest = reals; !rest.empty();) {
    size_t lanes =
        llvm::bit_floor(std::min<size_t>(rest.size(), kMaxGroupWords));
    halves.append(b.split(b.compute(lanes == 4   ? "f32v4tof16"
                                    : lanes == 2 ? "f32v2tof16"
                                                 : "f32tof16",
                                    b.join(rest.take_front(lanes)),
                                    b.getGroupType(lanes == 4 ? 2 : 1))));
    rest = rest.drop_front(lanes);
  }
  return halves;
}

//===----------------------------------------------------------------------===//
// Instructions on words and pairs
//===----------------------------------------------------------------------===//

/// The word whose lowest lane fills `pair`, if there is one.
static Value getSplat(StringRef prefix, ArrayRef<Value> pair) {
  if (pair[0] != pair[1])
    return nullptr;
  if (prefix == "f32")
    return pair[0];
  if (std::optional<uint32_t> bits = getConstantWord(pair[0]))
    return *bits >> 16 == (*bits & 0xFFFF) ? pair[0] : nullptr;
  auto halves = pair[0].getDefiningOp<ComputeOp>();
  if (!halves || halves.getMnemonic() != "sort4x16lo" ||
      !llvm::all_equal(halves.getSources()))
    return nullptr;
  return halves.getSources().front();
}

/// An instruction that gives the same with its operands swapped, or nothing.
static StringRef getMirrorImage(StringRef name) {
  return llvm::StringSwitch<StringRef>(name)
      .Cases({"add", "mul", "cmpeq", "cmpne"}, name)
      .Case("cmplt", "cmpgt")
      .Case("cmpgt", "cmplt")
      .Case("cmple", "cmpge")
      .Case("cmpge", "cmple")
      .Default("");
}

/// Only the first operand can be broadcast, which saves a register.
static Value applyToPair(WordBuilder &b, StringRef prefix, StringRef name,
                         ArrayRef<Value> x, ArrayRef<Value> y) {
  auto apply = [&](StringRef name, Value first, ArrayRef<Value> second) {
    return b.compute(prefix == kLogic  ? name + "64"
                     : prefix == "f32" ? "f32v2" + name
                                       : "f16v4" + name,
                     {first, b.join(second)});
  };
  StringRef mirror = getMirrorImage(name);
  if (!mirror.empty() || name == "sub") {
    if (Value splat = getSplat(prefix, x))
      return apply(name, splat, y);
    if (Value splat = getSplat(prefix, y)) {
      if (!mirror.empty())
        return apply(mirror, splat, x);
      Value zero = b.getAux(prefix == "f32" ? kSignBit : kHalfSignBits);
      return apply("add", b.compute(prefix + "sub", {zero, splat}), x);
    }
  }
  return apply(name, b.join(x), y);
}

Words WordConverter::applyLanewise(StringRef prefix, StringRef name,
                                   const Words &x, const Words &y) {
  Words result;
  for (size_t first = 0; first + 1 < x.size(); first += 2)
    result.append(
        b.split(applyToPair(b, prefix, name, ArrayRef(x).slice(first, 2),
                            ArrayRef(y).slice(first, 2))));
  if (x.size() % 2 == 1)
    result.push_back(b.compute(prefix + name, {x.back(), y.back()}));
  return result;
}

Words WordConverter::blend(const Words &mask, const Words &yes,
                           const Words &no) {
  auto isZero = [](const Words &value) {
    return llvm::all_of(value,
                        [](Value word) { return getConstantWord(word) == 0U; });
  };
  Words taken = applyLanewise(kLogic, "and", mask, yes),
        kept = applyLanewise(kLogic, "andc", no, mask);
  if (isZero(yes) || isZero(no))
    return isZero(no) ? taken : kept;
  return applyLanewise(kLogic, "or", taken, kept);
}

Value WordConverter::getMask(Value condition) {
  if (Value mask = masks.lookup(condition))
    return mask;
  return b.toAux(b.sub(0, b.toWord(condition)));
}

//===----------------------------------------------------------------------===//
// Ops
//===----------------------------------------------------------------------===//

Words WordConverter::convertArithmetic(Operation *op, StringRef name) {
  Type type = op->getResult(0).getType();
  Words result = applyLanewise(getPrefix(type), name, get(op->getOperand(0)),
                               get(op->getOperand(1)));
  bool isExact = isF16(type) || name == "min" || name == "max";
  return isExact ? result : roundFloats(result, type);
}

/// The instructions drop a NaN and take the two zeros as equal.
Words WordConverter::convertExtremum(Operation *op, bool isMaximum) {
  Type type = op->getResult(0).getType();
  Words x = get(op->getOperand(0)), y = get(op->getOperand(1));
  auto apply = [&](StringRef name, const Words &lhs, const Words &rhs) {
    return applyLanewise(getPrefix(type), name, lhs, rhs);
  };
  auto logic = [&](StringRef name, const Words &lhs, const Words &rhs) {
    return applyLanewise(kLogic, name, lhs, rhs);
  };
  Words ofEquals = logic(isMaximum ? "and" : "or", x, y),
        ofOthers = apply(isMaximum ? "max" : "min", x, y);
  Words result = blend(apply("cmpeq", x, y), ofEquals, ofOthers);
  for (const Words &operand : {x, y})
    result = logic("or", result, apply("cmpne", operand, operand));
  if (!getElementTypeOrSelf(type).isBF16())
    return result;
  return logic("and", result, Words(result.size(), b.getAux(0xFFFF0000)));
}

/// These work on bits, so they keep subnormals.
Words WordConverter::convertSign(Operation *op) {
  Words x = get(op->getOperand(0));
  Words signs(
      x.size(),
      b.getAux(isF16(op->getResult(0).getType()) ? kHalfSignBits : kSignBit));
  Words magnitude = applyLanewise(kLogic, "andc", x, signs);
  if (isa<math::AbsFOp>(op))
    return magnitude;
  return applyLanewise(
      kLogic, "or", magnitude,
      isa<arith::NegFOp>(op)
          ? applyLanewise(kLogic, "andc", signs, x)
          : applyLanewise(kLogic, "and", get(op->getOperand(1)), signs));
}

Words WordConverter::buildComparison(CmpFPredicate predicate, const Words &x,
                                     const Words &y) {
  using enum CmpFPredicate;
  auto test = [&](StringRef name) { return applyLanewise("f32", name, x, y); };
  auto either = [&](StringRef first, StringRef second) {
    Words one = test(first);
    return applyLanewise(kLogic, "or", one, test(second));
  };
  auto unless = [&](CmpFPredicate opposite) {
    return llvm::map_to_vector<4>(
        buildComparison(opposite, x, y),
        [&](Value mask) { return b.compute("not", mask); });
  };
  switch (predicate) {
  case AlwaysFalse:
    return Words(x.size(), b.getAux(0));
  case OEQ:
    return test("cmpeq");
  case UNE:
    return test("cmpne");
  case OLT:
    return test("cmplt");
  case OLE:
    return test("cmple");
  case OGT:
    return test("cmpgt");
  case OGE:
    return test("cmpge");
  case ONE:
    return either("cmplt", "cmpgt");
  case ORD:
    return either("cmplt", "cmpge");
  case AlwaysTrue:
    return unless(AlwaysFalse);
  case UEQ:
    return unless(ONE);
  case ULT:
    return unless(OGE);
  case ULE:
    return unless(OGT);
  case UGT:
    return unless(OLE);
  case UGE:
    return unless(OLT);
  case UNO:
    return unless(ORD);
  }
  llvm_unreachable("unknown predicate");
}

Words WordConverter::convertComparison(arith::CmpFOp op) {
  Words x = widenFloats(op.getLhs()), conditions;
  for (Value mask :
       buildComparison(op.getPredicate(), x, widenFloats(op.getRhs()))) {
    conditions.push_back(b.isNonZero(b.toMain(mask)));
    masks[conditions.back()] = mask;
  }
  return conditions;
}

/// Computes each lane by itself, in f32.
Words WordConverter::mapReals(Operation *op,
                              function_ref<Value(ValueRange)> function) {
  auto operands = llvm::map_to_vector(
      op->getOperands(), [&](Value operand) { return widenFloats(operand); });
  Words reals;
  for (size_t lane : llvm::seq(operands.front().size()))
    reals.push_back(function(llvm::map_to_vector(
        operands, [&](const Words &operand) { return operand[lane]; })));
  return roundFloats(reals, op->getResult(0).getType());
}

Value WordConverter::roundToInteger(Value real, int64_t mode) {
  return b.compute("f32int", {real, b.get(mode)}, b.getF32Type());
}

Words WordConverter::convertToFloat(Operation *op, bool isSigned) {
  constexpr int64_t kBias = 127, kFractionBits = 23;
  Value source = op->getOperand(0);
  bool isShort = isSigned && fitsWord(source, op);
  Words reals;
  for (const Words &lane : getLanes(source)) {
    Words x = widen(lane, source.getType(), isSigned);
    if (x.size() == 1 || isShort) {
      reals.push_back(
          b.compute(isSigned ? "f32fromi32" : "f32fromui32", b.toAux(x[0])));
      continue;
    }
    // The top 32 bits round as the whole does, if the last of them records
    // whether any below is set.
    Value isNegative = isSigned ? integers.isNegative(x) : b.getBool(false);
    x = integers.negateIf(isNegative, x);
    Value shift = b.compute("clz", x[1]);
    x = integers.shiftLeft(x, shift);
    Value top = b.bitOr(x[1], b.toWord(b.isNonZero(x[0])));
    Value scale = b.shiftLeft(b.sub(kBias + kWordBits, shift), kFractionBits);
    scale = b.bitOr(scale, b.shiftLeft(b.toWord(isNegative), kWordBits - 1));
    reals.push_back(b.compute(
        "f32mul", {b.compute("f32fromui32", b.toAux(top)), b.toAux(scale)}));
  }
  return roundFloats(reals, op->getResult(0).getType());
}

Words WordConverter::convertFromFloat(Operation *op, bool isSigned) {
  Type type = op->getResult(0).getType();
  auto convert = [&](Value whole, bool isSigned) {
    return b.toMain(b.compute(isSigned ? "f32toi32" : "f32toui32", whole));
  };
  Words result;
  for (Value real : widenFloats(op->getOperand(0))) {
    Value whole = roundToInteger(real, TowardZero);
    if (getElementBits(type) <= kWordBits) {
      result.append(narrow({convert(whole, isSigned)}, type));
      continue;
    }
    Value magnitude = b.compute("andc", {whole, b.getAux(kSignBit)});
    Value high = roundToInteger(
        b.compute("f32mul", {magnitude, b.getFloat(0x1p-32f)}), TowardZero);
    Value low =
        b.compute("f32sub", {magnitude,
                             b.compute("f32mul", {high, b.getFloat(0x1p32f)})});
    Words integer = {convert(low, false), convert(high, false)};
    result.append(integers.negateIf(b.isNegative(b.toMain(whole)), integer));
  }
  return result;
}

WordConverter::Result WordConverter::convertFloat(Operation *op) {
  Type type = op->getResult(0).getType();
  auto arithmetic = [&](StringRef name) {
    return [=, this](Operation *) { return convertArithmetic(op, name); };
  };
  auto function = [&](StringRef mnemonic) {
    return [=, this](Operation *) {
      return mapReals(op, [&](ValueRange x) { return b.compute(mnemonic, x); });
    };
  };
  auto rounding = [&](RoundingMode mode) {
    return [=, this](Operation *) {
      return mapReals(op,
                      [&](ValueRange x) { return roundToInteger(x[0], mode); });
    };
  };
  return TypeSwitch<Operation *, Result>(op)
      .Case<arith::AddFOp>(arithmetic("add"))
      .Case<arith::SubFOp>(arithmetic("sub"))
      .Case<arith::MulFOp>(arithmetic("mul"))
      .Case<arith::MinNumFOp>(arithmetic("min"))
      .Case<arith::MaxNumFOp>(arithmetic("max"))
      .Case<arith::DivFOp>(function("f32div"))
      .Case<math::ExpOp>(function("f32exp"))
      .Case<math::Exp2Op>(function("f32exp2"))
      .Case<math::LogOp>(function("f32ln"))
      .Case<math::Log2Op>(function("f32log2"))
      .Case<math::RsqrtOp>(function("f32oorx"))
      .Case<math::SqrtOp>(function("f32sqrt"))
      .Case<math::TanhOp>(function("f32tanh"))
      .Case<math::CeilOp>(rounding(Up))
      .Case<math::FloorOp>(rounding(Down))
      .Case<math::RoundOp>(rounding(NearestAway))
      .Case<math::RoundEvenOp>(rounding(NearestEven))
      .Case<math::TruncOp>(rounding(TowardZero))
      .Case([&](math::Log10Op) {
        return mapReals(op, [&](ValueRange x) {
          return b.compute("f32mul", {b.compute("f32ln", x),
                                      b.getFloat(std::numbers::log10e)});
        });
      })
      .Case([&](math::FmaOp op) {
        Words x = widenFloats(op.getA());
        Words product = applyLanewise("f32", "mul", x, widenFloats(op.getB()));
        return roundFloats(
            applyLanewise("f32", "add", product, widenFloats(op.getC())), type);
      })
      .Case<arith::MaximumFOp, arith::MinimumFOp>([&](Operation *) {
        return convertExtremum(op, isa<arith::MaximumFOp>(op));
      })
      .Case<arith::NegFOp, math::AbsFOp, math::CopySignOp>(
          [&](Operation *) { return convertSign(op); })
      .Case([&](arith::CmpFOp op) { return convertComparison(op); })
      .Case<arith::ExtFOp, arith::TruncFOp>([&](Operation *) {
        return roundFloats(widenFloats(op->getOperand(0)), type);
      })
      .Case<arith::SIToFPOp, arith::UIToFPOp>([&](Operation *) {
        return convertToFloat(op, isa<arith::SIToFPOp>(op));
      })
      .Case<arith::FPToSIOp, arith::FPToUIOp>([&](Operation *) {
        return convertFromFloat(op, isa<arith::FPToSIOp>(op));
      })
      .Default(std::nullopt);
}
