//===- Verifier.cpp - What AIR may contain --------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Target/AIR/Module/AIR.h"

#include "llvm/IR/InstIterator.h"
#include "llvm/IR/TypedPointerType.h"
#include "llvm/IR/Verifier.h"

using namespace llvm;
using namespace mlir::tile;

/// A number that memory can hold.
static bool isElement(Type *type) {
  if (auto *integer = dyn_cast<IntegerType>(type))
    return is_contained({8U, 16U, 32U, 64U}, integer->getBitWidth());
  return type->isHalfTy() || type->isBFloatTy() || type->isFloatTy();
}

static bool isElementOrVector(Type *type) {
  auto *vector = dyn_cast<FixedVectorType>(type);
  return isElement(type->getScalarType()) &&
         (!vector || (vector->getNumElements() >= 2 &&
                      vector->getNumElements() <= air::kMaxVectorLanes));
}

static bool isScalar(Type *type) {
  return isElement(type) || type->isIntegerTy(1);
}

static bool isStorage(Type *type) {
  return isa<ArrayType, StructType>(type) ? all_of(type->subtypes(), isStorage)
                                          : isElement(type);
}

static bool isAllowedConstant(const Constant &constant) {
  return isa<ConstantInt, ConstantFP, UndefValue, ConstantAggregateZero,
             ConstantDataSequential>(constant) ||
         (isa<ConstantAggregate>(constant) &&
          all_of(constant.operands(), [](const Value *member) {
            return isAllowedConstant(*cast<Constant>(member));
          }));
}

static bool isAllowedOperand(const Value *value) {
  if (value->getType()->isPointerTy())
    return isa<Argument, GlobalObject, AllocaInst, GetElementPtrInst>(value);
  const auto *constant = dyn_cast<Constant>(value);
  return !constant || isAllowedConstant(*constant);
}

/// A thread has only the first two elements of a matrix.
static bool isAllowedPosition(Type *vector, const Value *position) {
  const auto *constant = dyn_cast<ConstantInt>(position);
  if (!constant || vector != air::getMatrixType(vector->getScalarType()))
    return constant && isElementOrVector(vector);
  return constant->getValue().ult(2);
}

bool air::countsBytes(const Value *address) {
  const auto *step = dyn_cast<GetElementPtrInst>(address);
  return step && step->getSourceElementType()->isIntegerTy(8);
}

static bool isAllowed(const Instruction &instruction) {
  Type *type = instruction.getType();
  auto getOperandType = [&] { return instruction.getOperand(0)->getType(); };
  auto isComputed = [](Type *type) {
    return type->isHalfTy() || type->isFloatTy();
  };
  switch (instruction.getOpcode()) {
  case Instruction::Br:
  case Instruction::Ret:
  // The callee is checked by itself.
  case Instruction::Call:
    return true;
  case Instruction::Add:
  case Instruction::Sub:
  case Instruction::Mul:
  case Instruction::UDiv:
  case Instruction::SDiv:
  case Instruction::URem:
  case Instruction::SRem:
  case Instruction::Shl:
  case Instruction::LShr:
  case Instruction::AShr:
  case Instruction::And:
  case Instruction::Or:
  case Instruction::Xor:
  case Instruction::Select:
  case Instruction::PHI:
    return isScalar(type);
  case Instruction::ICmp:
  case Instruction::Trunc:
  case Instruction::ZExt:
  case Instruction::SExt:
  case Instruction::FPExt:
  case Instruction::FPTrunc:
    return isScalar(type) && isScalar(getOperandType());
  case Instruction::FAdd:
  case Instruction::FSub:
  case Instruction::FMul:
  case Instruction::FDiv:
  case Instruction::FCmp:
    return isComputed(getOperandType());
  case Instruction::BitCast:
    return isElementOrVector(type) && isElementOrVector(getOperandType());
  case Instruction::ExtractElement:
  case Instruction::InsertElement:
    return isAllowedPosition(getOperandType(),
                             *std::prev(instruction.op_end()));
  case Instruction::PtrToInt:
    return type->isIntegerTy(64);
  case Instruction::GetElementPtr:
    return type->isPointerTy() &&
           isStorage(
               cast<GetElementPtrInst>(instruction).getSourceElementType()) &&
           !(air::countsBytes(&instruction) &&
             air::countsBytes(instruction.getOperand(0)));
  case Instruction::Alloca: {
    const auto &array = cast<AllocaInst>(instruction);
    return array.isStaticAlloca() && !array.isArrayAllocation() &&
           array.getAddressSpace() == air::kPrivateSpace &&
           isStorage(array.getAllocatedType());
  }
  case Instruction::Load:
  case Instruction::Store:
    return !instruction.isAtomic() &&
           isElementOrVector(getLoadStoreType(&instruction));
  default:
    return false;
  }
}

