//===- NpyTest.cpp - .npy files -------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Support/Npy.h"

#include "llvm/Support/raw_ostream.h"
#include "gtest/gtest.h"

using namespace mlir::tile;
using llvm::StringRef;

static std::string getError(StringRef file) {
  return llvm::toString(parseNpy(file).takeError());
}

static std::string withHeader(const std::string &header) {
  return std::string("\x93NUMPY\1\0", 8) + static_cast<char>(header.size()) +
         '\0' + header;
}

static std::string makeFile() {
  std::string file;
  llvm::raw_string_ostream os(file);
  writeNpyHeader(os, {NpyElementType::Kind::Signed, 2}, {2, 3});
  EXPECT_EQ(file.size() % 64, 0U);
  return file + "aabbccddeeff";
}

TEST(Npy, ReadsWhatItWrites) {
  std::string file = makeFile();
  NpyArray array = llvm::cantFail(parseNpy(file));
  EXPECT_EQ(array.element.getName(), "int16");
  EXPECT_EQ(formatNpyShape(array.shape), "(2, 3)");
  EXPECT_EQ(array.data, "aabbccddeeff");
}

TEST(Npy, SaysThatEveryPrefixIsCutShort) {
  std::string file = makeFile();
  for (size_t length = 1; length < file.size(); ++length)
    EXPECT_TRUE(getError(file.substr(0, length)).starts_with("it is cut short"))
        << length;
  EXPECT_TRUE(getError(file + file).starts_with("it holds more than one"));
}

TEST(Npy, ReadsKeysInAnyOrderAndQuoting) {
  std::string file =
      withHeader(R"({"shape":(0,),"fortran_order":True,"descr":">f8"})");
  NpyArray array = llvm::cantFail(parseNpy(file));
  EXPECT_TRUE(array.fortranOrder && array.bigEndian && array.data.empty());
}

TEST(Npy, RefusesBadHeaders) {
  std::string start = "{'descr': '<f4', 'fortran_order': False";
  for (const char *end : {"", "}", ", 'shape': (-1,)}", ", 'shape': (1, x)}",
                          ", 'shape': (1,), 'more': 1}", ", 'shape"})
    EXPECT_EQ(getError(withHeader(start + end)), "its header is damaged");
  EXPECT_EQ(getError(withHeader(start + ", 'shape': (4611686018427387904,)}")),
            "its shape (4611686018427387904,) is too large");
  EXPECT_EQ(getError(StringRef("\x93NUMPY\4\0", 8)),
            "its format version 4.0 is unknown");
}
