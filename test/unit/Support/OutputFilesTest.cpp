//===- OutputFilesTest.cpp - Atomic outputs -------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Support/OutputFiles.h"

#include "TemporaryDirectory.h"

using namespace mlir::tile;
using llvm::toString;

static void writeNew(llvm::raw_ostream &os) { os << "new"; }

static llvm::Error writeOutputFile(llvm::StringRef path,
                                   llvm::StringRef contents) {
  OutputFiles outputs;
  if (llvm::Error error =
          outputs.add(path, [&](llvm::raw_ostream &os) { os << contents; }))
    return error;
  return outputs.commit();
}

TEST(OutputFiles, ReplacesNothingBeforeCommit) {
  TemporaryDirectory directory;
  OutputFiles files;
  EXPECT_EQ(toString(files.add(directory.write("a%", "old"), writeNew)), "");
  EXPECT_EQ(directory.read("a%"), "old");
  EXPECT_EQ(toString(files.commit()), "");
  EXPECT_EQ(directory.read("a%"), "new");
  EXPECT_EQ(directory.countFiles(), 1);
}

TEST(OutputFiles, LeavesNoTraceOfAFailure) {
  TemporaryDirectory directory;
  {
    OutputFiles files;
    EXPECT_EQ(toString(files.add(directory.write("a", "old"), writeNew)), "");
    std::string path = directory.getPath("missing/b");
    EXPECT_EQ(toString(files.add(path, writeNew)),
              "cannot write '" + path + "': No such file or directory");
  }
  EXPECT_EQ(directory.read("a"), "old");
  EXPECT_EQ(directory.countFiles(), 1);
}

TEST(OutputFiles, WritesThroughALink) {
  TemporaryDirectory directory;
  std::string link = directory.getPath("link");
  ASSERT_FALSE(llvm::sys::fs::create_link(directory.write("a", "old"), link));
  EXPECT_EQ(toString(writeOutputFile(link, "new")), "");
  EXPECT_EQ(directory.read("a"), "new");
}

TEST(OutputFiles, CreatesWhatALinkLacks) {
  TemporaryDirectory directory;
  std::string link = directory.getPath("link");
  ASSERT_FALSE(llvm::sys::fs::create_link("a", link));
  EXPECT_EQ(toString(writeOutputFile(link, "new")), "");
  EXPECT_EQ(directory.read("a"), "new");
}

TEST(OutputFiles, RefusesALinkToItself) {
  TemporaryDirectory directory;
  std::string link = directory.getPath("link");
  ASSERT_FALSE(llvm::sys::fs::create_link("link", link));
  EXPECT_EQ(toString(writeOutputFile(link, "new")),
            "cannot write '" + link + "': Too many levels of symbolic links");
}

TEST(OutputFiles, KeepsPermissions) {
  namespace fs = llvm::sys::fs;
  TemporaryDirectory directory;
  std::string path = directory.write("private", "old");
  ASSERT_FALSE(fs::setPermissions(path, fs::owner_read | fs::owner_write));
  EXPECT_EQ(toString(writeOutputFile(path, "new")), "");
  EXPECT_EQ(*fs::getPermissions(path), fs::owner_read | fs::owner_write);
}