static Error refuse(const Twine &subject, const auto &entity) {
  std::string text;
  raw_string_ostream(text) << entity;
  return createStringError(subject + " '" + StringRef(text).trim() + "'");
}

static Error verifyGlobal(const GlobalVariable &global) {
  bool isTable =
      global.getAddressSpace() == air::kConstantSpace && global.isConstant();
  bool isScratch = global.getAddressSpace() == air::kThreadgroupSpace &&
                   global.hasInitializer() &&
                   isa<UndefValue>(global.getInitializer());
  if ((isTable || isScratch) && global.hasLocalLinkage() &&
      isStorage(global.getValueType()) &&
      isAllowedConstant(*global.getInitializer()))
    return Error::success();
  return refuse("unsupported variable", global.getName());
}

static bool matches(Type *actual, Type *expected) {
  auto *pointer = dyn_cast<TypedPointerType>(expected);
  return actual == (pointer ? PointerType::get(actual->getContext(),
                                               pointer->getAddressSpace())
                            : expected);
}

static Error verifyDeclaration(const Function &function,
                               const StringMap<air::Intrinsic> &intrinsics) {
  auto found = intrinsics.find(function.getName());
  if (found == intrinsics.end())
    return refuse("unknown function", function.getName());
  if (function.isVarArg() || !equal(function.getFunctionType()->subtypes(),
                                    found->second.type->subtypes(), matches))
    return refuse("@" + function.getName() + " has the wrong type",
                  *function.getFunctionType());
  return Error::success();
}

static bool isAllowedParameter(const Argument &parameter) {
  Type *type = parameter.getType();
  if (!type->isPointerTy())
    return isElementOrVector(type) && type->isIntOrIntVectorTy(32);
  return parameter.getArgNo() < air::kBufferSlots &&
         is_contained({air::kDeviceSpace, air::kConstantSpace},
                      type->getPointerAddressSpace()) &&
         air::getPointee(parameter);
}

static Error verifyKernel(const Function &kernel) {
  std::string subject = ("@" + kernel.getName() + " has ").str();
  if (!kernel.getReturnType()->isVoidTy() ||
      kernel.getCallingConv() != CallingConv::C || !kernel.use_empty())
    return createStringError("@" + kernel.getName() + " is no kernel");
  for (const Argument &parameter : kernel.args())
    if (!isAllowedParameter(parameter))
      return refuse(subject + "the unsupported parameter", parameter);
  for (const Instruction &instruction : instructions(kernel)) {
    const auto *call = dyn_cast<CallInst>(&instruction);
    if (!isAllowed(instruction) || (call && !call->getCalledFunction()) ||
        !all_of(instruction.operand_values(), isAllowedOperand))
      return refuse(subject + "the unsupported instruction", instruction);
  }
  return Error::success();
}

Error air::verify(const Module &module) {
  std::string problem;
  raw_string_ostream os(problem);
  if (verifyModule(module, &os))
    return createStringError(StringRef(problem).split('\n').first);
  for (const GlobalVariable &global : module.globals())
    if (Error error = verifyGlobal(global))
      return error;
  StringMap<Intrinsic> intrinsics = getIntrinsics(module.getContext());
  for (const Function &function : module)
    if (Error error = function.isDeclaration()
                          ? verifyDeclaration(function, intrinsics)
                          : verifyKernel(function))
      return error;
  return Error::success();
}
