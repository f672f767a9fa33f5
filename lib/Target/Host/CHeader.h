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

/// Whether the application hands its device over to a library for `target`, by
/// `attach` and `detach`. Otherwise the library finds it, in `init`.
bool attachesToDevice(const TargetInfo &target);

/// The names of a library's own functions.
struct LibraryNames {
  /// `stem` is "libNAME", or any other text.
  LibraryNames(StringRef stem, const CompiledProgram &program);

  std::vector<std::string> getFunctions() const;

  /// Returns nothing if an entry may be called `name` in this library.
  StringRef whyNotAFunctionName(StringRef name) const;

  std::string prefix, status, message;
  /// Empty in a library that has no such function.
  std::string init, attach, detach, setParam, setFloatParam;
};

/// One form of a library's kernels.
struct LibraryImage {
  const CompiledProgram *program;
  StringRef code;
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
                  ArrayRef<LibraryImage> images, raw_ostream &os);

} // namespace mlir::tile

#endif // TILE_LIB_TARGET_HOST_CHEADER_H
