//===- Places.h - Where an array is, and how to get there -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef TILE_LIB_LAUNCH_PLACES_H
#define TILE_LIB_LAUNCH_PLACES_H

#include "Runtime/Driver.h"
#include "tile-c/Runtime.h"

#include <optional>

namespace mlir::tile::launch {

constexpr MlirTileMemory kHost{MlirTileHostMemory, 0};

inline bool isHost(MlirTileMemory memory) {
  return memory.kind == MlirTileHostMemory;
}

/// "cpu", "cuda:0" or "rocm:1".
std::string getName(MlirTileMemory memory);

/// The memory that the hardware of `target` uses in place; else the host's.
MlirTileMemoryKind getMemoryKind(std::string_view target);

/// Makes the context of a memory's device current, for as long as it lives.
class MemoryScope {
public:
  /// Does nothing for the host.
  runtime::Status enter(MlirTileMemory memory);

  /// Null unless a device has been entered.
  const runtime::Driver *getDriver() const { return driver; }

private:
  const runtime::Driver *driver = nullptr;
  std::optional<runtime::ContextScope> scope;
};

} // namespace mlir::tile::launch

#endif // TILE_LIB_LAUNCH_PLACES_H
