//===- Decode.cpp - From a statement to an instruction --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Emulator/IPU/Syntax.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/StringSaver.h"

using namespace llvm;
using namespace mlir::tile::ipu;
using namespace mlir::tile::ipu::sim;

static bool isRegister(StringRef text) { return text.starts_with("$"); }

SmallVector<Statement, 2> sim::expandAlias(Statement statement,
                                           const StringMap<int64_t> &symbols,
                                           StringSaver &saver) {
  auto &operands = statement.operands;
  auto is = [&](StringRef mnemonic, size_t count) {
    return statement.head == mnemonic && operands.size() == count;
  };
  auto build = [&](StringRef mnemonic, ArrayRef<StringRef> newOperands) {
    return Statement{mnemonic, to_vector<4>(newOperands), statement.line};
  };
  std::optional<Operand> first =
      operands.empty() ? std::nullopt : parseRegisters(operands[0]);
  bool isA = first && first->value >= kFirstA, isPair = isA && first->words > 1;
  StringRef zero = isPair ? "$azeros" : isA ? "$azero" : "$mzero";

  if (is("mov", 2) && !isA && operands[1].starts_with("$a"))
    return {build("atom", operands)};
  if (is("mov", 2) || is("zero", 1))
    return {build(isPair ? "or64" : "or",
                  {operands[0], is("mov", 2) ? operands[1] : zero, zero})};
  if (is("movz", 3))
    return {build("movnz", operands)};
  if (is("get", 2) && isA)
    return {build("uget", operands)};
  if (is("put", 2) && operands[1].starts_with("$a"))
    return {build("uput", operands)};
  if (is("sub", 3) && !isRegister(operands[2]))
    return {build("add", {operands[0], operands[1],
                          saver.save("-(" + operands[2] + ")")})};
  if (is("ldconst", 2)) {
    // What is not known yet is an address, and those fit.
    std::optional<int64_t> value =
        expectedToOptional(evaluate(operands[1], symbols));
    if (!value || isUInt<20>(*value) ||
        !(isUInt<32>(*value) || isInt<32>(*value)))
      return {build("setzi", operands)};
    return {build("setzi", {operands[0], saver.save(utostr(*value & 0xFFFFF))}),
            build("or", {operands[0], operands[0],
                         saver.save(utostr(*value & 0xFFF00000))})};
  }
  ArrayRef<InstructionForm> forms = getInstructionForms(statement.head);
  if (operands.size() == 3 && !forms.empty() && forms[0].operands.size() == 4 &&
      !forms[0].operands[2].isStepped)
    operands.insert(operands.begin() + 2, "$mzero");
  return {statement};
}

namespace {
struct ParsedOperand : Operand {
  bool isStepped = false;
  int64_t immediate = 0;
};
} // namespace

static Expected<ParsedOperand> parseOperand(StringRef text,
                                            const StringMap<int64_t> &symbols) {
  if (!isRegister(text)) {
    Expected<int64_t> value = evaluate(text, symbols);
    if (!value)
      return value.takeError();
    return ParsedOperand{{.value = static_cast<uint32_t>(*value)},
                         /*isStepped=*/false,
                         *value};
  }
  bool isStepped = text.consume_back("+=");
  std::optional<Operand> registers = parseRegisters(text);
  if (!registers)
    return createStringError("'" + text +
                             "' is no register or aligned group of registers");
  return ParsedOperand{*registers, isStepped};
}

/// Ignores the value of an immediate.
static bool fits(const ParsedOperand &operand, const OperandForm &place,
                 const InstructionForm &form) {
  if (operand.kind == Operand::Kind::Immediate)
    return place.takesImmediates();
  RegisterFile file =
      operand.value < kFirstA ? RegisterFile::M : RegisterFile::A;
  if (file != place.file || operand.isStepped != place.isStepped)
    return false;
  if (operand.kind == Operand::Kind::Registers)
    return operand.words == place.words;
  return place.mayBroadcast && operand.words == 1 &&
         (operand.kind == Operand::Kind::Broadcast) == (form.bytes == 4);
}

static Expected<DecodedInstruction> bind(const InstructionForm &form,
                                         ArrayRef<ParsedOperand> operands) {
  DecodedInstruction instruction{&form};
  for (auto [index, operand, place] : enumerate(operands, form.operands)) {
    instruction.operands[index] = operand;
    if (operand.kind == Operand::Kind::Immediate) {
      if (!place.accepts(operand.immediate))
        return createStringError(
            formatv("the immediate {0} is not between {1} and {2}{3}",
                    operand.immediate, place.min, place.max,
                    place.takesHighBits ? ", nor a multiple of 2^20" : ""));
      continue;
    }
    uint32_t mask = ((1u << operand.words) - 1) << operand.value;
    if (place.isRead)
      instruction.reads |= mask;
    if (!place.isWritten)
      continue;
    if (operand.value == kWorkerBase || operand.value == kVertexBase)
      return createStringError(getRegisterName(operand.value) +
                               " is read-only");
    if (instruction.writes & mask & ~kZeroRegisters)
      return createStringError("an instruction writes " +
                               getRegisterName(operand.value) + " twice");
    instruction.writes |= mask;
  }
  return instruction;
}

Expected<DecodedInstruction> sim::decode(const Statement &statement,
                                         const StringMap<int64_t> &symbols) {
  ArrayRef<InstructionForm> forms = getInstructionForms(statement.head);
  if (forms.empty())
    return createStringError("unknown instruction '" + statement.head + "'");
  SmallVector<ParsedOperand, 4> operands;
  for (StringRef text : statement.operands)
    if (Error error =
            parseOperand(text, symbols).moveInto(operands.emplace_back()))
      return error;
  for (const InstructionForm &form : forms)
    if (llvm::equal(
            operands, form.operands,
            [&](const ParsedOperand &operand, const OperandForm &place) {
              return fits(operand, place, form);
            }))
      return bind(form, operands);
  return createStringError("no form of '" + statement.head + "' takes '" +
                           join(statement.operands, ", ") + "'");
}
