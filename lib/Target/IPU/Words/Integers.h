//===- Integers.h - Integers of one or more words -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef TILE_LIB_TARGET_IPU_WORDS_INTEGERS_H
#define TILE_LIB_TARGET_IPU_WORDS_INTEGERS_H

#include "Target/IPU/Words/WordBuilder.h"

namespace mlir::tile::ipu {

/// Arithmetic on integers that fill whole words of `$m`. Operands have equally
/// many. Words that nothing uses cost nothing in the end, so an address needs
/// only the low word of a 64-bit index.
class IntegerBuilder {
public:
  explicit IntegerBuilder(WordBuilder &builder) : b(builder) {}

  Words getConstant(int64_t value, size_t words);
  /// Truncates or extends.
  Words resize(Words x, size_t words, bool isSigned);

  Words add(const Words &x, const Words &y);
  Words sub(const Words &x, const Words &y);
  Words mul(const Words &x, const Words &y);
  Words negateIf(Value condition, const Words &x);
  Words select(Value condition, const Words &yes, const Words &no);

  Value compare(arith::CmpIPredicate predicate, const Words &x, const Words &y);
  Value isNegative(const Words &x) { return b.isNegative(x.back()); }
  Value isNonZero(const Words &x);

  /// The following take one or two words, and amounts below their bits.
  Words shiftLeft(const Words &x, WordBuilder::Word amount);
  Words shiftRight(const Words &x, WordBuilder::Word amount, bool isSigned);
  Value countLeadingZeros(const Words &x);
  Value countOnes(const Words &x);

  struct Division {
    Words quotient, remainder;
  };
  /// `maxDividend` is a bound on a dividend of one word.
  Division divideUnsigned(const Words &x, const Words &y,
                          uint32_t maxDividend = UINT32_MAX);
  /// Rounds towards zero.
  Division divideSigned(const Words &x, const Words &y);

private:
  Value multiplyHigh(Value x, Value y);
  Value divideByConstant(Value x, uint32_t divisor, uint32_t maxDividend);
  Division divideBitByBit(const Words &x, const Words &y);

  WordBuilder &b;
};

} // namespace mlir::tile::ipu

#endif // TILE_LIB_TARGET_IPU_WORDS_INTEGERS_H
