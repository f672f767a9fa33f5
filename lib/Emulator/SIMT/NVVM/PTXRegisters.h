//===- PTXRegisters.h - The registers of inline PTX -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef TILE_LIB_EMULATOR_SIMT_NVVM_PTXREGISTERS_H
#define TILE_LIB_EMULATOR_SIMT_NVVM_PTXREGISTERS_H

#include "Emulator/SIMT/Translation/Emitter.h"

namespace mlir::tile::simt::nvvm {

/// The register that holds the carry flag; no real one can have this name.
constexpr llvm::StringRef kCarry = "CC.CF";

/// The argument of an `asm` call that each operand, such as `$3`, starts with.
llvm::StringMap<unsigned> getInputs(const llvm::CallInst &call);

/// The current host value of each register of one `asm` call: its operands
/// `$0`, `$1`, ... and what it declares. Each is held in 64 bits.
class PTXRegisters {
public:
  PTXRegisters(Emitter &emitter, const Operation &call);

  void declare(llvm::StringRef name);

  /// Reads a register, a special register, a number or a negated predicate.
  Value *read(llvm::StringRef term, unsigned bits);

  /// Reads the terms of an address.
  Value *readSum(llvm::ArrayRef<llvm::StringRef> terms);

  /// Does nothing where `guard`, if there is one, is false.
  void write(llvm::StringRef name, Value *value, bool isSigned, Value *guard);

  /// The kernel's value for an input operand, or null for any other term.
  const Value *getSource(llvm::StringRef term) const {
    return sources.lookup(term);
  }

  /// The value of the call.
  Scalars getResults();

  /// Whether every term so far has been understood.
  bool isValid() const { return valid; }

private:
  Value *readWide(llvm::StringRef term);

  Emitter &emitter;
  Type *resultType;
  llvm::StringMap<Value *> values;
  llvm::StringMap<const Value *> sources;
  bool valid = true;
};

} // namespace mlir::tile::simt::nvvm

#endif // TILE_LIB_EMULATOR_SIMT_NVVM_PTXREGISTERS_H
