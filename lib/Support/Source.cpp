//===- Source.cpp - Loads a program for a tool ----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Support/Source.h"

#include "Support/SourceChecks.h"

#include "mlir/Bytecode/BytecodeReader.h"
#include "mlir/Parser/Parser.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/WithColor.h"

using namespace mlir;
using namespace mlir::tile;

/// Prints a diagnostic that has no location, without upstream's "<unknown>:0".
static LogicalResult printUnlocated(Diagnostic &diagnostic, raw_ostream &os) {
  if (!isa<UnknownLoc>(diagnostic.getLocation()) ||
      diagnostic.getSeverity() != DiagnosticSeverity::Error)
    return failure();
  llvm::WithColor::error(os) << diagnostic << '\n';
  for (Diagnostic &note : diagnostic.getNotes())
    llvm::WithColor::note(os) << note << '\n';
  return success();
}

SourceLoader::SourceLoader(MLIRContext &context, raw_ostream &diagnostics)
    : context(context), locatedHandler(sources, &context, diagnostics),
      unlocatedHandler(&context,
                       [&diagnostics](Diagnostic &diagnostic) {
                         return printUnlocated(diagnostic, diagnostics);
                       }),
      repeatHandler(&context, [this](Diagnostic &diagnostic) {
        if (diagnostic.getSeverity() != DiagnosticSeverity::Error)
          return failure();
        std::pair error(diagnostic.getLocation(), diagnostic.str());
        return success(std::exchange(lastError, error) == error);
      }) {
  context.printOpOnDiagnostic(false);
}

static LogicalResult refuse(MLIRContext &context, StringRef name,
                            const Twine &cause) {
  return emitError(UnknownLoc::get(&context))
         << "cannot read '" << name << "': " << cause;
}

/// Adds `file` to `sources`, in the form that MLIR's parser takes.
static LogicalResult addSource(std::unique_ptr<llvm::MemoryBuffer> file,
                               llvm::SourceMgr &sources, MLIRContext &context) {
  StringRef text, name = file->getBufferIdentifier();
  if (isBytecode(*file)) {
    if (isCutShort(file->getBuffer()))
      return refuse(context, name, "its bytecode is cut short or damaged");
    sources.AddNewSourceBuffer(std::move(file), SMLoc());
    return success();
  }

  if (llvm::Error error = getUTF8Text(file->getBuffer()).moveInto(text))
    return refuse(context, name, toString(std::move(error)));
  if (text.contains('\0'))
    return refuse(context, name, "it is neither MLIR text nor MLIR bytecode");
  unsigned id = sources.AddNewSourceBuffer(
      llvm::MemoryBuffer::getMemBufferCopy(text, name), SMLoc());
  text = sources.getMemoryBuffer(id)->getBuffer();
  auto emitErrorAt = [&](const char *place) {
    auto [line, column] =
        sources.getLineAndColumn(SMLoc::getFromPointer(place));
    return emitError(FileLineColLoc::get(&context, name, line, column));
  };
  if (const char *stray = findStrayCharacter(text))
    return emitErrorAt(stray)
           << "unexpected character " << nameFirstCharacter(stray)
           << "; only strings and comments may hold more than plain ASCII";
  if (const char *bracket = findExcessNesting(text))
    return emitErrorAt(bracket)
           << "brackets nest more than " << kMaxBracketNesting << " deep";
  if (const char *array = findArrayOfIndex(text))
    return emitErrorAt(array) << "an array cannot hold 'index'; use 'i64'";
  return success();
}

OwningOpRef<ModuleOp>
tile::parseSource(std::unique_ptr<llvm::MemoryBuffer> file,
                  llvm::SourceMgr &sources, MLIRContext &context) {
  if (failed(addSource(std::move(file), sources, context)))
    return nullptr;
  return parseSourceFile<ModuleOp>(sources, &context);
}

FailureOr<llvm::MemoryBufferRef> SourceLoader::read(StringRef path) {
  auto file = llvm::MemoryBuffer::getFileOrSTDIN(path);
  if (!file)
    return refuse(context, path, file.getError().message());
  if (failed(addSource(std::move(*file), sources, context)))
    return failure();
  return sources.getMemoryBuffer(sources.getMainFileID())->getMemBufferRef();
}

OwningOpRef<ModuleOp> SourceLoader::load(StringRef path) {
  if (failed(read(path)))
    return nullptr;
  return parseSourceFile<ModuleOp>(sources, &context);
}

SmallVector<func::FuncOp> tile::getEntries(ModuleOp module) {
  return llvm::filter_to_vector(
      module.getOps<func::FuncOp>(), [](func::FuncOp function) {
        return function.isPublic() && !function.isExternal();
      });
}

static func::FuncOp findEntry(ModuleOp module, StringRef name) {
  for (func::FuncOp entry : getEntries(module))
    if (auto alias = entry->getAttrOfType<StringAttr>(kSourceNameAttrName);
        entry.getName() == name || (alias && alias == name))
      return entry;
  return nullptr;
}

/// Reports `problem`, followed by the entries that there are.
static void emitEntryError(ModuleOp module, const Twine &problem) {
  InFlightDiagnostic error = emitError(UnknownLoc::get(module.getContext()));
  error << problem << "; expected one of ";
  llvm::interleaveComma(getEntries(module), error,
                        [&](func::FuncOp entry) { error << entry.getName(); });
}

func::FuncOp tile::lookupEntry(ModuleOp module, StringRef name) {
  func::FuncOp entry = findEntry(module, name);
  if (!entry)
    emitEntryError(module, "unknown entry '" + name + "'");
  return entry;
}

func::FuncOp tile::getDefaultEntry(ModuleOp module, StringRef path) {
  SmallVector<func::FuncOp> entries = getEntries(module);
  if (entries.size() == 1)
    return entries.front();
  func::FuncOp entry = findEntry(module, llvm::sys::path::stem(path));
  if (!entry)
    emitEntryError(module, "choose one with --entry");
  return entry;
}
