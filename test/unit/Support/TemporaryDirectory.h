//===- TemporaryDirectory.h - Files for one test --------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef TILE_TEST_UNIT_SUPPORT_TEMPORARYDIRECTORY_H
#define TILE_TEST_UNIT_SUPPORT_TEMPORARYDIRECTORY_H

#include "llvm/ADT/SmallString.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/raw_ostream.h"
#include "gtest/gtest.h"

namespace mlir::tile {

class TemporaryDirectory {
public:
  TemporaryDirectory() {
    EXPECT_FALSE(llvm::sys::fs::createUniqueDirectory("tile-test", root));
  }
  ~TemporaryDirectory() {
    EXPECT_FALSE(llvm::sys::fs::remove_directories(root));
  }

  std::string getPath(llvm::StringRef name) const {
    return (root + "/" + name).str();
  }

  /// Returns the file's path.
  std::string write(llvm::StringRef name, llvm::StringRef contents) const {
    std::error_code error;
    llvm::raw_fd_ostream(getPath(name), error) << contents;
    EXPECT_FALSE(error);
    return getPath(name);
  }

  std::string read(llvm::StringRef name) const {
    auto file = llvm::MemoryBuffer::getFile(getPath(name));
    return file ? (*file)->getBuffer().str() : file.getError().message();
  }

  int countFiles() const {
    int count = 0;
    std::error_code error;
    for (llvm::sys::fs::directory_iterator file(root, error), end; file != end;
         file.increment(error))
      ++count;
    return count;
  }

private:
  llvm::SmallString<64> root;
};

} // namespace mlir::tile

#endif // TILE_TEST_UNIT_SUPPORT_TEMPORARYDIRECTORY_H
