//===- IPUDialect.cpp - The IPU machine dialect ---------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Dialect/IPU/IR/IPU.h"
#include "Dialect/Tile/IR/Bytecode.h"

#include "mlir/IR/Matchers.h"

using namespace mlir;
using namespace mlir::tile::ipu;

static constexpr StringLiteral kFieldKinds[] = {"arena", "buffer", "low",
                                                "high", "program"};

StringRef tile::ipu::stringifyFieldKind(VertexField::Kind kind) {
  return kFieldKinds[static_cast<size_t>(kind)];
}

std::optional<VertexField::Kind> tile::ipu::symbolizeFieldKind(StringRef name) {
  const auto *found = llvm::find(kFieldKinds, name);
  if (found == std::end(kFieldKinds))
    return std::nullopt;
  return static_cast<VertexField::Kind>(found - kFieldKinds);
}

int64_t tile::ipu::getByteCount(Operation *op, StringRef name) {
  auto bytes = op->getAttrOfType<IntegerAttr>(name);
  return bytes ? bytes.getValue().getLimitedValue(UINT32_MAX) : 0;
}

void tile::ipu::setByteCount(Operation *op, StringRef name, int64_t bytes) {
  op->setAttr(name, Builder(op).getI64IntegerAttr(bytes));
}

std::optional<uint32_t> tile::ipu::getConstantWord(Value word) {
  if (isa<VectorType>(word.getType()))
    return std::nullopt;
  if (APInt integer; matchPattern(word, m_ConstantInt(&integer)))
    return integer.getZExtValue();
  if (APFloat real(0.0f); matchPattern(word, m_ConstantFloat(&real)))
    return real.bitcastToAPInt().getZExtValue();
  return std::nullopt;
}

Register tile::ipu::getRegisterFor(Type type, uint32_t number) {
  auto group = dyn_cast<VectorType>(type);
  return {type.isInteger() ? RegisterFile::M : RegisterFile::A, number, 0,
          static_cast<uint8_t>(group ? group.getNumElements() : 1)};
}

Instruction *tile::ipu::getInstruction(Operation *op) {
  if (auto plain = dyn_cast<IssueOp>(op))
    return &plain.getProperties().issue.instruction;
  if (auto branch = dyn_cast<BranchOp>(op))
    return &branch.getProperties().issue.instruction;
  return nullptr;
}

//===----------------------------------------------------------------------===//
// MachineBuilder
//===----------------------------------------------------------------------===//

void MachineBuilder::emit(const Instruction &instruction) {
  IssueOp::create(*this, Issue{instruction});
}

void MachineBuilder::emitConstant(Register word, uint32_t bits) {
  constexpr uint32_t kLowBits = 0xFFFFF;
  auto negated = -static_cast<int64_t>(static_cast<int32_t>(bits));
  Register zero = Register::getZero(word.file);
  if (bits <= kLowBits)
    return emit("setzi", {word, bits});
  if (word.file == RegisterFile::M && llvm::isUInt<15>(negated))
    return emit("add", {word, zero, -negated});
  if (bits & kLowBits)
    emit("setzi", {word, bits & kLowBits});
  emit("or", {word, bits & kLowBits ? word : zero, bits & ~kLowBits});
}

void MachineBuilder::emitWorkerNumber(Register word) {
  constexpr int64_t kWorkerStatusRegister = 1, kWorkerNumberMask = 7;
  emit("get", {word, kWorkerStatusRegister});
  emit("and", {word, word, kWorkerNumberMask});
}

void MachineBuilder::emitFrameAccess(bool isStore, Register reg,
                                     int64_t offset) {
  unsigned words = std::min<unsigned>(reg.words, 2);
  std::string mnemonic = isStore ? "st" : "ld";
  mnemonic += words == 1 ? "32" : "64";
  for (unsigned first = 0; first < reg.words; first += words)
    emit(mnemonic, {reg.getPart(first, words), kFrameBase, kZero,
                    (offset / kWordBytes + first) / words});
}

BranchOp MachineBuilder::branch(StringRef mnemonic, ArrayRef<Operand> operands,
                                BlockRange successors) {
  return BranchOp::create(*this, Issue{Instruction(mnemonic, operands)},
                          successors);
}

//===----------------------------------------------------------------------===//
// The word form
//===----------------------------------------------------------------------===//

static LogicalResult verifyForm(Operation *op, StringRef mnemonic,
                                ArrayRef<Operand> operands,
                                function_ref<bool(const Instruction &)> suits) {
  if (Instruction::findForm(mnemonic, operands) &&
      suits(Instruction(mnemonic, operands)))
    return success();
  return op->emitOpError() << "has no instruction '" << mnemonic << "' from ("
                           << op->getOperandTypes() << ") to ("
                           << op->getResultTypes() << ")";
}

/// Rejects the sizes that no group of registers has.
static LogicalResult verifyGroups(Operation *op) {
  for (Value value : llvm::concat<Value>(op->getOperands(), op->getResults()))
    if (auto group = dyn_cast<VectorType>(value.getType());
        group && group.getNumElements() != 2 && group.getNumElements() != 4)
      return op->emitOpError("needs a pair or a quad, got ") << group;
  return success();
}

