//===- WordBuilder.cpp - Builds the word form -----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Target/IPU/Words/WordBuilder.h"

#include "mlir/Dialect/Vector/IR/VectorOps.h"

using namespace mlir;
using namespace mlir::tile::ipu;

Value WordBuilder::get(Word word) {
  return word.value ? word.value
                    : arith::ConstantIntOp::create(
                          *this, static_cast<int32_t>(word.number), kWordBits);
}

Value WordBuilder::getBool(bool value) {
  return arith::ConstantIntOp::create(*this, value, 1);
}

Value WordBuilder::getAux(uint32_t bits) {
  return arith::ConstantFloatOp::create(
      *this, getF32Type(),
      APFloat(APFloat::IEEEsingle(), APInt(kWordBits, bits)));
}

std::pair<Value, uint32_t> WordBuilder::splitConstant(Value word) {
  if (auto sum = word.getDefiningOp<arith::AddIOp>())
    if (std::optional<uint32_t> constant = getConstantWord(sum.getRhs()))
      return {sum.getLhs(), *constant};
  return {word, 0};
}

Value WordBuilder::add(Word lhs, Word rhs) {
  Value left = get(lhs), right = get(rhs);
  if (getConstantWord(left))
    std::swap(left, right);
  if (std::optional<uint32_t> constant = getConstantWord(right)) {
    auto [rest, inner] = splitConstant(left);
    return apply<arith::AddIOp>(rest, inner + *constant);
  }
  return apply<arith::AddIOp>(left, right);
}

Value WordBuilder::sub(Word lhs, Word rhs) {
  Value right = get(rhs);
  if (std::optional<uint32_t> constant = getConstantWord(right))
    return add(lhs, -*constant);
  return apply<arith::SubIOp>(lhs, right);
}

Value WordBuilder::mul(Word lhs, Word rhs) {
  Value left = get(lhs), right = get(rhs);
  if (getConstantWord(left))
    std::swap(left, right);
  std::optional<uint32_t> factor = getConstantWord(right);
  if (!factor)
    return apply<arith::MulIOp>(left, right);
  if (Operation *inner = left.getDefiningOp();
      isa_and_present<arith::MulIOp, arith::ShLIOp>(inner))
    if (std::optional<uint32_t> other = getConstantWord(inner->getOperand(1)))
      return mul(inner->getOperand(0), isa<arith::MulIOp>(inner)
                                           ? *factor * *other
                                           : *factor << *other % kWordBits);
  if (llvm::isPowerOf2_32(*factor))
    return shiftLeft(left, llvm::Log2_32(*factor));
  return apply<arith::MulIOp>(left, right);
}

Value WordBuilder::extend(Value word, unsigned bits, bool isSigned) {
  if (bits >= kWordBits)
    return word;
  if (!isSigned)
    return bitAnd(word, llvm::maskTrailingOnes<uint32_t>(bits));
  return shiftRight(shiftLeft(word, kWordBits - bits), kWordBits - bits,
                    /*isSigned=*/true);
}

Value WordBuilder::compare(arith::CmpIPredicate predicate, Word lhs, Word rhs) {
  Value left = get(lhs), right = get(rhs);
  if (predicate == arith::CmpIPredicate::ult && getConstantWord(right) == 0U)
    return getBool(false);
  return createOrFold<arith::CmpIOp>(predicate, left, right);
}

Value WordBuilder::select(Value condition, Word yes, Word no) {
  Value first = get(yes), second = get(no);
  if (getConstantWord(first) &&
      getConstantWord(first) == getConstantWord(second))
    return first;
  return createOrFold<arith::SelectOp>(condition, first, second);
}

Value WordBuilder::toWord(Value condition) {
  return createOrFold<arith::ExtUIOp>(getI32Type(), condition);
}

Value WordBuilder::getOrigin(Value word) {
  auto move = word.getDefiningOp<arith::BitcastOp>();
  return move ? move.getIn() : word;
}

/// A word from memory is read again, into the other file.
static Value moveWord(WordBuilder &builder, Value word, Type type) {
  if (word.getType() == type)
    return word;
  if (Value origin = WordBuilder::getOrigin(word); origin != word)
    return origin;
  Operation *source = word.getDefiningOp();
  auto load = dyn_cast_if_present<LoadOp>(source);
  if (!isa_and_present<FieldOp>(source) &&
      !(load && load.getMnemonic() == "ld32"))
    return builder.createOrFold<arith::BitcastOp>(type, word);
  Value twin = OpBuilder(source).clone(*source)->getResult(0);
  twin.setType(type);
  return twin;
}

Value WordBuilder::toMain(Value word) {
  return moveWord(*this, word, getI32Type());
}

Value WordBuilder::toAux(Value word) {
  return moveWord(*this, word, getF32Type());
}

Value WordBuilder::joinHalves(Value low, Value high, bool takesHighHalves) {
  std::optional<uint32_t> lowBits = getConstantWord(low),
                          highBits = getConstantWord(high);
  if (lowBits && highBits)
    return get(takesHighHalves ? *lowBits >> 16 | (*highBits & 0xFFFF0000)
                               : (*lowBits & 0xFFFF) | *highBits << 16);
  auto isInMain = [](Value word) {
    return getConstantWord(word) || getOrigin(word).getType().isInteger();
  };
  Type type =
      isInMain(low) && isInMain(high) ? Type(getI32Type()) : Type(getF32Type());
  return compute(takesHighHalves ? "sort4x16hi" : "sort4x16lo",
                 {moveWord(*this, low, type), moveWord(*this, high, type)});
}

Value WordBuilder::compute(const Twine &mnemonic, ValueRange sources,
                           Type type) {
  return ComputeOp::create(*this, type ? type : sources.back().getType(),
                           mnemonic.str(), sources);
}

Type WordBuilder::getGroupType(int64_t words) {
  return words == 1 ? Type(getF32Type()) : VectorType::get(words, getF32Type());
}

Value WordBuilder::join(ArrayRef<Value> words) {
  if (words.size() == 1)
    return words.front();
  Type type = getGroupType(std::ssize(words));
  auto first = words.front().getDefiningOp<vector::ExtractOp>();
  auto isInPlace = [&](auto word) {
    auto part = word.value().template getDefiningOp<vector::ExtractOp>();
    return part && part.getSource() == first.getSource() &&
           part.getStaticPosition().front() ==
               static_cast<int64_t>(word.index());
  };
  if (first && first.getSource().getType() == type &&
      llvm::all_of(llvm::enumerate(words), isInPlace))
    return first.getSource();
  return createOrFold<vector::FromElementsOp>(type, words);
}

Words WordBuilder::split(Value group) {
  auto type = dyn_cast<VectorType>(group.getType());
  if (!type)
    return {group};
  Words words;
  for (int64_t position : llvm::seq(type.getNumElements()))
    words.push_back(createOrFold<vector::ExtractOp>(group, position));
  return words;
}

Words WordBuilder::repeat(Word begin, Word end, ValueRange carried,
                          function_ref<Words(ValueRange)> body) {
  Value lower = get(begin), upper = get(end), step = get(1);
  auto loop = scf::ForOp::create(*this, lower, upper, step, carried);
  loop->setAttr(kShortAttrName, getUnitAttr());
  InsertionGuard guard(*this);
  setInsertionPointToStart(loop.getBody());
  scf::YieldOp::create(*this, body(loop.getRegionIterArgs()));
  return Words(loop.getResults());
}
