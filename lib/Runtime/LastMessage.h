//===- LastMessage.h - The message of a thread's latest failure -----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef TILE_LIB_RUNTIME_LASTMESSAGE_H
#define TILE_LIB_RUNTIME_LASTMESSAGE_H

#include "Runtime/Device.h"

namespace mlir::tile::runtime {

/// Keeps that of a failure for `getLastMessage`, and returns the code.
StatusCode keepMessage(Status &&status);

/// Of this thread. It ends with a null, and lasts until the next failure.
std::string_view getLastMessage();

} // namespace mlir::tile::runtime

#endif // TILE_LIB_RUNTIME_LASTMESSAGE_H
