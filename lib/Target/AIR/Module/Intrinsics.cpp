//===- Intrinsics.cpp - The functions of AIR ------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Target/AIR/Module/AIR.h"

#include "llvm/IR/TypedPointerType.h"

using namespace llvm;
using namespace mlir::tile;

namespace {
class TableBuilder {
public:
  explicit TableBuilder(LLVMContext &context)
      : types(context), none(types.getVoidTy()), i1(types.getInt1Ty()),
        i32(types.getInt32Ty()), f32(types.getFloatTy()) {}

  StringMap<air::Intrinsic> build() && {
    addFloatFunctions();
    addIntegerFunctions();
    addCollectives();
    addAtomics();
    return std::move(table);
  }

private:
  using enum air::Intrinsic::Kind;

  void add(air::Intrinsic::Kind kind, const Twine &name, Type *result,
           ArrayRef<Type *> parameters) {
    table[("air." + name).str()] = {
        FunctionType::get(result, parameters, /*isVarArg=*/false), kind};
  }
  static Type *inDevice(Type *type) {
    return TypedPointerType::get(type, air::kDeviceSpace);
  }

  void addFloatFunctions();
  void addIntegerFunctions();
  void addCollectives();
  void addAtomics();

  IRBuilder<> types;
  Type *none, *i1, *i32, *f32;
  StringMap<air::Intrinsic> table;
};
} // namespace

void TableBuilder::addFloatFunctions() {
  for (StringRef name :
       {"acos", "acosh", "asin",     "asinh",      "atan",     "atanh",
        "ceil", "cos",   "cosh",     "exp2",       "floor",    "log2",
        "rint", "round", "rsqrt",    "sin",        "sinh",     "sqrt",
        "tan",  "trunc", "fast_cos", "fast_rsqrt", "fast_sin", "fast_sqrt"})
    add(Pure, name + ".f32", f32, {f32});
  for (StringRef name : {"atan2", "fmod", "pow"})
    add(Pure, name + ".f32", f32, {f32, f32});
  for (Type *type : {types.getHalfTy(), f32}) {
    std::string suffix = air::getSuffix(type);
    add(Pure, "fabs." + suffix, type, {type});
    add(Pure, "fmin." + suffix, type, {type, type});
    add(Pure, "fmax." + suffix, type, {type, type});
    add(Pure, "fma." + suffix, type, {type, type, type});
  }
}

void TableBuilder::addIntegerFunctions() {
  for (unsigned width : {8, 16, 32, 64}) {
    Type *type = types.getIntNTy(width);
    std::string suffix = air::getSuffix(type);
    add(Pure, "clz." + suffix, type, {type, i1});
    add(Pure, "ctz." + suffix, type, {type, i1});
    add(Pure, "popcount." + suffix, type, {type});
    for (const std::string &integer : {"s." + suffix, "u." + suffix}) {
      add(Pure, "mul_hi." + integer, type, {type, type});
      add(Pure, "convert.f.f32." + integer, f32, {type});
      add(Pure, "convert." + integer + ".f.f32", type, {f32});
    }
  }
}

void TableBuilder::addCollectives() {
  add(Convergent, "wg.barrier", none, {i32, i32});
  add(Convergent, "simd_sum.f32", f32, {f32});
  for (StringRef name :
       {"sum.u", "and.u", "or.u", "xor.u", "min.s", "min.u", "max.s", "max.u"})
    add(Convergent, "simd_" + name + ".i32", i32, {i32});
  Type *lane = types.getInt16Ty();
  for (StringRef mode : {"", "_xor", "_up", "_down"}) {
    add(Convergent, "simd_shuffle" + mode + ".f32", f32, {f32, lane});
    add(Convergent, "simd_shuffle" + mode + ".u.i32", i32, {i32, lane});
  }
  Type *sums = air::getMatrixType(f32);
  for (Type *element : {types.getHalfTy(), f32}) {
    Type *factor = air::getMatrixType(element);
    add(Convergent, air::getMatrixProductName(element), sums,
        {factor, factor, sums});
  }
}

// An atomic ends with its order, its scope and whether it is volatile.
void TableBuilder::addAtomics() {
  Type *word = inDevice(i32);
  for (StringRef name : {"add.u", "and.u", "or.u", "xor.u", "min.s", "min.u",
                         "max.s", "max.u", "xchg"})
    add(Memory, "atomic.global." + name + ".i32", i32,
        {word, i32, i32, i32, i1});
  add(Memory, "atomic.global.add.f32", f32, {inDevice(f32), f32, i32, i32, i1});
  add(Memory, "atomic.global.load.i32", i32, {word, i32, i32, i1});
  add(Memory, "atomic.global.cmpxchg.weak.i32", i32,
      {word, TypedPointerType::get(i32, air::kPrivateSpace), i32, i32, i32, i32,
       i1});
  add(Memory, "atomic.fence", none, {i32, i32, i32});

  for (unsigned width : {8, 16, 32, 64}) {
    Type *type = types.getIntNTy(width);
    std::string suffix = air::getSuffix(type) + ".p1" + air::getSuffix(type);
    add(Memory, "load.device_coherent." + suffix, type, {inDevice(type)});
    for (StringRef qualifier : {"", "volatile."})
      add(Memory, "store.device_coherent." + qualifier + suffix, none,
          {type, inDevice(type)});
  }
}

StringMap<air::Intrinsic> air::getIntrinsics(LLVMContext &context) {
  return TableBuilder(context).build();
}

Value *air::call(IRBuilderBase &builder, const Twine &name, Type *result,
                 ArrayRef<Value *> arguments) {
  SmallVector<Type *> parameters;
  for (Value *argument : arguments)
    parameters.push_back(argument->getType());
  return builder.CreateCall(
      builder.GetInsertBlock()->getModule()->getOrInsertFunction(
          ("air." + name).str(),
          FunctionType::get(result, parameters, /*isVarArg=*/false)),
      arguments);
}

std::string air::getSuffix(Type *type) {
  return (type->isIntegerTy() ? "i" : "f") +
         std::to_string(type->getScalarSizeInBits());
}
