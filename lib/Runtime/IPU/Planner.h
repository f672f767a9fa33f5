//===- Planner.h - Puts programs and their data on tiles ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef TILE_LIB_RUNTIME_IPU_PLANNER_H
#define TILE_LIB_RUNTIME_IPU_PLANNER_H

#include "Runtime/IPU/Placement.h"

// `--emit=poplar` copies this header into its output, so it is plain C++17.

namespace mlir::tile::ipu {

/// The most programs in one launch; each is a vertex of the graph.
constexpr uint64_t kMaxPrograms = uint64_t{1} << 24;

/// Deals out the programs of a launch in rounds. A round has at most one on
/// each tile, and no two that may write the same byte.
class Planner {
public:
  /// An arena has room for `arenaLimit` bytes.
  Planner(const MappedKernel &kernel, std::vector<uint64_t> parameters,
          std::array<uint32_t, 3> grid, uint32_t tiles, uint32_t arenaLimit,
          AllocationFinder findAllocation)
      : kernel(kernel), parameters(std::move(parameters)), grid(grid),
        tiles(tiles), arenaLimit(arenaLimit),
        findAllocation(std::move(findAllocation)) {}

  /// The program for each tile in use; none once all have run, or after an
  /// error.
  std::vector<Placement> planRound() {
    Wide programs = Wide{grid[0]} * grid[1] * grid[2];
    if (programs > kMaxPrograms)
      error = kernel.location + ": the grid has more than the " +
              std::to_string(kMaxPrograms) + " programs that an IPU can run";
    std::vector<Placement> round;
    written.clear();
    for (; error.empty() && next < programs && round.size() < tiles; ++next) {
      Placement placement =
          Placer(kernel, parameters)
              .place({next % grid[0], next / grid[0] % grid[1],
                      next / grid[0] / grid[1]},
                     findAllocation);
      if (placement.arenaBytes > arenaLimit)
        error = kernel.location + ": " + describe(placement.id) + " needs " +
                std::to_string(placement.arenaBytes) +
                " bytes on its tile for all that it may touch, but code and "
                "arrays leave " +
                std::to_string(arenaLimit) + " of the tile's " +
                std::to_string(kTileBytes / 1024) + " KiB";
      if (!claim(placement.outputs))
        break;
      round.push_back(std::move(placement));
    }
    if (!error.empty())
      round.clear();
    return round;
  }

  const std::string &getError() const { return error; }

  /// The ids of a program, for a message.
  static std::string describe(std::array<uint32_t, 3> id) {
    return "program (" + std::to_string(id[0]) + ", " + std::to_string(id[1]) +
           ", " + std::to_string(id[2]) + ")";
  }

private:
  /// Fails, and ends the round, if another program may write one of the bytes.
  bool claim(const std::vector<Transfer> &outputs) {
    return std::all_of(outputs.begin(), outputs.end(), [&](Transfer output) {
      uint64_t end = output.address + output.bytes;
      auto after = written.lower_bound(end);
      if (after != written.begin() && std::prev(after)->second > output.address)
        return false;
      written.emplace_hint(after, output.address, end);
      return true;
    });
  }

  const MappedKernel &kernel;
  std::vector<uint64_t> parameters;
  std::array<uint32_t, 3> grid;
  uint32_t tiles, arenaLimit;
  AllocationFinder findAllocation;

  uint32_t next = 0;
  /// The end of each span that this round writes, by its start.
  std::map<uint64_t, uint64_t> written;
  std::string error;
};

/// The room for an arena on each of `tiles` tiles, over which `arrayBytes` are
/// spread evenly, if `reservedBytes` of each hold code and stacks.
inline uint32_t getArenaLimit(const VertexInfo &vertex, uint64_t arrayBytes,
                              uint32_t tiles, uint32_t reservedBytes) {
  uint64_t used = reservedBytes + 4 * vertex.fields.size() + kArenaAlignment +
                  (arrayBytes + tiles - 1) / tiles;
  return static_cast<uint32_t>(kTileBytes -
                               std::min<uint64_t>(used, kTileBytes));
}

} // namespace mlir::tile::ipu

#endif // TILE_LIB_RUNTIME_IPU_PLANNER_H
