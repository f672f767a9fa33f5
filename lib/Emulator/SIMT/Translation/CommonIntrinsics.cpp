//===- CommonIntrinsics.cpp - LLVM's own intrinsics -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Emulator/SIMT/Translation/Instructions.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Transforms/Utils/LoopUtils.h"

#include <cstring>

using namespace llvm;
using namespace mlir::tile;
using namespace mlir::tile::simt;

using Elements = ArrayRef<Value *>;

static const IntrinsicInst &getCall(const Operation &operation) {
  return cast<IntrinsicInst>(operation.source);
}

//===----------------------------------------------------------------------===//
// Integers
//===----------------------------------------------------------------------===//

/// Has the host run the same intrinsic on each element.
static Scalars lowerOnHost(Emitter &emitter, const Operation &operation) {
  Intrinsic::ID id = getCall(operation).getIntrinsicID();
  bool hasPoisonFlag =
      id == Intrinsic::abs || id == Intrinsic::ctlz || id == Intrinsic::cttz;
  return operation.mapElements([&](Elements elements) {
    Scalars arguments(elements);
    if (hasPoisonFlag)
      arguments[1] = emitter.getFalse();
    return emitter.CreateIntrinsic(operation.source.getType()->getScalarType(),
                                   id, arguments);
  });
}

static Scalars lowerWithOverflow(Emitter &emitter, const Operation &operation) {
  Scalars flags;
  Scalars results = operation.mapElements([&](Elements elements) {
    Value *pair = emitter.CreateIntrinsic(getCall(operation).getIntrinsicID(),
                                          {elements[0]->getType()}, elements);
    flags.push_back(emitter.CreateExtractValue(pair, 1));
    return emitter.CreateExtractValue(pair, 0);
  });
  results.append(flags);
  return results;
}

/// Folds the elements of all operands in order, a start value included.
static Scalars fold(const Operation &operation,
                    function_ref<Value *(Value *, Value *)> combine) {
  Value *result = nullptr;
  for (const Scalars &operand : operation.operands)
    for (Value *element : operand)
      result = result ? combine(result, element) : element;
  return {result};
}

static Scalars lowerIntegerReduction(Emitter &emitter,
                                     const Operation &operation) {
  Intrinsic::ID id = getCall(operation).getIntrinsicID();
  unsigned opcode = getArithmeticReductionInstruction(id);
  return fold(operation, [&](Value *a, Value *b) {
    if (opcode == Instruction::ICmp)
      return emitter.CreateBinaryIntrinsic(getMinMaxReductionIntrinsicOp(id), a,
                                           b);
    return emitter.CreateBinOp(static_cast<Instruction::BinaryOps>(opcode), a,
                               b);
  });
}

static void addIntegerIntrinsics(IntrinsicTable &table) {
  for (StringRef name :
       {"abs", "smin", "smax", "umin", "umax", "scmp", "ucmp", "ctlz", "cttz",
        "ctpop", "bswap", "bitreverse", "fshl", "fshr", "sadd.sat", "uadd.sat",
        "ssub.sat", "usub.sat"})
    table.add("llvm." + name, lowerOnHost);
  for (StringRef name : {"sadd", "uadd", "ssub", "usub", "smul", "umul"})
    table.add("llvm." + name + ".with.overflow", lowerWithOverflow);
  for (StringRef name :
       {"add", "mul", "and", "or", "xor", "smin", "smax", "umin", "umax"})
    table.add("llvm.vector.reduce." + name, lowerIntegerReduction);
}

//===----------------------------------------------------------------------===//
// Floats
//===----------------------------------------------------------------------===//

/// `fabs`, and `copysign` if there is a second operand.
static Scalars lowerSign(Emitter &emitter, const Operation &operation) {
  APInt sign =
      APInt::getSignMask(operation.source.getType()->getScalarSizeInBits());
  return operation.mapElements([&](Elements elements) {
    Value *magnitude = emitter.CreateAnd(elements[0], ~sign);
    return elements.size() == 1
               ? magnitude
               : emitter.CreateOr(magnitude,
                                  emitter.CreateAnd(elements[1], sign));
  });
}

Scalars simt::lowerClassTest(Emitter &emitter, const Operation &operation) {
  FloatOp op =
      emitter.getFloatOp(FloatOpcode::Classify, operation.getOperandType(0));
  return operation.mapElements([&](Elements elements) {
    Value *kind = emitter.CreateZExtOrTrunc(
        emitter.computeFloat(op, elements[0]), elements[1]->getType());
    return emitter.CreateIsNotNull(emitter.CreateAnd(kind, elements[1]));
  });
}

