//===- CHeader.h - A library, as C sees it --------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef TILE_LIB_TARGET_HOST_CHEADER_H
#define TILE_LIB_TARGET_HOST_CHEADER_H

#include "Conversion/HostToLLVM/EntryABI.h"
#include "Target/Compiler.h"

namespace mlir::tile {

/// The names of a library's own functions.
struct LibraryNames {
  /// `stem` is "libNAME", or any other text.
  LibraryNames(StringRef stem, const CompiledProgram &program);

  std::vector<std::string> getFunctions() const;

  /// Returns nothing if an entry may be called `name` in this library.
  StringRef whyNotAFunctionName(StringRef name) const;

  std::string prefix, init, status, message;
  /// Empty unless the program has params.
  std::string setParam, setFloatParam;
};

/// The default of each `tile.param`, by name.
ArrayRef<NamedAttribute> getParams(const CompiledProgram &program);

/// The C type of a parameter of an entry.
struct CType {
  enum class Kind { Pointer, Integer, Float };

  static CType get(FunctionType entryType, EntryParameter parameter);

  Kind kind;
  unsigned bits;
  StringRef spelling;
};

void printCHeader(const CompiledProgram &program, const LibraryNames &names,
                  raw_ostream &os);

} // namespace mlir::tile

#endif // TILE_LIB_TARGET_HOST_CHEADER_H
