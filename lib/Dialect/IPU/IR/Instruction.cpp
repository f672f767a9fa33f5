//===- Instruction.cpp - Machine instructions and their operands ----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Dialect/IPU/IR/Instruction.h"

#include "llvm/ADT/StringExtras.h"

using namespace mlir;
using namespace mlir::tile::ipu;

static constexpr unsigned kFileWords = 16;
static constexpr uint32_t kMaxVirtualNumber = 1 << 24;

Operand Operand::getSymbol(StringRef name) {
  Operand operand(0);
  operand.kind = Kind::Symbol;
  operand.symbol = name;
  return operand;
}

Operand Operand::getSuccessor() {
  Operand operand(0);
  operand.kind = Kind::Successor;
  return operand;
}

static bool fits(const Operand &operand, const OperandForm &form) {
  constexpr int64_t kLastAddress = (1 << 20) - 1;
  if (!operand.isRegister())
    return form.accepts(operand.kind == Operand::Kind::Immediate
                            ? operand.immediate
                            : kLastAddress);
  Register reg = operand.reg;
  return reg.file == form.file && reg.first % reg.words == 0 &&
         (reg.words == form.words || (reg.words == 1 && form.mayBroadcast));
}

const InstructionForm *Instruction::findForm(StringRef mnemonic,
                                             ArrayRef<Operand> operands) {
  for (const InstructionForm &form : getInstructionForms(mnemonic))
    if (llvm::equal(operands, form.operands, fits))
      return &form;
  return nullptr;
}

Instruction::Instruction(StringRef mnemonic, ArrayRef<Operand> operands)
    : mnemonic(mnemonic), operands(operands),
      form(findForm(mnemonic, operands)) {
  assert(form && "the machine has no such instruction");
}

Instruction Instruction::getCopy(Register to, Register from) {
  return {to.words == 1 ? "or" : "or64",
          {to, from, Register::getZero(to.file, to.words)}};
}

bool Instruction::isLoad() const {
  return llvm::is_contained(
      {Opcode::Load, Opcode::LoadSigned, Opcode::LoadBroadcast}, getOpcode());
}

bool Instruction::isBranch() const {
  return form->isControl() && getOpcode() != Opcode::Get &&
         getOpcode() != Opcode::Put;
}

bool Instruction::isCopy() const {
  return getOpcode() == Opcode::Or && operands[2].isRegister() &&
         operands[2].reg.isZero();
}

void Instruction::forEachRegister(
    function_ref<void(Register &, const OperandForm &)> visit) {
  for (auto [operand, use] : llvm::zip_equal(operands, form->operands))
    if (operand.isRegister())
      visit(operand.reg, use);
}

SmallVector<Register, 4> Instruction::getReads() const {
  SmallVector<Register, 4> reads;
  for (auto [operand, use] : llvm::zip_equal(operands, form->operands))
    if (operand.isRegister() && use.isRead)
      reads.push_back(operand.reg);
  return reads;
}

SmallVector<Register, 2> Instruction::getWrites() const {
  SmallVector<Register, 2> writes;
  for (auto [operand, use] : llvm::zip_equal(operands, form->operands))
    if (operand.isRegister() && use.isWritten)
      writes.push_back(operand.reg);
  return writes;
}

//===----------------------------------------------------------------------===//
// Text
//===----------------------------------------------------------------------===//

static void printRegister(raw_ostream &os, Register reg) {
  os << (reg.isVirtual() ? '%' : '$')
     << (reg.file == RegisterFile::M ? 'm' : 'a');
  std::string words = std::to_string(reg.first);
  if (reg.words > 1)
    words += ':' + std::to_string(reg.first + reg.words - 1);
  if (!reg.isVirtual())
    os << words;
  else
    os << reg.number << (words == "0" ? "" : '[' + words + ']');
}

