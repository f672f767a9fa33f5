//===- LastMessage.cpp - The message of a thread's latest failure ---------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Runtime/LastMessage.h"

#include <utility>

using namespace mlir::tile;
using namespace mlir::tile::runtime;

/// A plain pointer, since `exit` destroys a thread's objects before it runs the
/// handlers and global destructors, which may still call us.
static thread_local std::string *message;

namespace {
struct MessageOwner {
  ~MessageOwner() { delete std::exchange(message, nullptr); }
};
} // namespace

StatusCode runtime::keepMessage(Status &&status) {
  if (!status.failed())
    return status.code;
  static thread_local MessageOwner owner;
  delete std::exchange(message, new std::string(std::move(status.message)));
  return status.code;
}

std::string_view runtime::getLastMessage() {
  return message ? *message : std::string_view("");
}
