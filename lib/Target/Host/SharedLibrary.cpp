//===- SharedLibrary.cpp - A program as a C library -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Target/Host/SharedLibrary.h"

#include "Runtime/Driver.h"
#include "Runtime/Library.h"
#include "Target/Host/CHeader.h"
#include "Target/Host/HostObject.h"
#include "Target/Host/LibraryExports.h"
#include "Target/Host/LibraryLinker.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace mlir;
using namespace mlir::tile;

/// The file's name without its directory and its ".so", ".so.1" or whatever
/// other extension it has.
static StringRef getStem(StringRef path) {
  StringRef file = llvm::sys::path::filename(path);
  size_t version = file.rfind(".so.");
  return version == StringRef::npos ? llvm::sys::path::stem(file)
                                    : file.take_front(version);
}

std::string tile::getHeaderPath(StringRef path) {
  size_t fileLength = llvm::sys::path::filename(path).size();
  return (path.drop_back(fileLength) + getStem(path) + ".h").str();
}

bool tile::canHoldLibrary(StringRef path) {
  namespace fs = llvm::sys::fs;
  return !path.empty() && path != "-" && !path.ends_with("/") &&
         path != getHeaderPath(path) &&
         (!fs::exists(path) || fs::is_regular_file(path));
}

static LogicalResult checkEntryNames(const CompiledProgram &program,
                                     const LibraryNames &names,
                                     const llvm::StringSet<> &imports) {
  for (const EntryInfo &entry : program.entries) {
    StringRef problem = names.whyNotAFunctionName(entry.name);
    // The linker would send the library's own calls to the entry.
    if (problem.empty() && imports.contains(entry.name))
      problem = "the library itself calls the C function of that name";
    if (!problem.empty())
      return emitError(program.host.get().lookupSymbol(entry.name)->getLoc())
             << "entry '" << entry.name
             << "' cannot be a C function: " << problem;
  }
  return success();
}

/// Whether `hostCode`, which is that of `program`, can drive `variant` too.
static bool sharesHostCode(const CompiledProgram &variant,
                           const CompiledProgram &program,
                           const llvm::MemoryBuffer &hostCode) {
  std::unique_ptr<llvm::MemoryBuffer> own = emitHostObject(*variant.host);
  return own && own->getBuffer() == hostCode.getBuffer() &&
         variant.deviceAssertions == program.deviceAssertions &&
         variant.printFormats == program.printFormats;
}

FailureOr<SharedLibrary>
tile::emitSharedLibrary(const CompiledProgram &program, StringRef assembly,
                        StringRef binary, ArrayRef<ProgramVariant> variants,
                        StringRef fileName) {
  MLIRContext *context = program.host.get().getContext();
  auto report = [&](llvm::Error error) -> LogicalResult {
    if (!error)
      return success();
    return emitError(UnknownLoc::get(context), toString(std::move(error)));
  };

  std::unique_ptr<llvm::MemoryBuffer> hostCode = emitHostObject(*program.host);
  if (!hostCode)
    return failure();
  LibraryNames names(getStem(fileName), program);
  llvm::StringSet<> imports;
  if (failed(report(getImports(*hostCode).moveInto(imports))) ||
      failed(checkEntryNames(program, names, imports)))
    return failure();

  SmallVector<LibraryImage> images;
  if (!binary.empty())
    images.push_back({&program, binary});
  if (attachesToDevice(*program.target) ||
      runtime::findDriver(program.target->chip)->loadsAssembly)
    images.push_back({&program, assembly});
  for (const ProgramVariant &variant : variants)
    if (sharesHostCode(variant.program, program, *hostCode))
      images.push_back({&variant.program, variant.assembly});
  llvm::LLVMContext llvmContext;
  std::unique_ptr<llvm::MemoryBuffer> exports = emitHostObject(
      *buildLibraryExports(program, names, images, llvmContext), context);
  if (!exports)
    return failure();

  std::vector<std::string> exported = names.getFunctions();
  exported.emplace_back(runtime::kLibraryInterfaceSymbol);
  for (const EntryInfo &entry : program.entries)
    exported.push_back(entry.name);
  std::unique_ptr<llvm::MemoryBuffer> image;
  if (failed(report(
          linkSharedLibrary({*hostCode, *exports}, exported).moveInto(image))))
    return failure();
  SharedLibrary library{.image = image->getBuffer().str()};
  llvm::raw_string_ostream header(library.header);
  printCHeader(program, names, images, header);
  return library;
}
