//===- ConvertMemory.cpp - Arrays and accesses on words -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Target/IPU/Words/WordConverter.h"

#include "mlir/Dialect/Utils/StaticValueUtils.h"

using namespace mlir;
using namespace mlir::tile;
using namespace mlir::tile::ipu;

Value WordConverter::reserveScratch(int64_t bytes, bool isPerWorker) {
  bytes = llvm::alignTo(bytes, kPairBytes);
  Value offset = b.get(kScratchOffset + scratchBytes);
  scratchBytes += bytes * (isPerWorker ? kWorkers : 1);
  if (!isPerWorker)
    return offset;
  Value worker = WorkerOp::create(b);
  return b.add(b.mul(worker, bytes), offset);
}

/// The type of every access, if all are alike and at the array's start.
static Type getVariableType(memref::AllocaOp array) {
  Type type;
  for (Operation *user : array->getUsers()) {
    std::optional<MemoryAccess> access = MemoryAccess::get(user);
    if (!access || !isZeroInteger(access->index) ||
        (type && type != access->value.getType()))
      return nullptr;
    type = access->value.getType();
  }
  return type;
}

void WordConverter::convert(memref::AllocaOp op) {
  Type type = getVariableType(op);
  if (!type) {
    words[op] = {reserveScratch(op.getType().getNumElements() *
                                    getElementBytes(op.getType()),
                                /*isPerWorker=*/true)};
    return;
  }
  variables[op] = type;
  words[op] = llvm::map_to_vector(getWordTypes(type), [&](Type word) -> Value {
    return arith::ConstantOp::create(b, b.getZeroAttr(word));
  });
}

/// Constants come last, where they can become an immediate.
Value WordConverter::getOffset(const MemoryAccess &access) {
  int64_t size = getElementBytes(access.value.getType());
  auto [base, fixedBytes] = b.splitConstant(get(access.memref).front());
  auto [index, fixedElements] = b.splitConstant(get(access.index).front());
  Value scaled = b.mul(index, size);
  return b.add(b.add(base, scaled), fixedBytes + fixedElements * size);
}

Value WordConverter::load(StringRef mnemonic, Type type, Value offset) {
  return ipu::LoadOp::create(b, type, /*next=*/Type(), mnemonic, offset,
                             /*step=*/Value())
      .getValue();
}

void WordConverter::store(Value value, Value offset) {
  ipu::StoreOp::create(b, /*next=*/Type(), value, offset, /*step=*/Value());
}

Words WordConverter::convertLoad(const MemoryAccess &access) {
  if (variables.contains(access.memref))
    return get(access.memref);
  Type type = access.value.getType(), element = getElementTypeOrSelf(type);
  int64_t size = getElementBytes(element), bytes = access.getBytes();
  bool isFloat = isa<FloatType>(element);
  Value offset = getOffset(access);

  if (size < kWordBytes && !(isFloat && access.coversWholeWords())) {
    SmallVector<Words> lanes;
    for (int64_t at = 0; at < bytes; at += size) {
      Value part = b.add(offset, at);
      Value word =
          isFloat ? load("ldb16", b.getF32Type(), part)
                  : load(size == 1 ? "ldz8" : "ldz16", b.getI32Type(), part);
      lanes.push_back(decode(b, element, {word}));
    }
    return packLanes(b, type, lanes);
  }

  Words memory;
  for (int64_t at = 0; at < bytes; at = std::ssize(memory) * kWordBytes) {
    Value part = b.add(offset, at);
    if (isFloat && access.alignment >= kPairBytes && bytes - at >= kPairBytes)
      memory.append(b.split(load("ld64", b.getGroupType(2), part)));
    else
      memory.push_back(load(
          "ld32", isFloat ? Type(b.getF32Type()) : Type(b.getI32Type()), part));
  }
  return decode(b, type, memory);
}

/// The arena is aligned, so an offset tells the place within a word.
void WordConverter::storePartOfWord(Value bits, int64_t bytes, Value offset) {
  Value wordOffset = b.bitAnd(offset, -int64_t{kWordBytes});
  Value shift = b.mul(b.bitAnd(offset, kWordBytes - 1), CHAR_BIT);
  Value old = load("ld32", b.getI32Type(), wordOffset);
  Value change = b.bitXor(b.shiftRight(old, shift), b.toMain(bits));
  change = b.extend(change, bytes * CHAR_BIT, /*isSigned=*/false);
  store(b.bitXor(old, b.shiftLeft(change, shift)), wordOffset);
}

void WordConverter::convertStore(const MemoryAccess &access) {
  if (variables.contains(access.memref)) {
    words[access.memref] = get(access.value);
    return;
  }
  Type type = access.value.getType(), element = getElementTypeOrSelf(type);
  Value offset = getOffset(access);
  if (!access.coversWholeWords()) {
    int64_t size = getElementBytes(element);
    for (auto [position, lane] : llvm::enumerate(getLanes(access.value)))
      storePartOfWord(encode(b, element, lane).front(), size,
                      b.add(offset, static_cast<int64_t>(position) * size));
    return;
  }

  Words memory = encode(b, type, get(access.value));
  for (Value &word : memory)
    word = b.getOrigin(word);
  for (int64_t first = 0; first < std::ssize(memory);) {
    ArrayRef<Value> group = ArrayRef(memory).drop_front(first).take_front(2);
    if (access.alignment < kPairBytes || first % 2 != 0 ||
        !llvm::all_of(group, [](Value word) { return word.getType().isF32(); }))
      group = group.take_front(1);
    Value value = b.join(group);
    store(value, b.add(offset, first * kWordBytes));
    first += std::ssize(group);
  }
}
