//===- Arithmetic.cpp - Arithmetic that AIR spells otherwise --------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Target/AIR/Module/AIR.h"

#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;
using namespace mlir::tile;

namespace {
/// Builds the replacement of one instruction, in front of it.
class Replacer : IRBuilder<> {
public:
  explicit Replacer(Instruction &source)
      : IRBuilder(&source), source(source), type(source.getType()) {}

  /// Returns null if the instruction may stay.
  Value *replace();

private:
  Value *replaceIntrinsic(IntrinsicInst &call);
  Value *convertToFloat(bool isSigned);
  Value *convertToInteger(bool isSigned);
  Value *computeInF32();
  Value *callOnFloats(StringRef name, unsigned operands);
  Value *pickPropagatingNaN(bool isMaximum);
  Value *multiplyAddBF16();
  Value *countBits(StringRef name);

  Value *getOperand(unsigned index) { return source.getOperand(index); }
  Value *getBits(unsigned index) {
    return CreateBitCast(getOperand(index),
                         getIntNTy(type->getScalarSizeInBits()));
  }
  APInt getSignBit() { return APInt::getSignMask(type->getScalarSizeInBits()); }
  /// Metal computes bf16 in f32.
  Value *widen(Value *value) {
    return value->getType()->isBFloatTy() ? CreateFPExt(value, getFloatTy())
                                          : value;
  }

  Instruction &source;
  Type *type;
};
} // namespace

// Through f32 there is no second rounding: it holds every integer in the range
// of f16, and tile-expand-math has prepared those that go to bf16.
Value *Replacer::convertToFloat(bool isSigned) {
  Value *integer = getOperand(0);
  if (integer->getType()->getIntegerBitWidth() < 32)
    integer = CreateIntCast(integer, getInt32Ty(), isSigned);
  return CreateFPTrunc(air::call(*this,
                                 Twine("convert.f.f32.") +
                                     (isSigned ? "s." : "u.") +
                                     air::getSuffix(integer->getType()),
                                 getFloatTy(), integer),
                       type);
}

Value *Replacer::convertToInteger(bool isSigned) {
  Type *wide = type->isIntegerTy(64) ? type : getInt32Ty();
  return CreateTrunc(air::call(*this,
                               Twine("convert.") + (isSigned ? "s." : "u.") +
                                   air::getSuffix(wide) + ".f.f32",
                               wide, CreateFPExt(getOperand(0), getFloatTy())),
                     type);
}

// f32 has over twice the digits, so rounding twice does no harm.
Value *Replacer::computeInF32() {
  if (!getOperand(0)->getType()->isBFloatTy())
    return nullptr;
  Value *a = widen(getOperand(0)), *b = widen(getOperand(1));
  if (auto *comparison = dyn_cast<FCmpInst>(&source))
    return CreateFCmp(comparison->getPredicate(), a, b);
  return CreateFPTrunc(
      CreateBinOp(cast<BinaryOperator>(source).getOpcode(), a, b), type);
}

Value *Replacer::callOnFloats(StringRef name, unsigned operands) {
  SmallVector<Value *, 3> arguments;
  for (unsigned i = 0; i < operands; ++i)
    arguments.push_back(widen(getOperand(i)));
  Type *wide = arguments.front()->getType();
  return CreateFPTrunc(
      air::call(*this, name + "." + air::getSuffix(wide), wide, arguments),
      type);
}

/// Metal's `fmin` and `fmax` drop a NaN, and may give either zero.
Value *Replacer::pickPropagatingNaN(bool isMaximum) {
  Value *a = getOperand(0), *b = getOperand(1);
  Value *wideA = widen(a), *wideB = widen(b);
  Value *isNegative = CreateIsNeg(getBits(0));
  Value *ofEquals =
      CreateSelect(isNegative, isMaximum ? b : a, isMaximum ? a : b);
  Value *ofOthers = callOnFloats(isMaximum ? "fmax" : "fmin", 2);
  Value *ofNumbers =
      CreateSelect(CreateFCmpOEQ(wideA, wideB), ofEquals, ofOthers);
  return CreateSelect(CreateFCmpUNO(wideA, wideB), ConstantFP::getQNaN(type),
                      ofNumbers);
}

