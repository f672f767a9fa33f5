//===- Instructions.cpp - Host code for instructions ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Emulator/SIMT/Translation/Instructions.h"

#include "llvm/IR/GetElementPtrTypeIterator.h"

using namespace llvm;
using namespace mlir::tile;
using namespace mlir::tile::simt;

using Elements = ArrayRef<Value *>;

Scalars simt::lowerFloat(Emitter &emitter, const Operation &operation,
                         FloatOp op) {
  return operation.mapElements(
      [&](Elements elements) { return emitter.computeFloat(op, elements); });
}

static Scalars lowerFloat(Emitter &emitter, const Operation &operation,
                          FloatOpcode opcode) {
  return lowerFloat(emitter, operation,
                    emitter.getFloatOp(opcode, operation.source.getType()));
}

static Scalars lowerCast(Emitter &emitter, const Operation &operation) {
  Type *from = operation.getOperandType(0), *to = operation.source.getType();
  SmallVector<Field> fields = emitter.getFields(to);
  switch (unsigned opcode = operation.source.getOpcode()) {
  case Instruction::BitCast:
    return emitter.repack(operation.operands[0], fields);
  case Instruction::SIToFP:
    return lowerFloat(emitter, operation, FloatOpcode::FromSigned);
  case Instruction::UIToFP:
    return lowerFloat(emitter, operation, FloatOpcode::FromUnsigned);
  case Instruction::FPToSI:
  case Instruction::FPToUI: {
    FloatOp op = emitter.getFloatOp(opcode == Instruction::FPToSI
                                        ? FloatOpcode::ToSigned
                                        : FloatOpcode::ToUnsigned,
                                    from);
    op.rounding = Rounding::TowardZero;
    op.immediate = to->getScalarSizeInBits();
    return lowerFloat(emitter, operation, op);
  }
  case Instruction::FPExt:
  case Instruction::FPTrunc: {
    FloatOp op = emitter.getFloatOp(FloatOpcode::Convert, from);
    FloatOp result = emitter.getFloatOp(FloatOpcode::Convert, to);
    op.resultFormat = result.format;
    op.flushes |= result.flushes;
    return lowerFloat(emitter, operation, op);
  }
  default:
    // An address is the same number in every address space.
    return operation.mapElements([&](Elements elements) {
      return emitter.CreateIntCast(elements[0], fields[0].type,
                                   opcode == Instruction::SExt);
    });
  }
}

static Scalars lowerAddress(Emitter &emitter, const Operation &operation) {
  const DataLayout &layout = emitter.getKernelLayout();
  return operation.mapElements([&](Elements elements) {
    Value *address = elements[0];
    Type *type = address->getType();
    gep_type_iterator step = gep_type_begin(operation.source);
    for (Value *index : elements.drop_front()) {
      Value *offset = emitter.CreateSExtOrTrunc(index, type);
      if (StructType *record = step.getStructTypeOrNull())
        offset = ConstantInt::get(
            type, layout.getStructLayout(record)->getElementOffset(
                      cast<ConstantInt>(index)->getZExtValue()));
      else if (uint64_t stride =
                   step.getSequentialElementStride(layout).getKnownMinValue();
               stride != 1)
        offset = emitter.CreateMul(offset, ConstantInt::get(type, stride));
      address = emitter.CreateAdd(address, offset);
      ++step;
    }
    return address;
  });
}

/// An i1 that says whether a vector's run-time `index` is `position`.
static Value *isPosition(Emitter &emitter, Value *index, size_t position) {
  return emitter.CreateICmpEQ(
      emitter.CreateZExtOrTrunc(index, emitter.getInt64Ty()),
      emitter.getInt64(position));
}

static Scalars lowerExtractElement(Emitter &emitter,
                                   const Operation &operation) {
  Value *result = operation.getScalar(0);
  for (auto [position, element] : enumerate(operation.operands[0]))
    result = emitter.choose(
        isPosition(emitter, operation.getScalar(1), position), element, result);
  return {result};
}

static Scalars lowerInsertElement(Emitter &emitter,
                                  const Operation &operation) {
  Scalars results = operation.operands[0];
  for (auto [position, element] : enumerate(results))
    element =
        emitter.choose(isPosition(emitter, operation.getScalar(2), position),
                       operation.getScalar(1), element);
  return results;
}

static Scalars lowerShuffleVector(const Operation &operation) {
  Scalars sources = operation.operands[0], results;
  sources.append(operation.operands[1]);
  for (int index : cast<ShuffleVectorInst>(operation.source).getShuffleMask())
    results.push_back(index == PoisonMaskElem
                          ? Constant::getAllOnesValue(sources[0]->getType())
                          : sources[index]);
  return results;
}

/// How many scalars of an aggregate come before the member at `indices`.
static size_t countScalarsBefore(Emitter &emitter, Type *type,
                                 ArrayRef<unsigned> indices) {
  size_t count = 0;
  for (unsigned index : indices) {
    for (unsigned before = 0; before < index; ++before)
      count += emitter.getFields(ExtractValueInst::getIndexedType(type, before))
                   .size();
    type = ExtractValueInst::getIndexedType(type, index);
  }
  return count;
}

