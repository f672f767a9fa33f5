//===- WordBuilder.h - Builds the word form -------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef TILE_LIB_TARGET_IPU_WORDS_WORDBUILDER_H
#define TILE_LIB_TARGET_IPU_WORDS_WORDBUILDER_H

#include "Dialect/IPU/IR/IPU.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/SCF/IR/SCF.h"

namespace mlir::tile::ipu {

constexpr unsigned kWordBits = 32;
constexpr uint32_t kSignBit = 0x80000000;

/// Single words of either file, lowest first.
using Words = SmallVector<Value, 4>;

/// Builds ops on single words, folding as it goes.
class WordBuilder : public ImplicitLocOpBuilder {
public:
  using ImplicitLocOpBuilder::ImplicitLocOpBuilder;

  /// A word in `$m`, or a number that stands for one.
  struct Word {
    Word(Value value) : value(value) {}
    Word(int64_t number) : number(number) {}

    Value value;
    uint32_t number = 0;
  };

  Value get(Word word);
  Value getBool(bool value);
  Value getAux(uint32_t bits);
  Value getFloat(float value) {
    return getAux(llvm::bit_cast<uint32_t>(value));
  }

  template <typename OpT>
  Value apply(Word lhs, Word rhs) {
    Value left = get(lhs), right = get(rhs);
    return createOrFold<OpT>(left, right);
  }
  Value add(Word lhs, Word rhs);
  Value sub(Word lhs, Word rhs);
  Value mul(Word lhs, Word rhs);
  Value shiftLeft(Word x, Word n) { return apply<arith::ShLIOp>(x, n); }
  Value shiftRight(Word x, Word n, bool isSigned = false) {
    return isSigned ? apply<arith::ShRSIOp>(x, n) : apply<arith::ShRUIOp>(x, n);
  }
  Value bitAnd(Word x, Word y) { return apply<arith::AndIOp>(x, y); }
  Value bitOr(Word x, Word y) { return apply<arith::OrIOp>(x, y); }
  Value bitXor(Word x, Word y) { return apply<arith::XOrIOp>(x, y); }
  /// Fills all but the lowest `bits` with zeros or the sign.
  Value extend(Value word, unsigned bits, bool isSigned);

  Value compare(arith::CmpIPredicate predicate, Word lhs, Word rhs);
  Value isZero(Word x) { return compare(arith::CmpIPredicate::eq, x, 0); }
  Value isNonZero(Word x) { return compare(arith::CmpIPredicate::ne, x, 0); }
  Value isNegative(Word x) { return compare(arith::CmpIPredicate::slt, x, 0); }
  Value negate(Value condition) { return bitXor(condition, getBool(true)); }
  Value select(Value condition, Word yes, Word no);
  /// Zero or one.
  Value toWord(Value condition);

  /// The word as `x + constant`.
  static std::pair<Value, uint32_t> splitConstant(Value word);

  /// These take a word of either file.
  Value toMain(Value word);
  Value toAux(Value word);
  /// The word before it moved between the files, if it did.
  static Value getOrigin(Value word);
  /// Joins the low, or the high, halves of two words, in the file that is
  /// cheaper.
  Value joinHalves(Value low, Value high, bool takesHighHalves = false);

  /// The result has the type of the last source, unless one is given.
  Value compute(const Twine &mnemonic, ValueRange sources, Type type = nullptr);
  /// A pair or a quad of `$a`; one word stays as it is.
  Value join(ArrayRef<Value> words);
  Words split(Value group);
  Type getGroupType(int64_t words);

  /// Builds a loop from `begin` to `end`, which must be larger, and returns
  /// what its last trip carries.
  Words repeat(Word begin, Word end, ValueRange carried,
               function_ref<Words(ValueRange)> body);
};

} // namespace mlir::tile::ipu

#endif // TILE_LIB_TARGET_IPU_WORDS_WORDBUILDER_H
