//===- Translate.cpp - From a kernel to host code -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Emulator/SIMT/Translation/Translate.h"

#include "Emulator/SIMT/Translation/Instructions.h"
#include "Emulator/SIMT/Translation/Prepare.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/Verifier.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace llvm;
using namespace mlir::tile;
using namespace mlir::tile::simt;

/// An instruction spills at most a few registers, and the rest is for the
/// engine. Only the pages that are used take memory.
static constexpr uint64_t kStackBytesPerInstruction = 32;
static constexpr uint64_t kEngineStackBytes = uint64_t{128} * 1024;

namespace {
/// Gives the host function the control flow of the kernel, block for block.
class Translator {
public:
  Translator(Function &kernel, Function &host, const TargetModel &model,
             Program &program)
      : kernel(kernel), host(host), program(program),
        emitter(kernel, host, model, program), loops(DominatorTree(kernel)) {}

  Error run();

private:
  struct LoopCounter {
    PHINode *current;
    Value *next;
    /// Where the count of a loop within this one starts.
    Value *inner;
  };

  bool failed() const { return !emitter.getError().empty(); }
  Scalars lookup(const Value *value);
  Scalars lowerConstant(const Constant &constant);
  Value *lowerVariable(const GlobalVariable &variable);
  Value *getAddress(const Value &declaration);
  void loadParameters();
  void translateBlock(const BasicBlock &block);
  Scalars translateOperation(const Instruction &instruction);
  void translateTerminator(const Instruction &terminator);
  void connectPhis(const BasicBlock &block);

  Function &kernel, &host;
  Program &program;
  Emitter emitter;
  LoopInfo loops;
  Findings hazards;
  DenseMap<const Value *, Scalars> values;
  DenseMap<const BasicBlock *, BasicBlock *> blocks;
  DenseMap<const Loop *, LoopCounter> counters;
};
} // namespace

//===----------------------------------------------------------------------===//
// Constants
//===----------------------------------------------------------------------===//

Scalars Translator::lookup(const Value *value) {
  const auto *constant = dyn_cast<Constant>(value);
  if (!constant || values.contains(value))
    return values.lookup(value);
  Scalars scalars = lowerConstant(*constant);
  return values[value] = scalars;
}

Value *Translator::getAddress(const Value &declaration) {
  const Object *object = emitter.getObject(declaration);
  return ConstantInt::get(emitter.getFields(declaration.getType())[0].type,
                          object ? object->address : 0);
}

Value *Translator::lowerVariable(const GlobalVariable &variable) {
  Value *address = getAddress(variable);
  // The initializer may refer to the variable.
  values[&variable] = {address};
  Object *object = emitter.getObject(variable);
  if (!object || !object->isTable() || variable.getInitializer()->isNullValue())
    return address;
  Scalars contents = lookup(variable.getInitializer());
  if (failed())
    return address;
  for (auto [field, scalar] :
       zip(emitter.getFields(variable.getValueType()), contents))
    StoreIntToMemory(
        cast<ConstantInt>(scalar)->getValue(),
        reinterpret_cast<uint8_t *>(&object->contents[field.offset]),
        divideCeil(field.type->getBitWidth(), 8));
  return address;
}

Scalars Translator::lowerConstant(const Constant &constant) {
  if (const auto *variable = dyn_cast<GlobalVariable>(&constant))
    return {lowerVariable(*variable)};
  if (const auto *expression = dyn_cast<ConstantExpr>(&constant)) {
    // The builder folds all that this emits.
    unique_value instruction(expression->getAsInstruction());
    return translateOperation(cast<Instruction>(*instruction));
  }

  Scalars scalars;
  if (isa<UndefValue>(constant) || constant.isNullValue()) {
    // Zero would hide many a wrong use of an undefined value.
    for (const Field &field : emitter.getFields(constant.getType()))
      scalars.push_back(constant.isNullValue()
                            ? Constant::getNullValue(field.type)
                            : Constant::getAllOnesValue(field.type));
    return scalars;
  }
  if (constant.getType()->isAggregateType() ||
      constant.getType()->isVectorTy()) {
    for (unsigned i = 0; Constant *member = constant.getAggregateElement(i);
         ++i)
      scalars.append(lookup(member));
    return scalars;
  }
  if (const auto *integer = dyn_cast<ConstantInt>(&constant))
    return {emitter.getInt(integer->getValue())};
  if (const auto *number = dyn_cast<ConstantFP>(&constant))
    return {emitter.getInt(number->getValue().bitcastToAPInt())};
  return emitter.reject("unsupported constant " +
                        constant.getNameOrAsOperand());
}

//===----------------------------------------------------------------------===//
// Code
//===----------------------------------------------------------------------===//

void Translator::loadParameters() {
  unsigned taken = 0;
  auto takeArgument = [&] {
    return emitter.CreateLoad(emitter.getPtrTy(),
                              emitter.CreateConstGEP1_64(
                                  emitter.getPtrTy(), host.getArg(1), taken++));
  };
  for (const Argument &parameter : kernel.args()) {
    if (parameter.hasByValAttr() &&
        parameter.hasAttribute(emitter.getModel().constantParameterAttribute)) {
      Object *object = emitter.addConstants(
          parameter,
          parameter.getPassPointeeByValueCopySize(kernel.getDataLayout()),
          parameter.getParamAlign().valueOrOne());
      program.argumentObjects.emplace_back(object, taken++);
      values[&parameter] = {getAddress(parameter)};
      continue;
    }
    if (parameter.hasPointeeInMemoryValueAttr())
      emitter.reject("parameter " + Twine(parameter.getArgNo()) +
                     " is passed in memory");
    Scalars &scalars = values[&parameter];
    if (auto *bind = emitter.getModel().bindParameter)
      scalars = bind(emitter, parameter, takeArgument);
    if (!scalars.empty() || failed())
      continue;
    scalars = emitter.readFields(takeArgument(), parameter.getType());
    if (parameter.getType()->isPointerTy() &&
        scalars[0]->getType()->isIntegerTy(64))
      program.addressParameters.push_back(taken - 1);
  }
}

