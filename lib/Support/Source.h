//===- Source.h - Loads a program for a tool ------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef TILE_LIB_SUPPORT_SOURCE_H
#define TILE_LIB_SUPPORT_SOURCE_H

#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/IR/BuiltinOps.h"
#include "mlir/IR/Diagnostics.h"
#include "llvm/Support/SourceMgr.h"

namespace mlir::tile {

/// Reads a program. While it lives, it also prints the context's diagnostics:
/// with their source line if they have one, and never with a dump of the op.
class SourceLoader {
public:
  explicit SourceLoader(MLIRContext &context,
                        raw_ostream &diagnostics = llvm::errs());

  /// Parses and verifies text or bytecode; "-" is standard input. Returns null
  /// after an error. A loader reads one file.
  OwningOpRef<ModuleOp> load(StringRef path);

  /// Stops short of parsing. The contents live as long as the loader.
  FailureOr<llvm::MemoryBufferRef> read(StringRef path);

private:
  MLIRContext &context;
  llvm::SourceMgr sources;
  SourceMgrDiagnosticHandler locatedHandler;
  ScopedDiagnosticHandler unlocatedHandler;
  /// Each version of a launch may meet the same error.
  std::optional<std::pair<Location, std::string>> lastError;
  ScopedDiagnosticHandler repeatHandler;
};

/// Parses and verifies text or bytecode, which becomes the first buffer of
/// `sources`. Returns null after an error.
OwningOpRef<ModuleOp> parseSource(std::unique_ptr<llvm::MemoryBuffer> file,
                                  llvm::SourceMgr &sources,
                                  MLIRContext &context);

/// What an entry was called in another input language, if it had to be renamed.
/// `lookupEntry` takes either name.
constexpr StringLiteral kSourceNameAttrName = "tile.source_name";

/// The public functions that have a body.
SmallVector<func::FuncOp> getEntries(ModuleOp module);

/// Returns null after an error that lists the entries.
func::FuncOp lookupEntry(ModuleOp module, StringRef name);

/// The entry to use when none is named: the only one, or the one named after
/// the file at `path`. Returns null after an error that lists the entries.
func::FuncOp getDefaultEntry(ModuleOp module, StringRef path);

} // namespace mlir::tile

#endif // TILE_LIB_SUPPORT_SOURCE_H
