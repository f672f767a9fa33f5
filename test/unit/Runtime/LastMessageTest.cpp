//===- LastMessageTest.cpp - Tests of a thread's latest failure -----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Runtime/LastMessage.h"

#include "gtest/gtest.h"

using namespace mlir::tile::runtime;

namespace {

TEST(LastMessageDeathTest, WorksWhileTheProcessExits) {
  // A short text would not be on the heap.
  static constexpr size_t kLength = 100;
  auto failAndExit = [] {
    keepMessage({StatusCode::DeviceError, std::string(kLength, 'a')});
    std::atexit([] {
      std::string expected(kLength, 'b');
      keepMessage({StatusCode::DeviceError, expected});
      keepMessage({});
      std::string other(kLength, 'c');
      std::_Exit(getLastMessage() == expected && other.back() == 'c' ? 0 : 1);
    });
    std::exit(2);
  };
  EXPECT_EXIT(failAndExit(), testing::ExitedWithCode(0), "");
}

} // namespace