Scalars Translator::translateOperation(const Instruction &instruction) {
  SmallVector<Field> fields = emitter.getFields(instruction.getType());
  if (isa<AllocaInst>(instruction))
    return {getAddress(instruction)};

  Operation operation{instruction};
  const auto *call = dyn_cast<CallBase>(&instruction);
  for (const Value *operand : call ? call->args() : instruction.operands()) {
    if (!isa<MetadataAsValue>(operand))
      emitter.getFields(operand->getType());
    operation.operands.push_back(lookup(operand));
  }
  if (failed())
    return {};
  Scalars results = lowerInstruction(emitter, operation);
  if (!equal(fields, results, [](const Field &field, Value *result) {
        return field.type == result->getType();
      }))
    emitter.reject("unexpected type in '" + printToString(instruction) + "'");
  return results;
}

void Translator::translateTerminator(const Instruction &terminator) {
  if (isa<ReturnInst, UnreachableInst>(terminator)) {
    if (isa<UnreachableInst>(terminator))
      emitter.failIf(emitter.getTrue(), "unreachable code");
    emitter.CreateRetVoid();
    return;
  }
  if (!isa<BranchInst, SwitchInst>(terminator)) {
    emitter.reject(Twine("unsupported instruction '") +
                   terminator.getOpcodeName() + "'");
    return;
  }
  Instruction *copy = emitter.Insert(terminator.clone());
  copy->dropUnknownNonDebugMetadata();
  copy->setDebugLoc({});
  for (Use &operand : copy->operands()) {
    if (auto *successor = dyn_cast<BasicBlock>(operand))
      operand = blocks[successor];
    else if (Scalars scalars = lookup(operand); !scalars.empty())
      operand = scalars[0];
  }
}

void Translator::translateBlock(const BasicBlock &block) {
  emitter.SetInsertPoint(blocks[&block]);
  for (const PHINode &phi : block.phis())
    for (const Field &field : emitter.getFields(phi.getType()))
      values[&phi].push_back(emitter.CreatePHI(field.type, 2));

  const Loop *loop = loops.getLoopFor(&block);
  if (loops.isLoopHeader(&block)) {
    PHINode *current = emitter.CreatePHI(emitter.getInt64Ty(), 2);
    Value *next = emitter.CreateAdd(current, emitter.getInt64(1));
    counters[loop] = {
        current, next,
        emitter.CreateMul(next, emitter.getInt64(kIterationStride))};
  }
  Value *iteration = emitter.getInt64(0);
  if (loop)
    iteration = counters[loop].current;

  for (const Instruction &instruction :
       make_range(block.getFirstNonPHIIt(), block.end())) {
    if (failed())
      return;
    emitter.setSource(instruction, iteration);
    if (auto hazard = hazards.find(&instruction); hazard != hazards.end())
      emitter.fail(hazard->second);
    if (instruction.isTerminator())
      return translateTerminator(instruction);
    Scalars results = translateOperation(instruction);
    values[&instruction] = std::move(results);
  }
}

void Translator::connectPhis(const BasicBlock &block) {
  for (const PHINode &phi : block.phis())
    for (auto [from, value] : zip(phi.blocks(), phi.incoming_values()))
      for (auto [scalar, incoming] : zip(lookup(&phi), lookup(value)))
        cast<PHINode>(scalar)->addIncoming(incoming, blocks[from]);

  if (!loops.isLoopHeader(&block))
    return;
  const Loop *loop = loops.getLoopFor(&block);
  Value *start = emitter.getInt64(0);
  if (const Loop *outer = loop->getParentLoop())
    start = counters[outer].inner;
  const LoopCounter &counter = counters[loop];
  for (const BasicBlock *from : predecessors(&block))
    counter.current->addIncoming(loop->contains(from) ? counter.next : start,
                                 blocks[from]);
}

Error Translator::run() {
  // Definitions come before their uses in this order, phis aside.
  ReversePostOrderTraversal<Function *> order(&kernel);
  for (const BasicBlock *block : order)
    blocks[block] = BasicBlock::Create(host.getContext(), "", &host);
  emitter.SetInsertPoint(&host.getEntryBlock());
  loadParameters();
  if (auto *findHazards = emitter.getModel().findHazards)
    hazards = findHazards(kernel);
  for (const BasicBlock *block : order)
    translateBlock(*block);
  for (const BasicBlock *block : order)
    if (!failed())
      connectPhis(*block);
  if (failed())
    return createStringError(emitter.getError());

  assert(!verifyFunction(host, &errs()));
  program.stackBytes = kEngineStackBytes +
                       kStackBytesPerInstruction * host.getInstructionCount();
  return Error::success();
}

Error simt::translate(Function &kernel, const TargetModel &model,
                      Program &program, Module &host, StringRef symbol) {
  if (Error error = inlineCalls(kernel))
    return createStringError("cannot emulate kernel '" + program.name +
                             "': " + toString(std::move(error)));
  EliminateUnreachableBlocks(kernel);
  fuseMultiplyAdds(kernel);

  Type *pointer = PointerType::getUnqual(host.getContext());
  Function *function = Function::Create(
      FunctionType::get(Type::getVoidTy(host.getContext()), {pointer, pointer},
                        /*isVarArg=*/false),
      Function::ExternalLinkage, symbol, host);
  function->setDoesNotThrow();
  return Translator(kernel, *function, model, program).run();
}
