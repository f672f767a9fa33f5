//===- Integers.cpp - Integers of one or more words -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Target/IPU/Words/Integers.h"

#include "llvm/Support/DivisionByConstantInfo.h"

using namespace mlir;
using namespace mlir::tile::ipu;
using arith::CmpIPredicate;

static constexpr unsigned kHalfBits = kWordBits / 2;

Words IntegerBuilder::getConstant(int64_t value, size_t words) {
  return resize({b.get(value), b.get(value >> kWordBits)}, words,
                /*isSigned=*/true);
}

Words IntegerBuilder::resize(Words x, size_t words, bool isSigned) {
  if (words <= x.size())
    x.truncate(words);
  else
    x.resize(words, isSigned ? b.shiftRight(x.back(), kWordBits - 1, isSigned)
                             : b.get(0));
  return x;
}

Words IntegerBuilder::add(const Words &x, const Words &y) {
  Words sum = {b.add(x[0], y[0])};
  Value carry;
  for (size_t i = 1; i < x.size(); ++i) {
    Value wraps = b.compare(CmpIPredicate::ult, sum[i - 1], y[i - 1]);
    // With a carry in, a sum that equals one operand has wrapped too.
    carry = !carry
                ? wraps
                : b.select(carry,
                           b.compare(CmpIPredicate::ule, sum[i - 1], y[i - 1]),
                           wraps);
    sum.push_back(b.add(b.add(x[i], y[i]), b.toWord(carry)));
  }
  return sum;
}

Words IntegerBuilder::sub(const Words &x, const Words &y) {
  Words difference = {b.sub(x[0], y[0])};
  for (size_t i = 1; i < x.size(); ++i) {
    Value borrow = compare(CmpIPredicate::ult, resize(x, i, /*isSigned=*/false),
                           resize(y, i, /*isSigned=*/false));
    difference.push_back(b.sub(b.sub(x[i], y[i]), b.toWord(borrow)));
  }
  return difference;
}

/// The machine gives only the low word of a product, so this works in halves.
Value IntegerBuilder::multiplyHigh(Value x, Value y) {
  auto low = [&](Value word) { return b.extend(word, kHalfBits, false); };
  auto high = [&](Value word) { return b.shiftRight(word, kHalfBits); };
  Value xLow = low(x), xHigh = high(x), yLow = low(y), yHigh = high(y);
  Value carry = high(b.mul(xLow, yLow));
  Value first = b.add(b.mul(xHigh, yLow), carry);
  Value cross = b.mul(xLow, yHigh);
  Value second = b.add(cross, low(first));
  Value top = b.mul(xHigh, yHigh);
  top = b.add(top, high(first));
  return b.add(top, high(second));
}

Words IntegerBuilder::mul(const Words &x, const Words &y) {
  size_t size = x.size();
  Words product = getConstant(0, size);
  for (size_t i = 0; i < size; ++i) {
    for (size_t j = 0; i + j < size; ++j) {
      Words term = getConstant(0, size);
      term[i + j] = b.mul(x[i], y[j]);
      if (i + j + 1 < size)
        term[i + j + 1] = multiplyHigh(x[i], y[j]);
      product = i + j == 0 ? term : add(product, term);
    }
  }
  return product;
}

Words IntegerBuilder::negateIf(Value condition, const Words &x) {
  return select(condition, sub(getConstant(0, x.size()), x), x);
}

Words IntegerBuilder::select(Value condition, const Words &yes,
                             const Words &no) {
  Words chosen;
  for (auto [first, second] : llvm::zip_equal(yes, no))
    chosen.push_back(b.select(condition, first, second));
  return chosen;
}

Value IntegerBuilder::compare(CmpIPredicate predicate, const Words &x,
                              const Words &y) {
  using enum CmpIPredicate;
  if (x.size() == 1)
    return b.compare(predicate, x[0], y[0]);
  switch (predicate) {
  case sgt:
    return compare(slt, y, x);
  case ugt:
    return compare(ult, y, x);
  case eq:
  case slt:
  case ult:
    break;
  default:
    return b.negate(compare(arith::invertPredicate(predicate), x, y));
  }
  Words xLow(ArrayRef(x).drop_back()), yLow(ArrayRef(y).drop_back());
  Value below = compare(predicate == eq ? eq : ult, xLow, yLow);
  Value isTied = b.compare(eq, x.back(), y.back());
  if (predicate == eq)
    return b.bitAnd(isTied, below);
  return b.select(isTied, below, b.compare(predicate, x.back(), y.back()));
}

Value IntegerBuilder::isNonZero(const Words &x) {
  Value any = x.front();
  for (Value word : llvm::drop_begin(x))
    any = b.bitOr(any, word);
  return b.isNonZero(any);
}

// What crosses between the words is shifted in two steps, since the machine
// cannot shift by 32.

Words IntegerBuilder::shiftLeft(const Words &x, WordBuilder::Word amount) {
  if (x.size() == 1)
    return {b.shiftLeft(x[0], amount)};
  Value within = b.bitAnd(amount, kWordBits - 1);
  Value low = b.shiftLeft(x[0], within), crossing = b.shiftRight(x[0], 1);
  crossing = b.shiftRight(crossing, b.sub(kWordBits - 1, within));
  Value high = b.bitOr(b.shiftLeft(x[1], within), crossing);
  Value isFar = b.isNonZero(b.bitAnd(amount, kWordBits));
  return select(isFar, {b.get(0), low}, {low, high});
}

