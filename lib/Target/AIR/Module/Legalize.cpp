//===- Legalize.cpp - From LLVM IR to AIR's subset ------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Target/AIR/Module/AIR.h"
#include "Target/CodeGen.h"

#include "llvm/Analysis/ConstantFolding.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/ReplaceConstant.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;
using namespace mlir::tile;

//===----------------------------------------------------------------------===//
// Accesses
//===----------------------------------------------------------------------===//

/// Has a load or a store move its value as `type`; `convert` goes either way.
static void
retype(Instruction &access, Type *type,
       function_ref<Value *(IRBuilder<> &, Value *, Type *)> convert) {
  IRBuilder<> builder(&access);
  if (auto *store = dyn_cast<StoreInst>(&access)) {
    store->setOperand(0, convert(builder, store->getValueOperand(), type));
    return;
  }
  auto &load = cast<LoadInst>(access);
  Value *value = builder.CreateAlignedLoad(type, load.getPointerOperand(),
                                           load.getAlign());
  load.replaceAllUsesWith(convert(builder, value, load.getType()));
  load.eraseFromParent();
}

static void splitIntoElements(Instruction &access, FixedVectorType *type) {
  IRBuilder<> builder(&access);
  Type *element = type->getElementType();
  auto *store = dyn_cast<StoreInst>(&access);
  Value *loaded = PoisonValue::get(type);
  for (uint64_t i = 0; i < type->getNumElements(); ++i) {
    Value *address = builder.CreateConstGEP1_64(
        element, getLoadStorePointerOperand(&access), i);
    if (store)
      builder.CreateStore(
          builder.CreateExtractElement(store->getValueOperand(), i), address,
          store->isVolatile());
    else
      loaded = builder.CreateInsertElement(
          loaded, builder.CreateLoad(element, address), i);
  }
  if (!store)
    access.replaceAllUsesWith(loaded);
  access.eraseFromParent();
}

static FixedVectorType *getAsWords(Type *type) {
  return FixedVectorType::get(Type::getInt32Ty(type->getContext()),
                              type->getPrimitiveSizeInBits() / 32);
}

/// Leaves vectors of two or four lanes; more narrow lanes travel as words.
static void limitVectorAccess(Instruction &access, bool mustBeScalar) {
  auto *type = dyn_cast<FixedVectorType>(getLoadStoreType(&access));
  if (!type)
    return;
  unsigned lanes = type->getNumElements();
  if (mustBeScalar || lanes == 1 || !isPowerOf2_32(lanes) ||
      type->getPrimitiveSizeInBits() > uint64_t{32} * air::kMaxVectorLanes)
    splitIntoElements(access, type);
  else if (lanes > air::kMaxVectorLanes)
    retype(access, getAsWords(type),
           [](IRBuilder<> &builder, Value *value, Type *to) {
             return builder.CreateBitCast(value, to);
           });
}

/// Scalarised directly, a cast between i64 and i8 would need eight lanes.
static void castThroughWords(BitCastInst &cast) {
  if (cast.getSrcTy()->getScalarSizeInBits() == 64 ||
      cast.getDestTy()->getScalarSizeInBits() == 64)
    cast.setOperand(0, IRBuilder<>(&cast).CreateBitCast(
                           cast.getOperand(0), getAsWords(cast.getType())));
}

static void prepareForScalarizer(Function &kernel) {
  bool hasFence = any_of(instructions(kernel), IsaPred<FenceInst>);
  for (Instruction &instruction : make_early_inc_range(instructions(kernel))) {
    if (auto *cast = dyn_cast<BitCastInst>(&instruction))
      castThroughWords(*cast);
    if (!isa<LoadInst, StoreInst>(instruction))
      continue;
    // The only scope is that of unordered stores, and Metal knows no other way
    // to say that a store may meet another.
    if (instruction.hasMetadata(LLVMContext::MD_alias_scope))
      cast<StoreInst>(instruction).setVolatile(true);
    limitVectorAccess(instruction,
                      getLoadStoreAddressSpace(&instruction) ==
                              air::kPrivateSpace ||
                          (hasFence && air::needsCoherence(instruction)));
  }
}

//===----------------------------------------------------------------------===//
// Booleans, which memory holds as bytes
//===----------------------------------------------------------------------===//

static Type *replaceBooleans(Type *type) {
  if (auto *array = dyn_cast<ArrayType>(type))
    return ArrayType::get(replaceBooleans(array->getElementType()),
                          array->getNumElements());
  return type->isIntegerTy(1) ? Type::getInt8Ty(type->getContext()) : type;
}

