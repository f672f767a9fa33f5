//===- Emitter.cpp - Host code for values and threads ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Emulator/SIMT/Translation/Emitter.h"

#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/Support/FormatVariadic.h"

#include <bit>

using namespace llvm;
using namespace mlir::tile::simt;

Emitter::Emitter(const Function &kernel, Function &host,
                 const TargetModel &model, Program &program)
    : IRBuilder(host.getContext()), kernel(kernel), host(host), model(model),
      program(program), thread(host.getArg(0)) {}

std::string Emitter::getLocation() const {
  const DILocation *location = source ? source->getDebugLoc().get() : nullptr;
  if (!location || location->getLine() == 0)
    return "";
  return formatv("{0}:{1}:{2}", location->getFilename(), location->getLine(),
                 location->getColumn());
}

Scalars Emitter::reject(const Twine &message) {
  if (error.empty()) {
    std::string location = getLocation();
    error = formatv("{0}{1}cannot emulate kernel '{2}': {3}", location,
                    location.empty() ? "" : ": ", program.name, message);
  }
  return {};
}

Value *Emitter::callAddress(uintptr_t function, ArrayRef<Value *> arguments) {
  SmallVector<Value *> widened;
  SmallVector<Type *> types;
  for (Value *argument : arguments) {
    widened.push_back(argument->getType()->isPointerTy()
                          ? argument
                          : CreateZExtOrTrunc(argument, getInt64Ty()));
    types.push_back(widened.back()->getType());
  }
  return CreateCall(FunctionType::get(getInt64Ty(), types, /*isVarArg=*/false),
                    CreateIntToPtr(getInt64(function), getPtrTy()), widened);
}

//===----------------------------------------------------------------------===//
// Values
//===----------------------------------------------------------------------===//

static bool isSupportedFloat(Type *type) {
  return type->is16bitFPTy() || type->isFloatTy() || type->isDoubleTy();
}

void Emitter::addFields(Type *type, uint64_t offset,
                        SmallVectorImpl<Field> &fields) {
  const DataLayout &layout = getKernelLayout();
  if (type->isIntOrPtrTy() || isSupportedFloat(type)) {
    fields.push_back({getIntNTy(layout.getTypeSizeInBits(type)), offset});
  } else if (auto *vector = dyn_cast<FixedVectorType>(type)) {
    uint64_t bits = layout.getTypeSizeInBits(vector->getElementType());
    for (uint64_t i = 0; i < vector->getNumElements(); ++i)
      addFields(vector->getElementType(), offset + i * bits / 8, fields);
  } else if (auto *array = dyn_cast<ArrayType>(type)) {
    uint64_t stride = layout.getTypeAllocSize(array->getElementType());
    for (uint64_t i = 0; i < array->getNumElements(); ++i)
      addFields(array->getElementType(), offset + i * stride, fields);
  } else if (auto *record = dyn_cast<StructType>(type);
             record && record->isSized() && !record->isScalableTy()) {
    const StructLayout *members = layout.getStructLayout(record);
    for (auto [index, member] : enumerate(record->elements()))
      addFields(member, offset + members->getElementOffset(index), fields);
  } else if (!type->isVoidTy()) {
    reject("unsupported type " + printToString(*type));
  }
}

SmallVector<Field> Emitter::getFields(Type *type) {
  SmallVector<Field> fields;
  addFields(type, 0, fields);
  return fields;
}

Scalars Emitter::repack(ArrayRef<Value *> values, ArrayRef<Field> fields) {
  Scalars results;
  // This many bits of `values.front()` have been used.
  unsigned used = 0;
  for (const Field &field : fields) {
    Value *result = ConstantInt::get(field.type, 0);
    for (unsigned filled = 0;
         filled < field.type->getBitWidth() && !values.empty();) {
      Value *part = used ? CreateLShr(values.front(), used) : values.front();
      part = CreateZExtOrTrunc(part, field.type);
      result = filled ? CreateOr(result, CreateShl(part, filled)) : part;
      unsigned width = values.front()->getType()->getIntegerBitWidth();
      unsigned taken =
          std::min(width - used, field.type->getBitWidth() - filled);
      filled += taken;
      used = (used + taken) % width;
      values = values.drop_front(used == 0);
    }
    results.push_back(result);
  }
  return results;
}

