//===- Selector.cpp - From the word form to machine code ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Target/IPU/Select/Selector.h"

#include "Target/IPU/Stages.h"
#include "Target/IPU/Words/WordBuilder.h"

#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using namespace mlir::tile;
using namespace mlir::tile::ipu;
using arith::CmpIPredicate;

static SmallVector<uint32_t, 2> getConstantWords(Value value) {
  if (std::optional<uint32_t> bits = getConstantWord(value))
    return {*bits};
  DenseFPElementsAttr group;
  if (!matchPattern(value, m_Constant(&group)))
    return {};
  return llvm::map_to_vector<2>(group, [](const APFloat &word) -> uint32_t {
    return word.bitcastToAPInt().getZExtValue();
  });
}

Register Selector::define(Value value) {
  return registers[value] = create(value.getType());
}

Register Selector::materialize(const void *key, Type type,
                               function_ref<void(Register)> build) {
  for (const auto &scope : scopes)
    if (auto found = scope.find(key); found != scope.end())
      return found->second;
  OpBuilder::InsertionGuard guard(b);
  if (loopEntry)
    b.setInsertionPoint(loopEntry);
  Register reg = create(type);
  build(reg);
  return scopes[loopEntry ? loopScope : scopes.size() - 1][key] = reg;
}

void Selector::emitConstant(Register into, Value constant) {
  SmallVector<uint32_t, 2> words = getConstantWords(constant);
  for (auto [position, bits] : llvm::enumerate(words)) {
    if (position > 0 && bits == words.front())
      b.emit(Instruction::getCopy(into.getPart(position), into.getPart(0)));
    else
      b.emitConstant(into.getPart(position), bits);
  }
}

void Selector::emitField(Register into, StringRef kind, int64_t index) {
  Attribute field =
      b.getArrayAttr({b.getStringAttr(kind), b.getI64IntegerAttr(index)});
  fields.insert(field);
  b.emit("ld32", {into, kVertexBase, kZero,
                  llvm::find(fields, field) - fields.begin()});
}

Register Selector::getArena() {
  return materialize(nullptr, b.getI32Type(), [&](Register into) {
    emitField(into, stringifyFieldKind(VertexField::Kind::Arena), 0);
  });
}

Register Selector::get(Value value) {
  if (auto found = registers.find(value); found != registers.end())
    return found->second;
  Register shape = getRegisterFor(value.getType(), 0);
  auto field = value.getDefiningOp<FieldOp>();
  if (!field && shape.words <= 2 &&
      llvm::all_of(getConstantWords(value),
                   [](uint32_t bits) { return bits == 0; }))
    return Register::getZero(shape.file, shape.words);
  return materialize(value.getAsOpaquePointer(), value.getType(),
                     [&](Register into) {
                       if (field)
                         emitField(into, field.getKind(), field.getIndex());
                       else
                         emitConstant(into, value);
                     });
}

void Selector::copy(Register to, Value from) {
  if (to.file == RegisterFile::M && getConstantWord(from))
    return emitConstant(to, from);
  Register source = get(from);
  unsigned words = std::min<unsigned>(to.words, 2);
  for (unsigned first = 0; first < to.words; first += words)
    b.emit(Instruction::getCopy(to.getPart(first, words),
                                source.getPart(first, words)));
}

void Selector::emit(StringRef mnemonic, Register result, ValueRange sources) {
  SmallVector<Operand> operands = {result};
  for (Value source : sources)
    operands.push_back(getRegisterFor(source.getType(), 1));
  for (auto [position, source] : llvm::enumerate(sources)) {
    Operand &operand = operands[position + 1];
    auto takes = [&](int64_t immediate) {
      operand = immediate;
      return Instruction::findForm(mnemonic, operands) != nullptr;
    };
    std::optional<uint32_t> bits = getConstantWord(source);
    if (!bits || !(takes(*bits) || takes(static_cast<int32_t>(*bits))))
      operand = get(source);
  }
  b.emit(mnemonic, operands);
}

void Selector::selectBinary(Operation *op, StringRef mnemonic) {
  emit(mnemonic, define(op->getResult(0)), op->getOperands());
}

/// Selects an `and` with a constant that is no immediate, if another
/// instruction does without it.
bool Selector::selectMask(arith::AndIOp op) {
  uint32_t mask = getConstantWord(op.getRhs()).value_or(0);
  if (llvm::isUInt<12>(~mask))
    b.emit("andc", {define(op), get(op.getLhs()), ~mask});
  else if (mask == 0xFFFF)
    b.emit("sort4x16lo", {define(op), get(op.getLhs()), kZero});
  else
    return false;
  return true;
}