void Instruction::print(raw_ostream &os, StringRef successor) const {
  os << mnemonic;
  StringRef separator = " ";
  for (auto [operand, use] : llvm::zip_equal(operands, form->operands)) {
    os << std::exchange(separator, ", ");
    switch (operand.kind) {
    case Operand::Kind::Register:
      printRegister(os, operand.reg);
      if (operand.reg.words < use.words)
        os << (form->bytes == kWordBytes ? ":B" : ":BL");
      os << (use.isStepped ? "+=" : "");
      break;
    case Operand::Kind::Immediate:
      os << operand.immediate;
      break;
    case Operand::Kind::Symbol:
      os << operand.symbol;
      break;
    case Operand::Kind::Successor:
      os << successor;
      break;
    }
  }
}

static std::optional<Register> parseRegister(StringRef text) {
  Register reg;
  bool isVirtual = text.consume_front("%");
  if (!isVirtual && !text.consume_front("$"))
    return std::nullopt;
  if (text.consume_front("m"))
    reg.file = RegisterFile::M;
  else if (text.consume_front("a"))
    reg.file = RegisterFile::A;
  else
    return std::nullopt;

  if (isVirtual) {
    if (text.consumeInteger(10, reg.number) || reg.number == 0 ||
        reg.number > kMaxVirtualNumber)
      return std::nullopt;
    if (text.empty())
      return reg;
    if (reg.file == RegisterFile::M || !text.consume_front("[") ||
        !text.consume_back("]"))
      return std::nullopt;
  }
  auto [first, last] = text.split(':');
  unsigned end = 0;
  if (first.getAsInteger(10, reg.first) ||
      (last.empty() ? first : last).getAsInteger(10, end) || end < reg.first ||
      end >= (isVirtual ? kMaxGroupWords : kFileWords))
    return std::nullopt;
  reg.words = end - reg.first + 1;
  return reg;
}

static std::optional<Operand> parseOperand(StringRef text) {
  // The form implies each of these.
  for (StringRef suffix : {"+=", ":B", ":BL"})
    text.consume_back(suffix);
  if (std::optional<Register> reg = parseRegister(text))
    return *reg;
  if (int64_t immediate = 0; !text.getAsInteger(10, immediate))
    return immediate;
  if (text == "^")
    return Operand::getSuccessor();
  if (!text.empty() &&
      llvm::all_of(text, [](char c) { return llvm::isAlnum(c) || c == '_'; }))
    return Operand::getSymbol(text);
  return std::nullopt;
}

llvm::Expected<Instruction> Instruction::parse(StringRef text) {
  auto [mnemonic, list] = text.trim().split(' ');
  if (getInstructionForms(mnemonic).empty())
    return llvm::createStringError("unknown instruction '" + mnemonic + "'");
  SmallVector<Operand> operands;
  for (StringRef item : llvm::split(list, ',')) {
    std::optional<Operand> operand = parseOperand(item.trim());
    if (!operand)
      return llvm::createStringError("invalid operand '" + item.trim() + "'");
    operands.push_back(*operand);
  }
  if (!findForm(mnemonic, operands))
    return llvm::createStringError("no form of '" + mnemonic + "' takes '" +
                                   list + "'");
  return Instruction(mnemonic, operands);
}

llvm::Expected<Issue> Issue::parse(StringRef text) {
  auto [first, second] = text.split(';');
  llvm::Expected<Instruction> instruction = Instruction::parse(first);
  if (!instruction)
    return instruction.takeError();
  if (second.empty())
    return Issue{*instruction};
  llvm::Expected<Instruction> aux = Instruction::parse(second);
  if (!aux)
    return aux.takeError();
  if (instruction->isAux() || !aux->isAux())
    return llvm::createStringError(
        "a bundle must be a main and then an aux instruction");
  return Issue{*instruction, *aux};
}

std::string Issue::str() const {
  std::string text;
  llvm::raw_string_ostream os(text);
  instruction.print(os);
  if (aux)
    aux->print(os << "; ");
  return text;
}
