//===- SourceChecks.h - Faults of input files -----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef TILE_LIB_SUPPORT_SOURCECHECKS_H
#define TILE_LIB_SUPPORT_SOURCECHECKS_H

#include "mlir/Support/LLVM.h"
#include "llvm/Support/Error.h"

// What a parser would crash on, or would report without naming the cause.

namespace mlir::tile {

/// A recursive parser, and most passes, recurse once per level of brackets.
constexpr int kMaxBracketNesting = 256;

/// The contents of a text file, without a byte-order mark.
llvm::Expected<StringRef> getUTF8Text(StringRef contents);

/// Returns the first bracket that opens more than `kMaxBracketNesting` levels,
/// or null.
const char *findExcessNesting(StringRef text);

/// Returns the first character that starts no token of MLIR and that an editor
/// may hide or disguise, such as a no-break space or a curly quote, or null.
const char *findStrayCharacter(StringRef text);

/// Returns the first `array<index`, on which MLIR's parser crashes, or null.
const char *findArrayOfIndex(StringRef text);

/// Names the first character of `text`: "U+00A0", or "byte 0xA0" if it is not
/// UTF-8.
std::string nameFirstCharacter(StringRef text);

/// Whether MLIR bytecode ends within its header or within a section.
bool isCutShort(StringRef bytecode);

} // namespace mlir::tile

#endif // TILE_LIB_SUPPORT_SOURCECHECKS_H
