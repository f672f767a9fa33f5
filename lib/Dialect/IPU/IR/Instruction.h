//===- Instruction.h - Machine instructions and their operands ------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef TILE_LIB_DIALECT_IPU_IR_INSTRUCTION_H
#define TILE_LIB_DIALECT_IPU_IR_INSTRUCTION_H

#include "Target/IPU/ISA/Instructions.h"

#include "mlir/Support/LLVM.h"
#include "llvm/Support/Error.h"

#include <optional>
#include <string>

namespace mlir::tile::ipu {

constexpr unsigned kWordBytes = 4;
constexpr int64_t kPairBytes = 8;
/// Those that code may write.
constexpr uint8_t kMainRegisters = 12, kAuxRegisters = 8;
/// The words of the widest group of registers.
constexpr unsigned kMaxGroupWords = 4;

/// Neighbouring words of a register file, as in `$a2:3`, or of a virtual
/// register, as in `%a7[2:3]`. A virtual register is as wide as its uses need,
/// and may be written many times.
struct Register {
  RegisterFile file = RegisterFile::None;
  /// Zero for the file itself.
  uint32_t number = 0;
  uint8_t first = 0;
  uint8_t words = 1;

  static constexpr Register getMain(uint8_t index) {
    return {RegisterFile::M, 0, index, 1};
  }
  static constexpr Register getZero(RegisterFile file, uint8_t words = 1) {
    return {file, 0, static_cast<uint8_t>(16 - words), words};
  }

  bool isVirtual() const { return number != 0; }
  bool isZero() const { return *this == getZero(file, words); }
  bool overlaps(Register other) const {
    return file == other.file && number == other.number &&
           first < other.first + other.words && other.first < first + words;
  }
  Register getPart(unsigned offset, unsigned count = 1) const {
    return {file, number, static_cast<uint8_t>(first + offset),
            static_cast<uint8_t>(count)};
  }

  bool operator==(const Register &) const = default;
};

constexpr Register kZero = Register::getZero(RegisterFile::M);
/// Points at the worker's own part of scratch, in codelets that need one.
constexpr Register kFrameBase = Register::getMain(11);
/// The word at this address is free for the worker's use.
constexpr Register kWorkerBase = Register::getMain(12);
constexpr Register kVertexBase = Register::getMain(13);

struct Operand {
  /// `Successor`, spelled `^`, is the address of the first successor of the
  /// instruction's block.
  enum class Kind : uint8_t { Register, Immediate, Symbol, Successor };

  /// A single register where a group is due stands for its lowest lane,
  /// broadcast.
  Operand(Register reg) : kind(Kind::Register), reg(reg) {}
  Operand(int64_t immediate) : kind(Kind::Immediate), immediate(immediate) {}
  static Operand getSymbol(StringRef name);
  static Operand getSuccessor();

  bool isRegister() const { return kind == Kind::Register; }
  bool operator==(const Operand &) const = default;

  Kind kind;
  Register reg;
  int64_t immediate = 0;
  std::string symbol;
};

/// An instruction that the machine has, but for its virtual registers.
class Instruction {
public:
  Instruction() : Instruction("nop", {}) {}
  /// The operands must fit a form of the mnemonic.
  Instruction(StringRef mnemonic, ArrayRef<Operand> operands);

  static const InstructionForm *findForm(StringRef mnemonic,
                                         ArrayRef<Operand> operands);
  static llvm::Expected<Instruction> parse(StringRef text);
  /// Both registers have one or two words.
  static Instruction getCopy(Register to, Register from);

  StringRef getMnemonic() const { return mnemonic; }
  const InstructionForm &getForm() const { return *form; }
  Opcode getOpcode() const { return form->opcode; }
  bool isAux() const { return form->slot == Slot::Aux; }
  bool isLoad() const;
  bool isStore() const { return getOpcode() == Opcode::Store; }
  /// Whether it ends a block.
  bool isBranch() const;
  /// Whether it copies its second operand to its first.
  bool isCopy() const;

  ArrayRef<Operand> getOperands() const { return operands; }
  Register getRegister(unsigned position) const {
    return operands[position].reg;
  }

  /// `visit` may rename the register.
  void
  forEachRegister(function_ref<void(Register &, const OperandForm &)> visit);
  SmallVector<Register, 4> getReads() const;
  SmallVector<Register, 2> getWrites() const;

  void print(raw_ostream &os, StringRef successor = "^") const;

  bool operator==(const Instruction &) const = default;

private:
  std::string mnemonic;
  SmallVector<Operand, 4> operands;
  const InstructionForm *form;
};

/// What a worker issues in one turn.
struct Issue {
  Instruction instruction;
  /// Makes it a bundle, whose halves both read before either writes.
  std::optional<Instruction> aux;

  /// The halves of a bundle are joined by a semicolon.
  static llvm::Expected<Issue> parse(StringRef text);
  std::string str() const;

  bool operator==(const Issue &) const = default;
};

} // namespace mlir::tile::ipu

#endif // TILE_LIB_DIALECT_IPU_IR_INSTRUCTION_H
