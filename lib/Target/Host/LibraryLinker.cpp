//===- LibraryLinker.cpp - Links objects with the runtime -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Target/Host/LibraryLinker.h"

#include "Support/OutputFiles.h"
#include "Target/Host/RuntimeArchive.h"

#include "llvm/ADT/ScopeExit.h"
#include "llvm/Object/Archive.h"
#include "llvm/Object/ObjectFile.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Program.h"

using namespace mlir;
using namespace mlir::tile;
using llvm::MemoryBuffer;
using llvm::MemoryBufferRef;

static llvm::Error addImports(MemoryBufferRef buffer,
                              llvm::StringSet<> &imports) {
  auto object = llvm::object::ObjectFile::createObjectFile(buffer);
  if (!object)
    return object.takeError();
  for (llvm::object::SymbolRef symbol : (*object)->symbols())
    if (cantFail(symbol.getFlags()) & llvm::object::SymbolRef::SF_Undefined)
      imports.insert(cantFail(symbol.getName()));
  return llvm::Error::success();
}

llvm::Expected<llvm::StringSet<>> tile::getImports(MemoryBufferRef object) {
  llvm::StringSet<> imports;
  auto runtime =
      cantFail(llvm::object::Archive::create({getRuntimeArchive(), "runtime"}));
  llvm::Error error = llvm::Error::success();
  for (const llvm::object::Archive::Child &member : runtime->children(error))
    cantFail(addImports(cantFail(member.getMemoryBufferRef()), imports));
  cantFail(std::move(error));
  if (llvm::Error error = addImports(object, imports))
    return error;
  return imports;
}

/// Besides hiding the runtime, this gives the exports a version. Other
/// libraries ask for libc's functions by libc's versions, so an entry named
/// like one does not take its place for them.
static std::string getVersionScript(ArrayRef<std::string> exported) {
  std::string script = "TILE {\nglobal:\n";
  for (const std::string &name : exported)
    script += "\"" + name + "\";\n";
  return script + "local: *;\n};\n";
}

static llvm::Error runLinker(ArrayRef<std::string> arguments, StringRef output,
                             StringRef log) {
  // The linker would record an output's name, and ours is random.
  SmallVector<StringRef> command{getLinkDriver(), "-o", "-"};
  llvm::append_range(command, arguments);
  std::string problem;
  if (!llvm::sys::ExecuteAndWait(command.front(), command, std::nullopt,
                                 {"", output, log}, 0, 0, &problem))
    return llvm::Error::success();
  if (auto output = MemoryBuffer::getFile(log))
    problem += (*output)->getBuffer().rtrim();
  return llvm::createStringError("cannot link the library with '" +
                                 command.front() + "': " + problem);
}

llvm::Expected<std::unique_ptr<MemoryBuffer>>
tile::linkSharedLibrary(ArrayRef<MemoryBufferRef> objects,
                        ArrayRef<std::string> exported) {
  SmallString<128> directory;
  if (std::error_code cause =
          llvm::sys::fs::createUniqueDirectory("tile-link", directory))
    return llvm::createStringError("cannot create a temporary directory: " +
                                   cause.message());
  llvm::scope_exit removeDirectory(
      [&] { std::ignore = llvm::sys::fs::remove_directories(directory); });
  auto getPath = [&](const Twine &name) {
    return (directory + "/" + name).str();
  };

  std::string script = getPath("exports.map"), output = getPath("library.so");
  if (llvm::Error error = writeScratchFile(script, getVersionScript(exported)))
    return error;
  std::vector<std::string> arguments{"-shared", "-fuse-ld=lld",
                                     "-Wl,--as-needed,--gc-sections,-z,defs",
                                     "-Xlinker", "--version-script=" + script};
  auto addInput = [&](const Twine &name, StringRef contents) {
    return writeScratchFile(arguments.emplace_back(getPath(name)), contents);
  };
  for (auto [index, object] : llvm::enumerate(objects))
    if (llvm::Error error = addInput(Twine(index) + ".o", object.getBuffer()))
      return error;
  if (llvm::Error error = addInput("runtime.a", getRuntimeArchive()))
    return error;
  arguments.emplace_back("-ldl");

  if (llvm::Error error = runLinker(arguments, output, getPath("log")))
    return error;
  return llvm::errorOrToExpected(MemoryBuffer::getFile(output));
}
