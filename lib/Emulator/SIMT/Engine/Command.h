//===- Command.h - Instructions that a target defines ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef TILE_LIB_EMULATOR_SIMT_ENGINE_COMMAND_H
#define TILE_LIB_EMULATOR_SIMT_ENGINE_COMMAND_H

#include "Emulator/SIMT/Engine/Launch.h"

namespace mlir::tile::simt {

/// One execution of an instruction that works on a target's `BlockState`.
struct Command {
  Launch &launch;
  /// For a collective, its first lane.
  Thread &thread;
  const Site &site;
  Iteration iteration;
  /// The operands of `thread`, and then its results.
  uint64_t *values;
  /// For a collective, the same for each lane of the subgroup.
  llvm::ArrayRef<uint64_t *> lanes = {};

  /// Made on its first use in a block. A target has one type of state.
  template <typename State>
  State &getState() const {
    std::unique_ptr<BlockState> &state = launch.getBlockState();
    if (!state)
      state = std::make_unique<State>(launch);
    return static_cast<State &>(*state);
  }

  /// Ends the launch once the action returns.
  void fail(const llvm::Twine &finding) const {
    launch.report(thread, site, finding);
  }

  /// Checks an access, which lasts until `operation` ends if there is one.
  /// Returns the host's pointer to its bytes, or null after failing.
  char *access(const AccessSite &accessSite, uint64_t address, uint64_t bytes,
               AsyncOperation operation = 0) const {
    return launch.resolve(
        {accessSite, thread.index, iteration, address, bytes, operation});
  }
};

} // namespace mlir::tile::simt

#endif // TILE_LIB_EMULATOR_SIMT_ENGINE_COMMAND_H