Value *Emitter::choose(Value *condition, Value *ifTrue, Value *ifFalse) {
  if (auto *constant = dyn_cast<ConstantInt>(condition))
    return constant->isOne() ? ifTrue : ifFalse;
  return CreateSelect(condition, ifTrue, ifFalse);
}

Value *Emitter::computeInteger(Instruction::BinaryOps opcode, Value *a,
                               Value *b) {
  Type *type = a->getType();
  unsigned width = type->getIntegerBitWidth();
  Value *zero = Constant::getNullValue(type);
  Value *allOnes = Constant::getAllOnesValue(type);
  if (Instruction::isShift(opcode)) {
    Value *last = ConstantInt::get(type, width - 1);
    Value *inRange = CreateICmpULE(b, last);
    Value *shifted = CreateBinOp(opcode, a, choose(inRange, b, last));
    return opcode == Instruction::AShr ? shifted
                                       : choose(inRange, shifted, zero);
  }
  if (!Instruction::isIntDivRem(opcode))
    return CreateBinOp(opcode, a, b);

  if (width > 64)
    reject("unsupported division of " + printToString(*type));
  // The host traps on x / 0, and on x / -1 if that overflows.
  bool isSigned = opcode == Instruction::SDiv || opcode == Instruction::SRem;
  Value *byZero = CreateICmpEQ(b, zero);
  Value *negates = isSigned ? CreateICmpEQ(b, allOnes) : getFalse();
  Value *result = CreateBinOp(
      opcode, a,
      choose(CreateOr(byZero, negates), ConstantInt::get(type, 1), b));
  if (opcode == Instruction::SDiv)
    result = choose(negates, CreateNeg(a), result);
  return choose(byZero, allOnes, result);
}

FloatFormat Emitter::getFormat(Type *type) {
  type = type->getScalarType();
  if (!isSupportedFloat(type))
    reject("expected a float, but found " + printToString(*type));
  if (type->is16bitFPTy())
    return type->isHalfTy() ? FloatFormat::F16 : FloatFormat::BF16;
  return type->isFloatTy() ? FloatFormat::F32 : FloatFormat::F64;
}

FloatOp Emitter::getFloatOp(FloatOpcode opcode, Type *type) {
  FloatFormat format = getFormat(type);
  DenormalMode mode = kernel.getDenormalMode(APFloat::IEEEsingle());
  return {.opcode = opcode,
          .format = format,
          .resultFormat = format,
          .flushes = format == FloatFormat::F32 &&
                     (model.flushesSubnormals ||
                      mode.Output == DenormalMode::PreserveSign)};
}

Value *Emitter::computeFloat(FloatOp op, ArrayRef<Value *> operands) {
  Scalars arguments = {getInt64(std::bit_cast<uint64_t>(op))};
  append_range(arguments, operands.take_front(3));
  arguments.resize(4, getInt64(0));
  if (op.opcode == FloatOpcode::FromSigned ||
      op.opcode == FloatOpcode::FromUnsigned) {
    if (operands[0]->getType()->getIntegerBitWidth() > 64)
      reject("unsupported conversion from " +
             printToString(*operands[0]->getType()));
    arguments[1] = CreateIntCast(operands[0], getInt64Ty(),
                                 op.opcode == FloatOpcode::FromSigned);
  }

  unsigned width = getBitWidth(op.format);
  if (op.opcode == FloatOpcode::Convert)
    width = getBitWidth(op.resultFormat);
  else if (op.opcode == FloatOpcode::Compare)
    width = 1;
  else if (op.opcode == FloatOpcode::ToSigned ||
           op.opcode == FloatOpcode::ToUnsigned ||
           op.opcode == FloatOpcode::Exponent)
    width = op.immediate;
  if (width > 64)
    reject("unsupported conversion to i" + Twine(width));
  return CreateZExtOrTrunc(callHost(getEvaluator(op), arguments),
                           getIntNTy(width));
}

