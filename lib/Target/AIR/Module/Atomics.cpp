//===- Atomics.cpp - Atomics on words, and fences -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Target/AIR/Module/AIR.h"

#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/Transforms/Utils/LowerAtomic.h"

using namespace llvm;
using namespace mlir::tile;

static constexpr uint32_t kRelaxed = 0, kSequentiallyConsistent = 5;
static constexpr uint32_t kDeviceScope = 2;

/// Empty if the update takes a loop.
static StringRef getUpdateName(const AtomicRMWInst &update) {
  using enum AtomicRMWInst::BinOp;
  static constexpr std::pair<AtomicRMWInst::BinOp, StringLiteral> names[] = {
      {Add, "add.u.i32"},  {And, "and.u.i32"},  {Or, "or.u.i32"},
      {Xor, "xor.u.i32"},  {Min, "min.s.i32"},  {Max, "max.s.i32"},
      {UMin, "min.u.i32"}, {UMax, "max.u.i32"}, {Xchg, "xchg.i32"},
      {FAdd, "add.f32"}};
  for (auto [kind, name] : names)
    if (kind == update.getOperation() &&
        update.getType()->getScalarSizeInBits() == 32)
      return name;
  return "";
}

namespace {
/// Builds relaxed accesses to one element, in front of an instruction. Metal's
/// atomics have 32 bits, so a narrower one is reached through its word.
class AtomicBuilder : IRBuilder<> {
public:
  AtomicBuilder(Instruction &source, Value *address, Type *type);

  Value *load() { return extract(callOnWord("load.i32", getInt32Ty(), {})); }
  Value *update(AtomicRMWInst &source);
  /// Returns the old value, and whether it was the expected one.
  std::array<Value *, 2> swap(AtomicCmpXchgInst &source);

private:
  Value *callOnWord(StringRef name, Type *result, ArrayRef<Value *> operands);
  Value *swapWord(Value *expected, Value *desired);
  Value *loop(function_ref<Value *(Value *)> combine);
  Value *extract(Value *word);
  Value *insert(Value *word, Value *element);

  Type *type;
  unsigned width;
  Value *wordAddress;
  /// The element's first bit in its word; null if it fills the word.
  Value *shift = nullptr;
};
} // namespace

AtomicBuilder::AtomicBuilder(Instruction &source, Value *address, Type *type)
    : IRBuilder(&source), type(type), width(type->getScalarSizeInBits()),
      wordAddress(address) {
  if (width == 32)
    return;
  Value *byte = CreateAnd(CreatePtrToInt(address, getInt64Ty()), 3);
  wordAddress = CreatePtrAdd(address, CreateNeg(byte));
  shift = CreateShl(CreateTrunc(byte, getInt32Ty()), 3);
}

Value *AtomicBuilder::callOnWord(StringRef name, Type *result,
                                 ArrayRef<Value *> operands) {
  SmallVector<Value *> arguments = {wordAddress};
  append_range(arguments, operands);
  arguments.append(
      {getInt32(kRelaxed), getInt32(kDeviceScope), /*isVolatile=*/getTrue()});
  return air::call(*this, "atomic.global." + name, result, arguments);
}

/// Returns the old word. It is the expected one only if the swap took place.
Value *AtomicBuilder::swapWord(Value *expected, Value *desired) {
  BasicBlock &entry = GetInsertBlock()->getParent()->getEntryBlock();
  Value *box = IRBuilder<>(&entry, entry.begin()).CreateAlloca(getInt32Ty());
  CreateStore(expected, box);
  return callOnWord("cmpxchg.weak.i32", getInt32Ty(),
                    {box, desired, getInt32(kRelaxed)});
}

Value *AtomicBuilder::extract(Value *word) {
  if (shift)
    word = CreateTrunc(CreateLShr(word, shift), getIntNTy(width));
  return CreateBitCast(word, type);
}

Value *AtomicBuilder::insert(Value *word, Value *element) {
  Value *bits = CreateBitCast(element, getIntNTy(width));
  if (!shift)
    return bits;
  Value *mask = CreateShl(getInt32(maskTrailingOnes<uint32_t>(width)), shift);
  Value *others = CreateAnd(word, CreateNot(mask));
  return CreateOr(others, CreateShl(CreateZExt(bits, getInt32Ty()), shift));
}

/// Stores `combine(old)` once no other thread comes between; returns `old`.
Value *AtomicBuilder::loop(function_ref<Value *(Value *)> combine) {
  Value *first = callOnWord("load.i32", getInt32Ty(), {});
  BasicBlock *head = GetInsertBlock();
  BasicBlock *tail = head->splitBasicBlock(GetInsertPoint());
  BasicBlock *body =
      BasicBlock::Create(getContext(), "", head->getParent(), tail);
  head->getTerminator()->setSuccessor(0, body);

  SetInsertPoint(body);
  PHINode *word = CreatePHI(getInt32Ty(), 2);
  Value *old = extract(word);
  Value *found = swapWord(word, insert(word, combine(old)));
  word->addIncoming(first, head);
  word->addIncoming(found, body);
  CreateCondBr(CreateICmpEQ(found, word), tail, body);
  SetInsertPoint(tail, tail->begin());
  return old;
}