static void storeBooleansAsBytes(GlobalVariable &table) {
  Type *type = replaceBooleans(table.getValueType());
  if (type == table.getValueType())
    return;
  SmallVector<uint8_t> bytes;
  for (uint64_t i = 0; i < type->getArrayNumElements(); ++i)
    bytes.push_back(
        table.getInitializer()->getAggregateElement(i)->isOneValue());
  table.replaceInitializer(ConstantDataArray::get(table.getContext(), bytes));
}

static void storeBooleansAsBytes(Function &kernel) {
  for (Instruction &instruction : make_early_inc_range(instructions(kernel))) {
    if (auto *array = dyn_cast<AllocaInst>(&instruction)) {
      array->setAllocatedType(replaceBooleans(array->getAllocatedType()));
    } else if (auto *step = dyn_cast<GetElementPtrInst>(&instruction)) {
      step->setSourceElementType(replaceBooleans(step->getSourceElementType()));
      step->setResultElementType(replaceBooleans(step->getResultElementType()));
    } else if (isa<LoadInst, StoreInst>(instruction) &&
               getLoadStoreType(&instruction)->isIntegerTy(1)) {
      retype(instruction, Type::getInt8Ty(kernel.getContext()),
             [](IRBuilder<> &builder, Value *value, Type *to) {
               return builder.CreateZExtOrTrunc(value, to);
             });
    }
  }
}

//===----------------------------------------------------------------------===//
// The last touches
//===----------------------------------------------------------------------===//

static void expandConstantAddresses(Module &module) {
  SmallVector<Constant *> globals(make_pointer_range(module.globals()));
  convertUsersOfConstantsToInstructions(globals);
}

/// Apple's back end has lost accesses through a chain of byte offsets.
static void mergeByteOffsets(GetElementPtrInst &step) {
  IRBuilder<> builder(&step);
  auto getOffset = [&](GetElementPtrInst &gep) {
    return builder.CreateSExt(gep.getOperand(1), builder.getInt64Ty());
  };
  while (air::countsBytes(&step) &&
         air::countsBytes(step.getPointerOperand())) {
    auto &inner = *cast<GetElementPtrInst>(step.getPointerOperand());
    Value *first = getOffset(inner);
    step.setOperand(1, builder.CreateAdd(first, getOffset(step)));
    step.setOperand(0, inner.getPointerOperand());
  }
}

static void tidy(Function &kernel) {
  for (BasicBlock &block : kernel)
    ConstantFoldTerminator(&block);
  EliminateUnreachableBlocks(kernel);
  for (BasicBlock &block : make_early_inc_range(kernel))
    MergeBlockIntoPredecessor(&block);
  for (Instruction &instruction : instructions(kernel)) {
    // A cast of a constant vector only folds once the data layout is known.
    for (Use &operand : instruction.operands())
      if (isa<ConstantExpr, ConstantVector>(operand))
        operand = ConstantFoldConstant(cast<Constant>(operand),
                                       kernel.getDataLayout());
    if (auto *step = dyn_cast<GetElementPtrInst>(&instruction))
      mergeByteOffsets(*step);
  }
}

/// Tells LLVM's passes which calls they may merge or drop.
static void annotateIntrinsics(Module &module) {
  StringMap<air::Intrinsic> intrinsics =
      air::getIntrinsics(module.getContext());
  for (Function &function : module) {
    auto found = intrinsics.find(function.getName());
    if (found == intrinsics.end())
      continue;
    function.setDoesNotThrow();
    function.setWillReturn();
    if (found->second.kind == air::Intrinsic::Kind::Pure)
      function.setDoesNotAccessMemory();
    else if (found->second.kind == air::Intrinsic::Kind::Convergent)
      function.setConvergent();
  }
}

// Apple's compiler optimises the result. Passes that could bring in constructs
// newer than its LLVM, as instcombine and simplifycfg do, are left to it.
void air::legalize(Module &module) {
  auto forEachKernel = [&](void (*step)(Function &)) {
    for (Function &function : module)
      if (!function.isDeclaration())
        step(function);
  };
  annotateIntrinsics(module);
  forEachKernel(prepareForScalarizer);
  runPasses(module, /*machine=*/nullptr, "function(sroa,scalarizer)");

  expandConstantAddresses(module);
  for (GlobalVariable &table : module.globals())
    storeBooleansAsBytes(table);
  forEachKernel(storeBooleansAsBytes);
  forEachKernel(lowerAtomics);
  forEachKernel(lowerArithmetic);
  forEachKernel(lowerMatrixProducts);
  annotateIntrinsics(module);
  runPasses(module, /*machine=*/nullptr, "function(early-cse)");

  expandConstantAddresses(module);
  forEachKernel(tidy);
  runPasses(module, /*machine=*/nullptr, "function(dce),globaldce");
}
