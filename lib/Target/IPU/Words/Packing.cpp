//===- Packing.cpp - How values lie in words ------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Target/IPU/Words/Packing.h"

#include "tile/Dialect/Tile/IR/Tile.h"

#include "mlir/IR/TypeUtilities.h"

using namespace mlir;
using namespace mlir::tile;
using namespace mlir::tile::ipu;

int64_t ipu::getNumLanes(Type type) {
  auto vector = dyn_cast<VectorType>(type);
  return vector ? vector.getNumElements() : 1;
}

unsigned ipu::getElementBits(Type type) {
  Type element = getElementTypeOrSelf(type);
  return element.isIndex() ? IndexType::kInternalStorageBitWidth
                           : element.getIntOrFloatBitWidth();
}

SmallVector<Type> ipu::getWordTypes(Type type) {
  Builder builder(type.getContext());
  Type element = getElementTypeOrSelf(type);
  int64_t lanes = getNumLanes(type);
  if (isa<FloatType>(element))
    return SmallVector<Type>(element.isF16() ? (lanes + 1) / 2 : lanes,
                             builder.getF32Type());
  return SmallVector<Type>(
      lanes * llvm::divideCeil(getElementBits(type), kWordBits),
      element.isInteger(1) ? element : builder.getI32Type());
}

/// A word whose low half is that half of `word`.
static Value getHalf(WordBuilder &b, Value word, bool isHigh) {
  if (auto join = word.getDefiningOp<ComputeOp>();
      join && join.getMnemonic() == "sort4x16lo")
    return join.getSources()[isHigh];
  return isHigh ? b.toAux(b.joinHalves(word, word, /*takesHighHalves=*/true))
                : word;
}

static Value joinLowHalves(WordBuilder &b, Value low, Value high) {
  if (auto other = high.getDefiningOp<ComputeOp>();
      other && other.getMnemonic() == "sort4x16hi" &&
      other.getSources().front() == low)
    return low;
  return b.toAux(b.joinHalves(low, high));
}

SmallVector<Words> ipu::unpackLanes(WordBuilder &b, Type type,
                                    const Words &words) {
  SmallVector<Words> lanes;
  size_t size = words.size() / getNumLanes(type);
  for (int64_t lane : llvm::seq(getNumLanes(type))) {
    if (getElementTypeOrSelf(type).isF16())
      lanes.push_back({getHalf(b, words[lane / 2], lane % 2)});
    else
      lanes.emplace_back(ArrayRef(words).slice(lane * size, size));
  }
  return lanes;
}

Words ipu::packLanes(WordBuilder &b, Type type, ArrayRef<Words> lanes) {
  Words words;
  bool sharesWords = getElementTypeOrSelf(type).isF16();
  for (auto [position, lane] : llvm::enumerate(lanes)) {
    if (!sharesWords || position % 2 == 0)
      words.append(lane);
    else if (position > 1 &&
             lanes.slice(position - 1, 2) == lanes.take_front(2))
      words.back() = words.front();
    else
      words.back() = joinLowHalves(b, words.back(), lane.front());
  }
  return words;
}

Words ipu::encode(WordBuilder &b, Type type, const Words &words) {
  Type element = getElementTypeOrSelf(type);
  int64_t bytes = getElementBytes(element);
  if (element.isF16() || bytes >= kWordBytes)
    return words;

  Words parts = words;
  if (element.isInteger(1))
    for (Value &part : parts)
      part = b.toWord(part);
  auto joinNeighbours = [&](function_ref<Value(Value, Value)> join) {
    for (size_t low = 0; low < parts.size(); low += 2)
      parts[low / 2] =
          join(parts[low], parts[std::min(low + 1, parts.size() - 1)]);
    parts.truncate(llvm::divideCeil(parts.size(), 2));
  };
  if (element.isInteger() && parts.size() == 1)
    return parts;
  if (bytes == 1)
    joinNeighbours([&](Value low, Value high) {
      low = b.extend(low, CHAR_BIT, /*isSigned=*/false);
      return b.bitOr(low, b.shiftLeft(high, CHAR_BIT));
    });
  joinNeighbours([&](Value low, Value high) {
    return b.joinHalves(low, high, /*takesHighHalves=*/element.isBF16());
  });
  return parts;
}

Words ipu::decode(WordBuilder &b, Type type, const Words &memory) {
  Type element = getElementTypeOrSelf(type);
  int64_t bytes = getElementBytes(element);
  Words words;
  if (element.isF16() || bytes >= kWordBytes) {
    for (Value word : memory)
      words.push_back(isa<FloatType>(element) ? b.toAux(word) : b.toMain(word));
    return words;
  }
  for (int64_t lane : llvm::seq(getNumLanes(type))) {
    Value word = memory[lane * bytes / kWordBytes];
    int64_t shift = lane * bytes % kWordBytes * CHAR_BIT;
    if (element.isBF16()) {
      words.push_back(b.toAux(b.joinHalves(b.get(0), word, shift != 0)));
      continue;
    }
    word = b.shiftRight(b.toMain(word), shift);
    words.push_back(element.isInteger(1) ? b.isNonZero(b.bitAnd(word, 1))
                                         : word);
  }
  return words;
}
