//===- PTXRegisters.cpp - The registers of inline PTX ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Emulator/SIMT/NVVM/PTXRegisters.h"

#include "Emulator/SIMT/NVVM/NVVM.h"
#include "llvm/IR/InlineAsm.h"

using namespace llvm;
using namespace mlir::tile::simt;
using namespace mlir::tile::simt::nvvm;

static std::string getOperandName(size_t index) {
  return "$" + std::to_string(index);
}

StringMap<unsigned> nvvm::getInputs(const CallInst &call) {
  InlineAsm::ConstraintInfoVector constraints =
      cast<InlineAsm>(call.getCalledOperand())->ParseConstraints();
  StringMap<unsigned> inputs;
  unsigned argument = 0;
  for (auto [index, constraint] : enumerate(constraints))
    if (constraint.hasArg())
      inputs[getOperandName(index)] = argument++;
  // An input may be tied to an output, which then starts with its value.
  for (auto [index, constraint] : enumerate(constraints))
    if (constraint.Type == InlineAsm::isOutput && constraint.hasMatchingInput())
      inputs.try_emplace(getOperandName(index), inputs.lookup(getOperandName(
                                                    constraint.MatchingInput)));
  return inputs;
}

PTXRegisters::PTXRegisters(Emitter &emitter, const Operation &call)
    : emitter(emitter), resultType(call.source.getType()) {
  declare(kCarry);
  size_t outputs = resultType->isStructTy() ? resultType->getStructNumElements()
                                            : !resultType->isVoidTy();
  for (size_t index = 0; index < outputs; ++index)
    declare(getOperandName(index));
  Scalars arguments;
  for (const Scalars &operand : call.operands)
    arguments.append(emitter.repack(operand, Field{emitter.getInt64Ty(), 0}));
  for (const auto &[name, argument] : getInputs(cast<CallInst>(call.source))) {
    values[name] = arguments[argument];
    sources[name] = call.source.getOperand(argument);
  }
}

void PTXRegisters::declare(StringRef name) {
  values[name] = emitter.getInt64(UINT64_MAX);
}

Value *PTXRegisters::readWide(StringRef term) {
  if (Value *value = values.lookup(term))
    return value;
  if (term.consume_front("%"))
    return readSpecialRegister(emitter, term);
  if (term.consume_front("!")) {
    Value *value = values.lookup(term);
    return value ? emitter.CreateNot(value) : nullptr;
  }
  bool negative = term.consume_front("-");
  // Floats are written as their bits.
  bool isFloat = term.consume_front_insensitive("0f") ||
                 term.consume_front_insensitive("0d");
  uint64_t number;
  if (term.getAsInteger(isFloat ? 16 : 0, number) || (negative && isFloat))
    return nullptr;
  return emitter.getInt64(negative ? -number : number);
}

Value *PTXRegisters::read(StringRef term, unsigned bits) {
  Value *value = readWide(term);
  valid &= value != nullptr;
  return emitter.CreateZExtOrTrunc(value ? value : emitter.getInt64(0),
                                   emitter.getIntNTy(bits));
}

Value *PTXRegisters::readSum(ArrayRef<StringRef> terms) {
  Value *sum = read(terms[0], 64);
  for (StringRef term : drop_begin(terms))
    sum = emitter.CreateAdd(sum, read(term, 64));
  return sum;
}

void PTXRegisters::write(StringRef name, Value *value, bool isSigned,
                         Value *guard) {
  if (name == "_")
    return;
  Value *old = values.lookup(name);
  valid &= old != nullptr;
  value = emitter.CreateIntCast(value, emitter.getInt64Ty(), isSigned);
  if (old)
    values[name] = guard ? emitter.choose(guard, value, old) : value;
  sources.erase(name);
}

Scalars PTXRegisters::getResults() {
  if (resultType->isVoidTy())
    return {};
  ArrayRef<Type *> outputs = resultType;
  if (auto *record = dyn_cast<StructType>(resultType))
    outputs = record->elements();
  Scalars results;
  for (auto [index, type] : enumerate(outputs))
    results.append(emitter.repack(read(getOperandName(index), 64),
                                  emitter.getFields(type)));
  return results;
}
