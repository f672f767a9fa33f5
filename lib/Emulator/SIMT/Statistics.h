//===- Statistics.h - What the emulator counts ----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef TILE_LIB_EMULATOR_SIMT_STATISTICS_H
#define TILE_LIB_EMULATOR_SIMT_STATISTICS_H

#include "llvm/Support/JSON.h"

#include <cstdint>

namespace mlir::tile::simt {

struct Statistics {
  uint64_t launches = 0;
  /// Summed over threads.
  uint64_t globalAccesses = 0;
  uint64_t globalBytes = 0;
  /// Summed over subgroup-wide accesses: the sectors touched, and the fewest
  /// that could hold the same bytes.
  uint64_t sectors = 0;
  uint64_t idealSectors = 0;
  /// The passes over shared memory beyond the fewest for each access's width.
  uint64_t bankConflicts = 0;
  /// A barrier counts once each time that a block passes it.
  uint64_t barriers = 0;
};

/// The object that `tile-run --stats` writes.
llvm::json::Value toJSON(const Statistics &statistics);

} // namespace mlir::tile::simt

#endif // TILE_LIB_EMULATOR_SIMT_STATISTICS_H
