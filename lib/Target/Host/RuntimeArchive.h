//===- RuntimeArchive.h - What linking a library takes --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef TILE_LIB_TARGET_HOST_RUNTIMEARCHIVE_H
#define TILE_LIB_TARGET_HOST_RUNTIMEARCHIVE_H

#include <string_view>

namespace mlir::tile {

/// The bytes of the static library that holds Runtime/Library.h.
std::string_view getRuntimeArchive();

/// The path of the clang++ that knows where the system's libraries are.
std::string_view getLinkDriver();

} // namespace mlir::tile

#endif // TILE_LIB_TARGET_HOST_RUNTIMEARCHIVE_H