/// Only memory leads from `$m` to `$a`.
void Selector::selectMove(arith::BitcastOp op) {
  Register from = get(op.getIn()), to = define(op);
  if (to.file == RegisterFile::M)
    return b.emit("atom", {to, from});
  b.emit("st32", {from, kWorkerBase, kZero, 0});
  b.emit("ld32", {to, kWorkerBase, kZero, 0});
}

void Selector::selectAccess(StringRef mnemonic, Register data, Value offset,
                            Value step, Value next) {
  Register arena = getArena();
  auto fits = [&](StringRef name, const Operand &last) {
    return Instruction::findForm(name, {data, arena, kZero, last});
  };
  int64_t bytes = fits(mnemonic, 0)->bytes;

  if (step) {
    Register pointer = define(next);
    copy(pointer, offset);
    std::string stepping = (mnemonic + "step").str();
    if (std::optional<uint32_t> bits = getConstantWord(step);
        bits && fits(stepping, static_cast<int32_t>(*bits)))
      return b.emit(stepping,
                    {data, arena, pointer, static_cast<int32_t>(*bits)});
    if (fits(stepping, kZero))
      return b.emit(stepping, {data, arena, pointer, get(step)});
    Register gain = createMain();
    b.emit(mnemonic, {data, arena, pointer, 0});
    b.emit("mul", {gain, get(step), bytes});
    return b.emit("add", {pointer, pointer, gain});
  }

  auto [base, constant] = WordBuilder::splitConstant(offset);
  if (std::optional<uint32_t> whole = getConstantWord(offset))
    std::tie(base, constant) = std::pair(Value(), *whole);
  if (constant != 0 && constant % bytes == 0 &&
      fits(mnemonic, constant / bytes))
    return b.emit(mnemonic,
                  {data, arena, base ? get(base) : kZero, constant / bytes});
  if (auto sum = offset.getDefiningOp<arith::AddIOp>();
      sum && sum->hasOneUse() && fits(mnemonic, kZero))
    if (auto scaled = sum.getRhs().getDefiningOp<arith::ShLIOp>();
        scaled && getConstantWord(scaled.getRhs()) == llvm::Log2_64(bytes))
      return b.emit(mnemonic,
                    {data, arena, get(sum.getLhs()), get(scaled.getLhs())});
  b.emit(mnemonic, {data, arena, get(offset), 0});
}

/// The register holds zero or one.
Selector::Test Selector::selectComparison(arith::CmpIOp op) {
  using enum CmpIPredicate;
  auto isAny = [&](auto... kinds) {
    return ((op.getPredicate() == kinds) || ...);
  };
  Value lhs = op.getLhs(), rhs = op.getRhs();
  if (isAny(sgt, ugt, sle, ule))
    std::swap(lhs, rhs);
  Test test = {createMain(), isAny(sle, ule, sge, uge)};
  emit(isAny(eq)                   ? "cmpeq"
       : isAny(ne)                 ? "cmpne"
       : isAny(slt, sle, sgt, sge) ? "cmpslt"
                                   : "cmpult",
       test.word, {lhs, rhs});
  return test;
}

Selector::Test Selector::getTest(Value condition) {
  if (auto negation = condition.getDefiningOp<arith::XOrIOp>();
      negation && getConstantWord(negation.getRhs()) == 1U) {
    Test test = getTest(negation.getLhs());
    return {test.word, !test.isInverted};
  }
  if (auto comparison = condition.getDefiningOp<arith::CmpIOp>()) {
    bool isEquality = comparison.getPredicate() == CmpIPredicate::eq;
    if (getConstantWord(comparison.getRhs()) == 0U &&
        (isEquality || comparison.getPredicate() == CmpIPredicate::ne))
      return {get(comparison.getLhs()), isEquality};
    return comparisons.at(condition);
  }
  return {get(condition), false};
}

static bool isWordType(Type type) {
  auto group = dyn_cast<VectorType>(type);
  if (!group)
    return type.isInteger(1) || type.isInteger(kWordBits) || type.isF32();
  return group.getElementType().isF32() && group.getRank() == 1 &&
         (group.getNumElements() == 2 || group.getNumElements() == 4);
}

static LogicalResult reject(Operation *op) {
  return op->emitOpError("is not in the word form, which ipu-words makes");
}

LogicalResult Selector::selectOp(Operation *op) {
  if (!llvm::all_of(op->getResultTypes(), isWordType) ||
      !llvm::all_of(op->getOperandTypes(), isWordType))
    return reject(op);
  return TypeSwitch<Operation *, LogicalResult>(op)
      .Case<scf::ForOp, scf::IfOp, scf::WhileOp>(
          [&](auto typed) { return select(typed); })
      .Default([&](Operation *) { return selectPlainOp(op); });
}

