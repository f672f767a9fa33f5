//===- PTXParser.h - Splits inline PTX into statements --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef TILE_LIB_EMULATOR_SIMT_NVVM_PTXPARSER_H
#define TILE_LIB_EMULATOR_SIMT_NVVM_PTXPARSER_H

#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringRef.h"

namespace mlir::tile::simt::nvvm {

struct PTXOperand {
  /// One register or number; or the members of `{a, b}`, `a|b` or `[a + 4]`.
  llvm::SmallVector<llvm::StringRef, 1> terms;
  bool isAddress = false;
  /// The `x` and `y` of `[map, {x, y}]`.
  llvm::SmallVector<llvm::StringRef, 0> coordinates;
};

/// `@!guard name.modifiers operand, ...`. A declaration has the name `.reg`,
/// and a label one that ends in a colon.
struct PTXStatement {
  llvm::StringRef text;
  /// Empty, or a predicate, with `!` before it if it is negated.
  llvm::StringRef guard;
  llvm::StringRef name, modifiers;
  llvm::SmallVector<PTXOperand> operands;
};

/// Drops comments and the braces of scopes. Never fails: what is malformed
/// ends up in a name or a term that nothing knows.
llvm::SmallVector<PTXStatement, 4> parsePTX(llvm::StringRef text);

} // namespace mlir::tile::simt::nvvm

#endif // TILE_LIB_EMULATOR_SIMT_NVVM_PTXPARSER_H
