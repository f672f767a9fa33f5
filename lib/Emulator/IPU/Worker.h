//===- Worker.h - Runs one worker until it exits --------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef TILE_LIB_EMULATOR_IPU_WORKER_H
#define TILE_LIB_EMULATOR_IPU_WORKER_H

#include "Emulator/IPU/TileMemory.h"

namespace mlir::tile::ipu::sim {

struct WorkerResult {
  /// The exit is one of them.
  uint64_t issueGroups = 0;
  /// The issue groups and their stalls.
  uint64_t turns = 0;
  bool status = false;
};

/// Starts worker `number` at `entry`, with its vertex's state at `state`.
/// Workers may share no word that one of them writes, so they can run one after
/// another. An error is a finding, located in the image's text.
llvm::Expected<WorkerResult> runWorker(const Image &image, TileMemory &memory,
                                       unsigned number, uint32_t entry,
                                       uint32_t state);

struct PhaseResult {
  /// Of the slowest worker.
  uint64_t turns = 0;
  /// Whether every worker's status is true.
  bool status = false;
};

/// Synchronises, and then runs the first `workers` workers.
llvm::Expected<PhaseResult> runPhase(const Image &image, TileMemory &memory,
                                     unsigned workers, uint32_t entry,
                                     uint32_t state);

} // namespace mlir::tile::ipu::sim

#endif // TILE_LIB_EMULATOR_IPU_WORKER_H
