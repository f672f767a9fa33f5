//===- Traffic.h - Counts sectors and bank conflicts ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef TILE_LIB_EMULATOR_SIMT_ENGINE_TRAFFIC_H
#define TILE_LIB_EMULATOR_SIMT_ENGINE_TRAFFIC_H

#include "Emulator/SIMT/Engine/Program.h"
#include "Emulator/SIMT/Statistics.h"
#include "Target/TargetInfo.h"
#include "llvm/ADT/DenseMap.h"

namespace mlir::tile::simt {

/// Lanes run one after another. This collects what they do, and regroups it
/// into the subgroup-wide accesses that hardware would have made.
class TrafficCounter {
public:
  TrafficCounter(const TargetInfo &target, Statistics &statistics)
      : target(target), statistics(statistics) {}

  /// Notes an access of a lane of the running subgroup to shared or global
  /// memory, split as its size and stated alignment require.
  void add(const AccessSite &site, Iteration iteration, bool isShared,
           unsigned lane, uint64_t address, uint64_t bytes);

  /// Counts bytes of global memory that a copy engine moves in one piece.
  void addRow(uint64_t address, uint64_t bytes);

  /// Counts what was noted. No lane may have part in those accesses later.
  void flush();

private:
  /// The site with its space, and the iteration with the piece.
  using Key = std::pair<uint32_t, Iteration>;
  static constexpr uint32_t kNone = UINT32_MAX;

  struct LaneAccess {
    uint64_t address;
    /// The access of the same group that was noted before this one.
    uint32_t previous;
    uint16_t lane, bytes;
  };

  struct Group {
    Key key;
    bool isShared;
    LaneMask lanes = 0;
    uint32_t last = kNone;
  };

  Group &findGroup(Key key, bool isShared, unsigned lane);
  void countSectors(llvm::MutableArrayRef<LaneAccess> group);
  void countBankConflicts(llvm::ArrayRef<LaneAccess> group);

  const TargetInfo &target;
  Statistics &statistics;
  std::vector<LaneAccess> accesses;
  std::vector<Group> groups;
  llvm::DenseMap<Key, uint32_t> groupIndices;
  /// A lane mostly repeats the path of the lane before it.
  uint32_t expectedGroup = 0;
};

} // namespace mlir::tile::simt

#endif // TILE_LIB_EMULATOR_SIMT_ENGINE_TRAFFIC_H