LogicalResult Selector::selectPlainOp(Operation *op) {

  auto binary = [&](StringRef mnemonic) {
    return [=, this](Operation *) { selectBinary(op, mnemonic); };
  };
  bool isKnown = true;
  TypeSwitch<Operation *>(op)
      // These wait for their uses.
      .Case<arith::ConstantOp, FieldOp>([](Operation *) {})
      .Case<arith::AddIOp>(binary("add"))
      .Case<arith::SubIOp>(binary("sub"))
      .Case<arith::MulIOp>(binary("mul"))
      .Case<arith::MinSIOp>(binary("min"))
      .Case<arith::MaxSIOp>(binary("max"))
      .Case<arith::OrIOp>(binary("or"))
      .Case<arith::ShLIOp>(binary("shl"))
      .Case<arith::ShRUIOp>(binary("shr"))
      .Case<arith::ShRSIOp>(binary("shrs"))
      .Case([&](arith::AndIOp op) {
        if (!selectMask(op))
          selectBinary(op, "and");
      })
      .Case([&](arith::XOrIOp op) {
        if (op.getType().isInteger(1) && getConstantWord(op.getRhs()) == 1U)
          return b.emit("cmpeq", {define(op), get(op.getLhs()), 0});
        selectBinary(op, "xor");
      })
      .Case([&](arith::CmpIOp op) {
        Test test = selectComparison(op);
        comparisons.try_emplace(op, test);
        registers[op] = test.word;
        if (test.isInverted)
          b.emit("cmpeq", {define(op), test.word, 0});
      })
      .Case([&](arith::SelectOp op) {
        Test test = getTest(op.getCondition());
        Value taken = op.getTrueValue(), other = op.getFalseValue();
        if (test.isInverted)
          std::swap(taken, other);
        Register source = get(taken), result = define(op);
        copy(result, other);
        b.emit("movnz", {result, test.word, source});
      })
      .Case([&](arith::ExtUIOp op) { alias(op.getResult(), op.getIn()); })
      .Case([&](arith::BitcastOp op) { selectMove(op); })
      .Case([&](vector::ExtractOp op) {
        Register group = get(op.getSource());
        registers[op] = group.getPart(op.getStaticPosition().front());
      })
      .Case([&](vector::FromElementsOp op) {
        Register group = define(op);
        for (auto [position, word] : llvm::enumerate(op.getElements()))
          copy(group.getPart(position), word);
      })
      .Case([&](ComputeOp op) {
        emit(op.getMnemonic(), define(op), op.getSources());
      })
      .Case([&](WorkerOp op) { b.emitWorkerNumber(define(op)); })
      .Case([&](AddressOp op) {
        b.emit("setzi", {define(op), Operand::getSymbol(op.getTable())});
      })
      .Case([&](ipu::LoadOp op) {
        selectAccess(op.getMnemonic(), define(op.getValue()), op.getOffset(),
                     op.getStep(), op.getNext());
      })
      .Case([&](ipu::StoreOp op) {
        Register data = get(op.getValue());
        selectAccess(data.words == 1 ? "st32" : "st64", data, op.getOffset(),
                     op.getStep(), op.getNext());
      })
      .Case([&](gpu::BarrierOp) {
        b.clone(*op);
        // Making these anew is cheaper than saving them.
        for (auto &scope : scopes)
          scope.clear();
      })
      .Default([&](Operation *) { isKnown = false; });
  return isKnown ? success() : reject(op);
}

LogicalResult Selector::selectBlock(Block &block) {
  for (Operation &op : block.without_terminator()) {
    b.setLoc(op.getLoc());
    if (failed(selectOp(&op)))
      return failure();
  }
  return success();
}

LogicalResult Selector::run() {
  Block &entry = kernel.front();
  if (!kernel->hasAttr(kScratchAttrName) || !kernel.getBody().hasOneBlock() ||
      kernel->hasAttr(kFieldsAttrName) ||
      llvm::any_of(entry.getArguments(),
                   [](Value parameter) { return !parameter.use_empty(); }))
    return reject(kernel);
  startBlock(createBlock());
  scopes.emplace_back();
  // This makes the arena the first field.
  getArena();
  if (failed(selectBlock(entry)))
    return failure();
  b.branch("exitz", {kZero}, {});

  entry.clear();
  entry.getOperations().splice(entry.end(), code.front().getOperations());
  code.front().erase();
  kernel.getBody().getBlocks().splice(kernel.getBody().end(), code.getBlocks());
  kernel->setAttr(kFieldsAttrName, b.getArrayAttr(fields.getArrayRef()));
  return success();
}

LogicalResult ipu::selectInstructions(gpu::GPUFuncOp kernel) {
  return Selector(kernel).run();
}
