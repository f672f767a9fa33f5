//===- Roles.h - Registers of producers and consumers ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef TILE_LIB_DIALECT_TILE_TRANSFORMS_ROLES_H
#define TILE_LIB_DIALECT_TILE_TRANSFORMS_ROLES_H

#include "Target/TargetInfo.h"
#include "tile/Dialect/Tile/IR/Tile.h"

#include <optional>

namespace mlir::tile {

/// How the threads of a launch share a core's registers with its producer.
struct Roles {
  /// Nothing if the sums of the launch's products would not fit.
  static std::optional<Roles> plan(LaunchOp launch, int64_t sharedBytes,
                                   const TargetInfo &target);

  /// Only one of them works, but registers move between whole groups.
  int64_t producerThreads;
  int64_t programsPerCore;
  /// What each thread starts with, and what it then takes for its role.
  int64_t startRegisters, producerRegisters, consumerRegisters;
};

/// The most registers that a thread has for the sums of one block's products.
int64_t countSumRegisters(Operation *root);

} // namespace mlir::tile

#endif // TILE_LIB_DIALECT_TILE_TRANSFORMS_ROLES_H