static void addFloatIntrinsics(IntrinsicTable &table) {
  using enum FloatOpcode;
  auto add = [&](StringRef name, FloatOpcode opcode,
                 Rounding rounding = Rounding::NearestEven) {
    table.add("llvm." + name, [=](Emitter &emitter, const Operation &call) {
      FloatOp op = emitter.getFloatOp(opcode, call.getOperandType(0));
      op.rounding = rounding;
      op.immediate = call.source.getType()->getScalarSizeInBits();
      return lowerFloat(emitter, call, op);
    });
  };
  add("fma", Fma);
  add("fmuladd", Fma);
  add("sqrt", Sqrt);
  add("exp2", Exp2);
  add("log2", Log2);
  add("sin", Sin);
  add("cos", Cos);
  add("tanh", Tanh);
  add("minnum", MinNumber);
  add("maxnum", MaxNumber);
  add("minimumnum", MinNumber);
  add("maximumnum", MaxNumber);
  add("minimum", Minimum);
  add("maximum", Maximum);
  add("canonicalize", Convert);
  add("round", RoundHalfAway);
  add("roundeven", RoundToIntegral);
  add("rint", RoundToIntegral);
  add("nearbyint", RoundToIntegral);
  add("floor", RoundToIntegral, Rounding::Down);
  add("ceil", RoundToIntegral, Rounding::Up);
  add("trunc", RoundToIntegral, Rounding::TowardZero);
  add("fptosi.sat", ToSigned, Rounding::TowardZero);
  add("fptoui.sat", ToUnsigned, Rounding::TowardZero);
  table.add("llvm.fabs", lowerSign);
  table.add("llvm.copysign", lowerSign);
  table.add("llvm.is.fpclass", lowerClassTest);

  auto addReduction = [&](StringRef name, FloatOpcode opcode) {
    table.add("llvm.vector.reduce." + name,
              [=](Emitter &emitter, const Operation &call) {
                FloatOp op = emitter.getFloatOp(opcode, call.source.getType());
                return fold(call, [&](Value *a, Value *b) {
                  return emitter.computeFloat(op, {a, b});
                });
              });
  };
  addReduction("fadd", Add);
  addReduction("fmul", Mul);
  addReduction("fmin", MinNumber);
  addReduction("fmax", MaxNumber);
  addReduction("fminimum", Minimum);
  addReduction("fmaximum", Maximum);
}

//===----------------------------------------------------------------------===//
// Memory
//===----------------------------------------------------------------------===//

static Pointer getPointer(Emitter &emitter, const Operation &operation,
                          unsigned operand) {
  return emitter.getPointer(
      operation, operand,
      getCall(operation).getParamAlign(operand).valueOrOne());
}

static void copyBytes(char *target, const char *source, uint64_t bytes) {
  std::memmove(target, source, bytes);
}

static void fillBytes(char *target, uint64_t value, uint64_t bytes) {
  std::memset(target, value, bytes);
}

static Scalars lowerCopy(Emitter &emitter, const Operation &operation) {
  Value *bytes = operation.getScalar(2);
  Value *source = emitter.access(getPointer(emitter, operation, 1), bytes,
                                 /*reads=*/true, /*writes=*/false);
  Value *target = emitter.access(getPointer(emitter, operation, 0), bytes,
                                 /*reads=*/false, /*writes=*/true);
  emitter.callHost(copyBytes, {target, source, bytes});
  return {};
}

static Scalars lowerFill(Emitter &emitter, const Operation &operation) {
  Value *bytes = operation.getScalar(2);
  Value *target = emitter.access(getPointer(emitter, operation, 0), bytes,
                                 /*reads=*/false, /*writes=*/true);
  emitter.callHost(fillBytes, {target, operation.getScalar(1), bytes});
  return {};
}

/// Back ends turn a masked access into a guarded access for each element.
/// The mask is the operand after `operand`, which is one pointer or a vector.
static SmallVector<Pointer> getElementPointers(Emitter &emitter,
                                               const Operation &operation,
                                               unsigned operand, Type *type) {
  Pointer first = getPointer(emitter, operation, operand);
  uint64_t stride = emitter.getKernelLayout().getTypeStoreSize(type);
  SmallVector<Pointer> pointers;
  for (auto [index, guard] : enumerate(operation.operands[operand + 1])) {
    Pointer &pointer = pointers.emplace_back(first);
    pointer.guard = guard;
    if (operation.getOperandType(operand)->isVectorTy()) {
      pointer.address = operation.operands[operand][index];
      continue;
    }
    pointer.address = emitter.CreateAdd(
        first.address,
        ConstantInt::get(first.address->getType(), index * stride));
    pointer.alignment = MinAlign(first.alignment, index * stride);
  }
  return pointers;
}

static Scalars lowerMaskedLoad(Emitter &emitter, const Operation &operation) {
  Type *type = operation.source.getType()->getScalarType();
  Scalars results;
  for (auto [pointer, pad] :
       zip(getElementPointers(emitter, operation, 0, type),
           operation.operands[2]))
    results.push_back(
        emitter.choose(pointer.guard, emitter.load(pointer, type)[0], pad));
  return results;
}

static Scalars lowerMaskedStore(Emitter &emitter, const Operation &operation) {
  Type *type = operation.getOperandType(0)->getScalarType();
  for (auto [pointer, value] :
       zip(getElementPointers(emitter, operation, 1, type),
           operation.operands[0]))
    emitter.store(pointer, type, value);
  return {};
}

void simt::addCommonIntrinsics(IntrinsicTable &table) {
  addIntegerIntrinsics(table);
  addFloatIntrinsics(table);

  for (StringRef name : {"memcpy", "memcpy.inline", "memmove"})
    table.add("llvm." + name, lowerCopy);
  for (StringRef name : {"memset", "memset.inline"})
    table.add("llvm." + name, lowerFill);
  for (StringRef name : {"load", "gather"})
    table.add("llvm.masked." + name, lowerMaskedLoad);
  for (StringRef name : {"store", "scatter"})
    table.add("llvm.masked." + name, lowerMaskedStore);

  for (StringRef name : {"lifetime.start", "lifetime.end", "donothing",
                         "sideeffect", "experimental.noalias.scope.decl"})
    table.add("llvm." + name,
              [](Emitter &, const Operation &) { return Scalars(); });
  table.add("llvm.expect",
            [](Emitter &, const Operation &call) { return call.operands[0]; });
  table.add("llvm.assume", [](Emitter &emitter, const Operation &call) {
    emitter.failIf(emitter.CreateNot(call.getScalar(0)), "a false assumption");
    return Scalars();
  });
  table.add("llvm.trap", [](Emitter &emitter, const Operation &) {
    emitter.failIf(emitter.getTrue(), "a trap");
    return Scalars();
  });
}