Words IntegerBuilder::shiftRight(const Words &x, WordBuilder::Word amount,
                                 bool isSigned) {
  if (x.size() == 1)
    return {b.shiftRight(x[0], amount, isSigned)};
  Value within = b.bitAnd(amount, kWordBits - 1);
  Value high = b.shiftRight(x[1], within, isSigned),
        crossing = b.shiftLeft(x[1], 1);
  crossing = b.shiftLeft(crossing, b.sub(kWordBits - 1, within));
  Value low = b.bitOr(b.shiftRight(x[0], within), crossing);
  Value isFar = b.isNonZero(b.bitAnd(amount, kWordBits));
  return select(isFar, resize({high}, 2, isSigned), {low, high});
}

Value IntegerBuilder::countLeadingZeros(const Words &x) {
  Value zeros = b.compute("clz", x.back());
  if (x.size() == 1)
    return zeros;
  Value further = b.add(b.compute("clz", x[0]), kWordBits);
  return b.select(b.isZero(x[1]), further, zeros);
}

Value IntegerBuilder::countOnes(const Words &x) {
  Value ones = b.get(0);
  for (Value word : x)
    ones = b.add(ones, b.compute("popc", word));
  return ones;
}

//===----------------------------------------------------------------------===//
// Division, which the machine lacks
//===----------------------------------------------------------------------===//

Value IntegerBuilder::divideByConstant(Value x, uint32_t divisor,
                                       uint32_t maxDividend) {
  // For small dividends, one product with a rounded-up reciprocal is exact.
  for (unsigned shift : llvm::seq(kWordBits)) {
    uint64_t scale = uint64_t{1} << shift;
    uint64_t factor = llvm::divideCeil(scale, divisor);
    if (factor * maxDividend <= UINT32_MAX &&
        (factor * divisor - scale) * maxDividend < scale)
      return b.shiftRight(b.mul(x, static_cast<int64_t>(factor)), shift);
  }
  auto magic =
      llvm::UnsignedDivisionByConstantInfo::get(APInt(kWordBits, divisor));
  Value shifted = b.shiftRight(x, magic.PreShift);
  Value estimate = multiplyHigh(shifted, b.get(magic.Magic.getSExtValue()));
  if (magic.IsAdd)
    estimate = b.add(b.shiftRight(b.sub(x, estimate), 1), estimate);
  return b.shiftRight(estimate, magic.PostShift);
}

/// The dividend's bits leave it at the top, for the remainder, as the
/// quotient's come in at the bottom. Leading zeros are skipped.
IntegerBuilder::Division IntegerBuilder::divideBitByBit(const Words &x,
                                                        const Words &y) {
  size_t size = x.size();
  Words nonZero = x;
  nonZero[0] = b.bitOr(x[0], 1);
  Value skipped = countLeadingZeros(nonZero);
  Words start = shiftLeft(x, skipped);
  start.append(getConstant(0, size));
  auto unpack = [&](ValueRange both) {
    return Division{Words(both.take_front(size)), Words(both.drop_front(size))};
  };
  auto step = [&](ValueRange carried) {
    auto [quotient, remainder] = unpack(carried);
    remainder = shiftLeft(remainder, 1);
    remainder[0] =
        b.bitOr(remainder[0], b.shiftRight(quotient.back(), kWordBits - 1));
    Value fits = compare(CmpIPredicate::uge, remainder, y);
    quotient = shiftLeft(quotient, 1);
    quotient[0] = b.bitOr(quotient[0], b.toWord(fits));
    quotient.append(select(fits, sub(remainder, y), remainder));
    return quotient;
  };
  return unpack(b.repeat(skipped, std::ssize(x) * kWordBits, start, step));
}

static std::optional<uint64_t> getConstantInteger(const Words &x) {
  uint64_t value = 0;
  for (Value word : llvm::reverse(x)) {
    std::optional<uint32_t> bits = getConstantWord(word);
    if (!bits)
      return std::nullopt;
    value = value << kWordBits | *bits;
  }
  return value;
}

IntegerBuilder::Division IntegerBuilder::divideUnsigned(const Words &x,
                                                        const Words &y,
                                                        uint32_t maxDividend) {
  uint64_t divisor = getConstantInteger(y).value_or(0);
  if (llvm::isPowerOf2_64(divisor)) {
    Words remainder = getConstant(static_cast<int64_t>(divisor - 1), x.size());
    for (auto [mask, word] : llvm::zip_equal(remainder, x))
      mask = b.bitAnd(word, mask);
    return {shiftRight(x, llvm::Log2_64(divisor), /*isSigned=*/false),
            remainder};
  }
  if (divisor == 0 || x.size() > 1)
    return divideBitByBit(x, y);
  Words quotient = {divideByConstant(x[0], divisor, maxDividend)};
  return {quotient, sub(x, mul(quotient, y))};
}

IntegerBuilder::Division IntegerBuilder::divideSigned(const Words &x,
                                                      const Words &y) {
  Value isXNegative = isNegative(x), isYNegative = isNegative(y);
  Words dividend = negateIf(isXNegative, x);
  auto [quotient, remainder] =
      divideUnsigned(dividend, negateIf(isYNegative, y));
  return {negateIf(b.bitXor(isXNegative, isYNegative), quotient),
          negateIf(isXNegative, remainder)};
}