/// Gives an inexact f32 sum an odd last bit, so that it is no false tie of
/// bf16.
Value *Replacer::multiplyAddBF16() {
  Value *a = widen(getOperand(0)), *b = widen(getOperand(1));
  Value *addend = widen(getOperand(2));
  Value *sum = air::call(*this, "fma.f32", getFloatTy(), {a, b, addend});
  // The product is exact, so Knuth's two-sum finds what the rounding lost.
  Value *product = CreateFMul(a, b);
  Value *share = CreateFSub(sum, product);
  Value *lostOfProduct = CreateFSub(product, CreateFSub(sum, share));
  Value *lost = CreateFAdd(lostOfProduct, CreateFSub(addend, share));

  Value *bits = CreateBitCast(sum, getInt32Ty());
  Value *roundedAway =
      CreateLShr(CreateXor(bits, CreateBitCast(lost, getInt32Ty())), 31);
  Value *odd = CreateOr(CreateSub(bits, roundedAway), 1);
  Value *isInexact = CreateFCmpONE(lost, ConstantFP::getZero(getFloatTy()));
  return CreateFPTrunc(
      CreateBitCast(CreateSelect(isInexact, odd, bits), getFloatTy()), type);
}

Value *Replacer::countBits(StringRef name) {
  bool countsZeros = name != "popcount";
  if (type->isIntegerTy(1))
    return countsZeros ? CreateNot(getOperand(0)) : getOperand(0);
  SmallVector<Value *, 2> arguments = {getOperand(0)};
  if (countsZeros)
    arguments.push_back(/*isZeroUndefined=*/getFalse());
  return air::call(*this, name + "." + air::getSuffix(type), type, arguments);
}

Value *Replacer::replaceIntrinsic(IntrinsicInst &call) {
  if (auto *extreme = dyn_cast<MinMaxIntrinsic>(&call))
    return CreateSelect(
        CreateICmp(extreme->getPredicate(), getOperand(0), getOperand(1)),
        getOperand(0), getOperand(1));

  switch (call.getIntrinsicID()) {
  case Intrinsic::abs: {
    Value *negated = CreateNeg(getOperand(0));
    return CreateSelect(CreateIsNeg(getOperand(0)), negated, getOperand(0));
  }
  case Intrinsic::ctlz:
    return countBits("clz");
  case Intrinsic::cttz:
    return countBits("ctz");
  case Intrinsic::ctpop:
    return countBits("popcount");
  case Intrinsic::copysign: {
    Value *magnitude = CreateAnd(getBits(0), ~getSignBit());
    return CreateBitCast(
        CreateOr(magnitude, CreateAnd(getBits(1), getSignBit())), type);
  }
  case Intrinsic::fabs:
    return type->isBFloatTy()
               ? CreateBitCast(CreateAnd(getBits(0), ~getSignBit()), type)
               : callOnFloats("fabs", 1);
  case Intrinsic::ceil:
    return callOnFloats("ceil", 1);
  case Intrinsic::floor:
    return callOnFloats("floor", 1);
  case Intrinsic::round:
    return callOnFloats("round", 1);
  case Intrinsic::roundeven:
    return callOnFloats("rint", 1);
  case Intrinsic::trunc:
    return callOnFloats("trunc", 1);
  case Intrinsic::minnum:
    return callOnFloats("fmin", 2);
  case Intrinsic::maxnum:
    return callOnFloats("fmax", 2);
  case Intrinsic::minimum:
    return pickPropagatingNaN(/*isMaximum=*/false);
  case Intrinsic::maximum:
    return pickPropagatingNaN(/*isMaximum=*/true);
  case Intrinsic::fma:
    return type->isBFloatTy() ? multiplyAddBF16() : callOnFloats("fma", 3);
  default:
    return nullptr;
  }
}

Value *Replacer::replace() {
  switch (unsigned opcode = source.getOpcode()) {
  case Instruction::SIToFP:
  case Instruction::UIToFP:
    return convertToFloat(opcode == Instruction::SIToFP);
  case Instruction::FPToSI:
  case Instruction::FPToUI:
    return convertToInteger(opcode == Instruction::FPToSI);
  case Instruction::Freeze:
    // It follows a conversion, which in AIR has no poison unless it was folded.
    return isa<UndefValue>(getOperand(0)) ? Constant::getNullValue(type)
                                          : getOperand(0);
  case Instruction::FNeg:
    return type->isBFloatTy()
               ? CreateBitCast(CreateXor(getBits(0), getSignBit()), type)
               : CreateFSub(ConstantFP::getNegativeZero(type), getOperand(0));
  case Instruction::FAdd:
  case Instruction::FSub:
  case Instruction::FMul:
  case Instruction::FDiv:
  case Instruction::FCmp:
    return computeInF32();
  default:
    auto *call = dyn_cast<IntrinsicInst>(&source);
    return call ? replaceIntrinsic(*call) : nullptr;
  }
}

void air::lowerArithmetic(Function &kernel) {
  for (Instruction &instruction : make_early_inc_range(instructions(kernel))) {
    if (Value *replacement = Replacer(instruction).replace()) {
      instruction.replaceAllUsesWith(replacement);
      instruction.eraseFromParent();
    }
  }
}
