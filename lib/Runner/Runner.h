//===- Runner.h - What tile-run does --------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef TILE_LIB_RUNNER_RUNNER_H
#define TILE_LIB_RUNNER_RUNNER_H

#include "mlir/Support/LLVM.h"

#include <optional>
#include <string>
#include <vector>

namespace mlir::tile {

/// The command line of docs/tile-run.md. An empty string is an absent option.
struct RunOptions {
  std::string file;
  std::string target;
  std::string entry;
  std::string pipelineOptions;
  std::string tuningFile;
  bool emulate = false;
  std::optional<unsigned> ipuTiles;
  std::string statisticsFile;
  std::string outputDirectory;
  std::vector<std::string> arguments;
};

/// Prints errors and notes to standard error. Writes nothing unless the run
/// succeeds.
LogicalResult runProgram(const RunOptions &options);

} // namespace mlir::tile

#endif // TILE_LIB_RUNNER_RUNNER_H