//===----------------------------------------------------------------------===//
// Threads
//===----------------------------------------------------------------------===//

Value *Emitter::getId(ThreadId id, unsigned axis) {
  Value *value =
      callHost(Launch::getId,
               {thread, getInt64(static_cast<uint64_t>(id)), getInt64(axis)});
  return CreateTrunc(value, getInt32Ty());
}

Value *Emitter::barrier(BarrierKind kind, Value *number, Value *count,
                        Value *vote) {
  BarrierSite &site = addSite(program.barriers, "barrier");
  static_cast<BarrierKind &>(site) = kind;
  program.hasPartialOrder |= !kind.waits || count != getInt32(program.threads);
  site.needsRelease = model.lowerFence != nullptr;
  Value *votes = callHost(Launch::barrier, {thread, getHostAddress(&site),
                                            iteration, number, count, vote});
  return CreateTrunc(votes, getInt32Ty());
}

void Emitter::fenceDevice(AtomicOrdering ordering) {
  program.hasDeviceFences = true;
  callHost(Launch::fenceDevice,
           {thread, getInt64(isAcquireOrStronger(ordering)),
            getInt64(isReleaseOrStronger(ordering))});
}

void Emitter::release(Space space) {
  callHost(Launch::release, {thread, getInt64(static_cast<uint64_t>(space))});
}

Value *Emitter::passValues(ArrayRef<Value *> operands, size_t results) {
  BasicBlock &entry = host.getEntryBlock();
  Value *values = IRBuilder<>(&entry, entry.begin())
                      .CreateAlloca(ArrayType::get(getInt64Ty(),
                                                   operands.size() + results));
  for (auto [index, operand] : enumerate(operands))
    CreateStore(CreateZExt(operand, getInt64Ty()),
                CreateConstGEP1_64(getInt64Ty(), values, index));
  return values;
}

Value *Emitter::loadValue(Value *values, size_t index) {
  return CreateLoad(getInt64Ty(),
                    CreateConstGEP1_64(getInt64Ty(), values, index));
}

Scalars Emitter::collective(const CollectiveSite &description, Value *lanes,
                            ArrayRef<Value *> operands, Type *resultType) {
  CollectiveSite &site = addSite(program.collectives, description.what);
  site.combiner = description.combiner;
  site.parameter = description.parameter;
  site.action = description.action;

  // A combiner may always write two results, such as a value and a flag.
  SmallVector<Field> fields = getFields(resultType);
  Value *values = passValues(operands, std::max<size_t>(fields.size(), 2));
  callHost(Launch::collective,
           {thread, getHostAddress(&site), iteration, lanes, values});
  Scalars results;
  for (auto [index, field] : enumerate(fields))
    results.push_back(
        CreateTrunc(loadValue(values, operands.size() + index), field.type));
  return results;
}

Value *Emitter::command(StringRef what, Action action,
                        ArrayRef<Value *> operands, Value *guard) {
  CommandSite &site = addSite(program.commands, what);
  site.action = std::move(action);
  program.hasPartialOrder = true;
  Value *siteAddress = getHostAddress(&site);
  if (guard)
    siteAddress = choose(guard, siteAddress, getInt64(0));
  Value *values = passValues(operands, /*results=*/1);
  callHost(Launch::command, {thread, siteAddress, iteration, values});
  return loadValue(values, operands.size());
}

void Emitter::fail(const Twine &finding, Value *condition) {
  callHost(Launch::failIf,
           {thread, getHostAddress(&addSite(program.failures, finding.str())),
            condition ? condition : getTrue()});
}
