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

#include <filesystem>
#include <optional>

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

static llvm::Error writeInPlace(StringRef path,
                                function_ref<void(raw_ostream &)> write) {
  std::error_code cause;
  llvm::raw_fd_ostream os(path, cause);
  return cannotWrite(path, cause ? cause : writeAndFlush(os, write));
}

/// The file that `path` leads to, which need not exist. Returns nothing for
/// what can only be written in place: a device, a pipe or an open descriptor.
static std::optional<std::string> findFileToReplace(StringRef path) {
  constexpr int kMaxLinks = 40;
  if (path == "-" || (fs::exists(path) && !fs::is_regular_file(path)))
    return std::nullopt;
  std::filesystem::path file = path.str();
  std::error_code cause;
  for (int links = 0; links <= kMaxLinks; ++links) {
    std::filesystem::path next = read_symlink(file, cause);
    if (cause)
      return file;
    // Those of descriptors, such as /dev/stdout, end here.
    if (canonical(file.parent_path(), cause).string().starts_with("/proc/"))
      break;
    file = file.parent_path() / next;
  }
  return std::nullopt;
}

OutputFiles::~OutputFiles() {
  for (const Staged &output : staged) {
    std::ignore = fs::remove(output.temporary);
    llvm::sys::DontRemoveFileOnSignal(output.temporary);
  }
}

llvm::Error OutputFiles::add(StringRef path,
                             function_ref<void(raw_ostream &)> write) {
  std::optional<std::string> target = findFileToReplace(path);
  if (!target)
    return writeInPlace(path, write);
  // Not a TempFile: it would also randomise each '%' in the directory's name.
  SmallString<32> name;
  fs::createUniquePath(".tile-%%%%%%%%%%%%", name, /*MakeAbsolute=*/false);
  SmallString<128> temporary = llvm::sys::path::parent_path(*target);
  llvm::sys::path::append(temporary, name);
  std::error_code cause;
  llvm::raw_fd_ostream os(temporary, cause, fs::CD_CreateNew);
  if (cause)
    return cannotWrite(path, cause);
  llvm::sys::RemoveFileOnSignal(temporary);
  staged.push_back({*target, temporary.str().str()});
  // A private file stays private, where the file system has permissions.
  if (llvm::ErrorOr<fs::perms> old = fs::getPermissions(*target))
    std::ignore = fs::setPermissions(temporary, *old);
  return cannotWrite(path, writeAndFlush(os, write));
}

llvm::Error OutputFiles::commit() {
  for (const Staged &output : staged)
    if (std::error_code cause = fs::rename(output.temporary, output.path))
      return cannotWrite(output.path, cause);
  return llvm::Error::success();
}

llvm::Error tile::writeScratchFile(StringRef path, StringRef contents) {
  return writeInPlace(path, [&](raw_ostream &os) { os << contents; });
}