static LogicalResult verifyStep(Operation *op, Value step, Value next) {
  if (!step != !next)
    return op->emitOpError("must give the next offset exactly if it steps");
  return verifyGroups(op);
}

LogicalResult ComputeOp::verify() {
  if (failed(verifyGroups(*this)))
    return failure();
  SmallVector<Operand> operands = {getRegisterFor(getType(), 1)};
  for (Value source : getSources())
    operands.push_back(getRegisterFor(source.getType(), 1));
  if (!getSources().empty() && !Instruction::findForm(getMnemonic(), operands))
    if (std::optional<uint32_t> bits = getConstantWord(getSources().back()))
      operands.back() = *bits;
  return verifyForm(*this, getMnemonic(), operands,
                    [](const Instruction &form) {
                      return !form.getForm().operands.front().isRead &&
                             !form.isLoad() && !form.getForm().isControl();
                    });
}

LogicalResult FieldOp::verify() {
  if (!symbolizeFieldKind(getKind()))
    return emitOpError("has the unknown kind ") << getKindAttr();
  return success();
}

LogicalResult LoadOp::verify() {
  if (failed(verifyStep(*this, getStep(), getNext())))
    return failure();
  return verifyForm(*this, getMnemonic(),
                    {getRegisterFor(getValue().getType(), 1), kZero, kZero, 0},
                    [](const Instruction &load) {
                      return load.isLoad() && load.getWrites().size() == 1;
                    });
}

LogicalResult StoreOp::verify() {
  if (failed(verifyStep(*this, getStep(), getNext())))
    return failure();
  if (getRegisterFor(getValue().getType(), 1).words > 2)
    return emitOpError("cannot store a quad");
  return success();
}

//===----------------------------------------------------------------------===//
// The machine form
//===----------------------------------------------------------------------===//

Attribute tile::ipu::convertToAttribute(MLIRContext *context,
                                        const Issue &issue) {
  return StringAttr::get(context, issue.str());
}

static LogicalResult readIssue(Issue &issue, StringRef text,
                               function_ref<InFlightDiagnostic()> emitError) {
  llvm::Expected<Issue> parsed = Issue::parse(text);
  if (parsed) {
    issue = std::move(*parsed);
    return success();
  }
  std::string problem = toString(parsed.takeError());
  return emitError ? emitError() << problem : failure();
}

LogicalResult
tile::ipu::convertFromAttribute(Issue &issue, Attribute attribute,
                                function_ref<InFlightDiagnostic()> emitError) {
  auto text = dyn_cast<StringAttr>(attribute);
  return readIssue(issue, text ? text.getValue() : "", emitError);
}

static void printIssue(AsmPrinter &printer, Operation *, const Issue &issue) {
  printer.printString(issue.str());
}

static ParseResult parseIssue(AsmParser &parser, Issue &issue) {
  SMLoc loc = parser.getCurrentLocation();
  std::string text;
  if (parser.parseString(&text))
    return failure();
  return readIssue(issue, text, [&] { return parser.emitError(loc); });
}

LogicalResult IssueOp::verify() {
  if (getIssue().instruction.isBranch())
    return emitOpError("cannot hold an instruction that ends a block");
  return success();
}

LogicalResult BranchOp::verify() {
  const Instruction &instruction = getIssue().instruction;
  if (!instruction.isBranch() || instruction.getOpcode() == Opcode::Call)
    return emitOpError("must hold a branch, an exit or an 'rpt'");
  size_t least = 2, most = 2;
  switch (instruction.getOpcode()) {
  case Opcode::Jump:
    least = 1;
    most = instruction.getOperands().front().isRegister() ? SIZE_MAX : 1;
    break;
  case Opcode::ExitIfZero:
  case Opcode::ExitIfNonZero:
    least = 0;
    most = 1;
    break;
  default:
    break;
  }
  if (getTargets().size() < least || getTargets().size() > most)
    return emitOpError() << "cannot have " << getTargets().size()
                         << " successors with '" << instruction.getMnemonic()
                         << "'";
  if (instruction.getOpcode() == Opcode::Repeat) {
    Block *body = getTargets().front();
    if (body != (*this)->getBlock()->getNextNode() || body->empty() ||
        !isa<RepeatEndOp>(body->back()))
      return emitOpError("must be followed by the body that it repeats");
  }
  return success();
}

LogicalResult RepeatEndOp::verify() {
  Block *block = (*this)->getBlock(), *before = block->getPrevNode();
  Instruction *start =
      before && !before->empty() ? getInstruction(&before->back()) : nullptr;
  if (getBody() != block || !start || start->getOpcode() != Opcode::Repeat)
    return emitOpError("must end a block that follows its 'rpt'");
  return success();
}

#include "Dialect/IPU/IPUDialect.cpp.inc"

#define GET_OP_CLASSES
#include "Dialect/IPU/IPUOps.cpp.inc"

void IPUDialect::initialize() {
  addOperations<
#define GET_OP_LIST
#include "Dialect/IPU/IPUOps.cpp.inc"
      >();
  addInterfaces<VersionedBytecode>();
}
