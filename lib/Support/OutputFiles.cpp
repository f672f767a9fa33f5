//===- OutputFiles.cpp - Files that appear whole or not at all ------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Support/OutputFiles.h"

#include "llvm/ADT/SmallString.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Signals.h"
#include "llvm/Support/raw_ostream.h"

using namespace mlir;
using namespace mlir::tile;
namespace fs = llvm::sys::fs;

static llvm::Error cannotWrite(StringRef path, std::error_code cause) {
  if (!cause)
    return llvm::Error::success();
  return llvm::createStringError("cannot write '" + path +
                                 "': " + cause.message());
}

static std::error_code writeAndFlush(llvm::raw_fd_ostream &os,
                                     function_ref<void(raw_ostream &)> write) {
  write(os);
  os.flush();
  std::error_code cause = os.error();
  os.clear_error();
  return cause;
}

OutputFiles::~OutputFiles() {
  for (const Staged &output : staged) {
    std::ignore = fs::remove(output.temporary);
    llvm::sys::DontRemoveFileOnSignal(output.temporary);
  }
}

llvm::Error OutputFiles::add(StringRef path,
                             function_ref<void(raw_ostream &)> write) {
  if (path == "-" || (fs::exists(path) && !fs::is_regular_file(path))) {
    std::error_code cause;
    llvm::raw_fd_ostream os(path, cause);
    return cannotWrite(path, cause ? cause : writeAndFlush(os, write));
  }
  // Replace what a link points to, not the link.
  SmallString<128> target;
  if (fs::real_path(path, target))
    target = path;
  // Not a TempFile: it would also randomise each '%' in the directory's name.
  SmallString<32> name;
  fs::createUniquePath(".tile-%%%%%%%%%%%%", name, /*MakeAbsolute=*/false);
  SmallString<128> temporary = llvm::sys::path::parent_path(target);
  llvm::sys::path::append(temporary, name);
  std::error_code cause;
  llvm::raw_fd_ostream os(temporary, cause, fs::CD_CreateNew);
  if (cause)
    return cannotWrite(path, cause);
  llvm::sys::RemoveFileOnSignal(temporary);
  staged.push_back({target.str().str(), temporary.str().str()});
  // A private file stays private, where the file system has permissions.
  if (llvm::ErrorOr<fs::perms> old = fs::getPermissions(target))
    std::ignore = fs::setPermissions(temporary, *old);
  return cannotWrite(path, writeAndFlush(os, write));
}

llvm::Error OutputFiles::commit() {
  for (const Staged &output : staged)
    if (std::error_code cause = fs::rename(output.temporary, output.path))
      return cannotWrite(output.path, cause);
  return llvm::Error::success();
}

llvm::Error tile::writeOutputFile(StringRef path, StringRef contents) {
  OutputFiles outputs;
  if (llvm::Error error =
          outputs.add(path, [&](raw_ostream &os) { os << contents; }))
    return error;
  return outputs.commit();
}