Value *AtomicBuilder::update(AtomicRMWInst &source) {
  Value *operand = source.getValOperand();
  StringRef name = getUpdateName(source);
  if (name.empty())
    return loop([&](Value *old) {
      return buildAtomicRMWValue(source.getOperation(), *this, old, operand);
    });
  Type *native = source.isFloatingPointOperation() ? type : getInt32Ty();
  return CreateBitCast(callOnWord(name, native, CreateBitCast(operand, native)),
                       type);
}

std::array<Value *, 2> AtomicBuilder::swap(AtomicCmpXchgInst &source) {
  Value *expected = source.getCompareOperand();
  Value *desired = source.getNewValOperand();
  auto choose = [&](Value *old) {
    return CreateSelect(CreateICmpEQ(old, expected), desired, old);
  };
  Value *old = shift ? loop(choose) : swapWord(expected, desired);
  return {old, CreateICmpEQ(old, expected)};
}

static void replace(Instruction &instruction, Value *value) {
  if (!instruction.use_empty())
    instruction.replaceAllUsesWith(value);
  instruction.eraseFromParent();
}

static void lowerSwap(AtomicCmpXchgInst &source) {
  std::array<Value *, 2> results =
      AtomicBuilder(source, source.getPointerOperand(),
                    source.getCompareOperand()->getType())
          .swap(source);
  for (User *user : make_early_inc_range(source.users())) {
    auto &member = *cast<ExtractValueInst>(user);
    replace(member, results[member.getIndices().front()]);
  }
  source.eraseFromParent();
}

/// Metal 4.0 has no weaker fence that orders anything.
static Value *buildFence(IRBuilder<> builder) {
  constexpr uint32_t kDeviceMemory = 1;
  return air::call(builder, "atomic.fence", builder.getVoidTy(),
                   {builder.getInt32(kDeviceMemory),
                    builder.getInt32(kSequentiallyConsistent),
                    builder.getInt32(kDeviceScope)});
}

/// As Metal's `coherent(device)`. Other accesses may stay in a core's cache.
static Value *buildCoherentAccess(Instruction &access) {
  IRBuilder<> builder(&access);
  Type *type = getLoadStoreType(&access);
  Type *bits = builder.getIntNTy(type->getScalarSizeInBits());
  Value *address = getLoadStorePointerOperand(&access);
  std::string suffix = air::getSuffix(bits) + ".p1" + air::getSuffix(bits);
  if (isa<LoadInst>(access))
    return builder.CreateBitCast(
        air::call(builder, "load.device_coherent." + suffix, bits, address),
        type);
  return air::call(
      builder,
      Twine("store.device_coherent.") +
          (access.isVolatile() ? "volatile." : "") + suffix,
      builder.getVoidTy(),
      {builder.CreateBitCast(access.getOperand(0), bits), address});
}

bool air::needsCoherence(const Instruction &access) {
  const Value *address = getLoadStorePointerOperand(&access);
  if (!address || access.isAtomic())
    return false;
  // No thread of the launch writes a `noalias` buffer.
  const auto *buffer =
      dyn_cast<Argument>(getUnderlyingObject(address, /*MaxLookup=*/0));
  return getLoadStoreAddressSpace(&access) == kDeviceSpace &&
         !(buffer && buffer->hasNoAliasAttr());
}

void air::lowerAtomics(Function &kernel) {
  bool hasFence = any_of(instructions(kernel), IsaPred<FenceInst>);
  SmallVector<Instruction *> worklist;
  for (Instruction &instruction : instructions(kernel))
    if (instruction.isAtomic() || (hasFence && needsCoherence(instruction)))
      worklist.push_back(&instruction);

  for (Instruction *source : worklist) {
    auto getBuilder = [&] {
      return AtomicBuilder(*source, source->getOperand(0), source->getType());
    };
    if (!source->isAtomic())
      replace(*source, buildCoherentAccess(*source));
    else if (isa<FenceInst>(source))
      replace(*source, buildFence(IRBuilder<>(source)));
    else if (isa<LoadInst>(source))
      replace(*source, getBuilder().load());
    else if (auto *update = dyn_cast<AtomicRMWInst>(source))
      replace(*source, getBuilder().update(*update));
    else if (auto *swap = dyn_cast<AtomicCmpXchgInst>(source))
      lowerSwap(*swap);
  }
}
