//===- tile-run.cpp - Runs a tile program on arrays -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Runner/Runner.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/InitLLVM.h"

namespace cl = llvm::cl;

int main(int argc, char **argv) {
  llvm::InitLLVM init(argc, argv);
  // LLVM has an option of this name too.
  cl::getRegisteredOptions().lookup("stats")->removeArgument();

  cl::OptionCategory category("tile-run options");
  cl::cat cat(category);
  cl::opt<std::string> file(cl::Positional, cl::Required, cat,
                            cl::desc("FILE -- ARG..."));
  cl::opt<std::string> target(
      "target", cat, cl::value_desc("T"),
      cl::desc("A chip such as sm_90, or 'reference' for the interpreter"));
  cl::opt<std::string> entry("entry", cat, cl::value_desc("NAME"),
                             cl::desc("The public function to run"));
  cl::opt<bool> emulate("emulate", cat,
                        cl::desc("Emulate even if the hardware is there"));
  cl::opt<unsigned> ipuTiles("ipu-tiles", cat, cl::value_desc("N"),
                             cl::desc("Use only this many tiles of an IPU"));
  cl::opt<std::string> stats("stats", cat, cl::value_desc("FILE"),
                             cl::desc("Emulate, and write the counts as JSON"));
  cl::opt<std::string> outputDir(
      "output-dir", cat, cl::value_desc("DIR"),
      cl::desc("Write memref argument N to DIR/argN.npy"));
  cl::opt<std::string> pipelineOptions(
      "pipeline-options", cat, cl::value_desc("STRING"),
      cl::desc("Options of the target's pipeline, as tile-opt takes them"));
  cl::opt<std::string> tuning(
      "tuning", cat, cl::value_desc("FILE"),
      cl::desc("A tuning file, with values for params"));
  cl::list<std::string> arguments(cl::Positional, cat);
  cl::HideUnrelatedOptions(category);

  // LLVM's parser would take an ARG that starts with '@' for a file of options.
  char **end = argv + argc;
  char **dashes = std::find(argv, end, llvm::StringRef("--"));
  cl::ParseCommandLineOptions(
      dashes - argv, argv,
      "Runs a tile program. An ARG is X.npy or X.npy@OFFSET for a memref, and "
      "a literal for a scalar.\n");
  for (char *argument : llvm::make_range(std::min(dashes + 1, end), end))
    arguments.push_back(argument);

  std::optional<unsigned> tiles;
  if (ipuTiles.getNumOccurrences())
    tiles = ipuTiles;
  return llvm::failed(
      mlir::tile::runProgram({.file = file,
                              .target = target,
                              .entry = entry,
                              .pipelineOptions = pipelineOptions,
                              .tuningFile = tuning,
                              .emulate = emulate,
                              .ipuTiles = tiles,
                              .statisticsFile = stats,
                              .outputDirectory = outputDir,
                              .arguments = arguments}));
}