static Scalars lowerCompareExchange(Emitter &emitter,
                                    const Operation &operation) {
  const auto &source = cast<AtomicCmpXchgInst>(operation.source);
  Value *matches = nullptr;
  Scalars results = emitter.update(
      emitter.getPointer(operation, 0, source.getAlign()),
      operation.getOperandType(1), [&](const Scalars &old) -> Scalars {
        matches = emitter.CreateICmpEQ(old[0], operation.getScalar(1));
        return {emitter.choose(matches, operation.getScalar(2), old[0])};
      });
  results.push_back(matches);
  return results;
}

static Scalars lowerFence(Emitter &emitter, const Operation &operation) {
  const auto &fence = cast<FenceInst>(operation.source);
  StringRef scope =
      fence.getContext().getSyncScopeName(fence.getSyncScopeID()).value_or("");
  // The unnamed scope is the whole system.
  if (is_contained({"", "device", "agent"}, scope))
    emitter.fenceDevice(fence.getOrdering());
  const Lowering &lowering = emitter.getModel().lowerFence;
  return lowering ? lowering(emitter, operation) : Scalars();
}

static Scalars lowerCall(Emitter &emitter, const Operation &operation) {
  const auto &call = cast<CallInst>(operation.source);
  const TargetModel &model = emitter.getModel();
  if (call.isInlineAsm())
    return model.lowerInlineAssembly(emitter, operation);
  const Function *callee = call.getCalledFunction();
  if (!callee)
    return emitter.reject("unsupported indirect call");
  if (Lowering lowering = model.intrinsics.find(*callee))
    return lowering(emitter, operation);
  return emitter.reject(
      Twine("unknown ") +
      (callee->isIntrinsic() ? "intrinsic" : "external function") + " @" +
      callee->getName());
}

Scalars simt::lowerInstruction(Emitter &emitter, const Operation &operation) {
  const Instruction &source = operation.source;
  const TargetModel &model = emitter.getModel();
  if (source.isCast())
    return lowerCast(emitter, operation);

  switch (source.getOpcode()) {
  case Instruction::FAdd:
    return ::lowerFloat(emitter, operation, FloatOpcode::Add);
  case Instruction::FSub:
    return ::lowerFloat(emitter, operation, FloatOpcode::Sub);
  case Instruction::FMul:
    return ::lowerFloat(emitter, operation, FloatOpcode::Mul);
  case Instruction::FDiv:
    if (model.lowerDivision)
      return model.lowerDivision(emitter, operation);
    return ::lowerFloat(emitter, operation, FloatOpcode::Div);
  case Instruction::FRem:
    return model.lowerRemainder(emitter, operation);
  case Instruction::FNeg:
    return operation.mapElements([&](Elements elements) {
      return emitter.CreateXor(
          elements[0],
          APInt::getSignMask(source.getType()->getScalarSizeInBits()));
    });
  case Instruction::FCmp: {
    FloatOp op =
        emitter.getFloatOp(FloatOpcode::Compare, operation.getOperandType(0));
    op.immediate = cast<CmpInst>(source).getPredicate();
    return lowerFloat(emitter, operation, op);
  }
  case Instruction::ICmp:
    return operation.mapElements([&](Elements elements) {
      return emitter.CreateICmp(cast<CmpInst>(source).getPredicate(),
                                elements[0], elements[1]);
    });
  case Instruction::Select:
    return operation.mapElements([&](Elements elements) {
      return emitter.choose(elements[0], elements[1], elements[2]);
    });
  case Instruction::Freeze:
    return operation.operands[0];
  case Instruction::GetElementPtr:
    return lowerAddress(emitter, operation);

  case Instruction::ExtractElement:
    return lowerExtractElement(emitter, operation);
  case Instruction::InsertElement:
    return lowerInsertElement(emitter, operation);
  case Instruction::ShuffleVector:
    return lowerShuffleVector(operation);
  case Instruction::ExtractValue:
    return Scalars(Elements(operation.operands[0])
                       .slice(countScalarsBefore(
                                  emitter, operation.getOperandType(0),
                                  cast<ExtractValueInst>(source).getIndices()),
                              emitter.getFields(source.getType()).size()));
  case Instruction::InsertValue: {
    Scalars results = operation.operands[0];
    copy(operation.operands[1],
         results.begin() +
             countScalarsBefore(emitter, source.getType(),
                                cast<InsertValueInst>(source).getIndices()));
    return results;
  }

  case Instruction::Load:
    return emitter.load(
        emitter.getPointer(operation, 0, cast<LoadInst>(source).getAlign()),
        source.getType());
  case Instruction::Store:
    emitter.store(
        emitter.getPointer(operation, 1, cast<StoreInst>(source).getAlign()),
        operation.getOperandType(0), operation.operands[0]);
    return {};
  case Instruction::AtomicRMW: {
    const auto &atomic = cast<AtomicRMWInst>(source);
    return emitter.update(emitter.getPointer(operation, 0, atomic.getAlign()),
                          source.getType(), atomic.getOperation(),
                          operation.operands[1]);
  }
  case Instruction::AtomicCmpXchg:
    return lowerCompareExchange(emitter, operation);
  case Instruction::Fence:
    return lowerFence(emitter, operation);
  case Instruction::Call:
    return lowerCall(emitter, operation);
  default:
    break;
  }

  if (const auto *binary = dyn_cast<BinaryOperator>(&source))
    return operation.mapElements([&](Elements elements) {
      return emitter.computeInteger(binary->getOpcode(), elements[0],
                                    elements[1]);
    });
  return emitter.reject(Twine("unsupported instruction '") +
                        source.getOpcodeName() + "'");
}
