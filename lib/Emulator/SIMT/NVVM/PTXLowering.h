//===- PTXLowering.h - One statement of inline PTX, being lowered ---------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef TILE_LIB_EMULATOR_SIMT_NVVM_PTXLOWERING_H
#define TILE_LIB_EMULATOR_SIMT_NVVM_PTXLOWERING_H

#include "Emulator/SIMT/NVVM/PTXParser.h"
#include "Emulator/SIMT/NVVM/PTXRegisters.h"

namespace mlir::tile::simt::nvvm {

/// A subclass lowers a family of statements. Each of its `lower` methods takes
/// the modifiers that it knows, and returns whether it understood the rest.
class PTXLowering {
public:
  PTXLowering(Emitter &emitter, PTXRegisters &registers,
              const PTXStatement &statement, Value *guard)
      : emitter(emitter), registers(registers), name(statement.name),
        modifiers(statement.modifiers), operands(statement.operands),
        guard(guard) {}

  /// Whether every modifier and every term has been understood.
  bool isComplete() const { return modifiers.empty() && registers.isValid(); }

protected:
  Value *read(unsigned operand, unsigned bits = 32) {
    return registers.read(operands[operand].terms[0], bits);
  }

  Emitter &emitter;
  PTXRegisters &registers;
  llvm::StringRef name;
  Modifiers modifiers;
  llvm::ArrayRef<PTXOperand> operands;
  Value *guard;
};

} // namespace mlir::tile::simt::nvvm

#endif // TILE_LIB_EMULATOR_SIMT_NVVM_PTXLOWERING_H
