//===- Syntax.h - The pieces of assembly text -----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef TILE_LIB_EMULATOR_IPU_SYNTAX_H
#define TILE_LIB_EMULATOR_IPU_SYNTAX_H

#include "Emulator/IPU/Image.h"

#include "llvm/Support/StringSaver.h"

#include <optional>

namespace mlir::tile::ipu::sim {

/// A label, a brace, a directive or an instruction. It points into the text.
struct Statement {
  /// A label keeps its colon.
  llvm::StringRef head;
  llvm::SmallVector<llvm::StringRef, 4> operands;
  unsigned line = 0;
};

/// Drops comments, and splits at line ends, semicolons, braces and labels.
std::vector<Statement> splitStatements(llvm::StringRef text);

/// Computes with integers, symbols, `+ - * /` and parentheses.
llvm::Expected<int64_t> evaluate(llvm::StringRef expression,
                                 const llvm::StringMap<int64_t> &symbols);

/// The bytes that a quoted string stands for.
llvm::Expected<std::string> parseString(llvm::StringRef text);

/// Parses a register, an aligned group or a broadcast, such as `$a2:3`.
std::optional<Operand> parseRegisters(llvm::StringRef text);

std::string getRegisterName(unsigned number);

/// Rewrites an alias, or a shortened access, as the instructions that it stands
/// for. `saver` keeps new operands.
llvm::SmallVector<Statement, 2>
expandAlias(Statement statement, const llvm::StringMap<int64_t> &symbols,
            llvm::StringSaver &saver);

/// Finds the form that takes the operands of `statement`.
llvm::Expected<DecodedInstruction>
decode(const Statement &statement, const llvm::StringMap<int64_t> &symbols);

} // namespace mlir::tile::ipu::sim

#endif // TILE_LIB_EMULATOR_IPU_SYNTAX_H
