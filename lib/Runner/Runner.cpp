//===- Runner.cpp - What tile-run does ------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Runner/Runner.h"

#include "Dialect/Tile/Transforms/Entries.h"
#include "Dialect/Tile/Transforms/Params.h"
#include "Dialect/Triton/Reader.h"
#include "Runner/Engines.h"
#include "Support/OutputFiles.h"
#include "Support/Source.h"
#include "Target/InputLanguages.h"
#include "Target/TargetInfo.h"
#include "tile/InitAll.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"

using namespace mlir;
using namespace mlir::tile;
namespace fs = llvm::sys::fs;

static LogicalResult checkTarget(StringRef name, Location loc) {
  SmallVector<StringRef> known{kReferenceTarget};
  for (const TargetInfo &target : getTargets())
    known.push_back(target.chip);
  if (llvm::is_contained(known, name))
    return success();
  return emitError(loc) << (name.empty() ? "choose a --target"
                                         : "unknown target '" + name + "'")
                        << "; expected one of " << llvm::join(known, ", ");
}

static bool isIPU(StringRef name) {
  const TargetInfo *target = lookupTarget(name);
  return target && target->architecture == Architecture::IPU;
}

static LogicalResult checkTiles(const RunOptions &options, Location loc) {
  if (!options.ipuTiles)
    return success();
  if (!isIPU(options.target))
    return emitError(loc) << "--ipu-tiles is only for an IPU, not for '"
                          << options.target << "'";
  if (*options.ipuTiles < 1 || *options.ipuTiles > ipu::kTiles)
    return emitError(loc) << "--ipu-tiles must be between 1 and " << ipu::kTiles
                          << ", got " << *options.ipuTiles;
  return success();
}

namespace {
struct ArrayOutput {
  std::string path;
  const ArrayArgument *array;
};
} // namespace

static SmallVector<ArrayOutput> getArrayOutputs(ArrayRef<Argument> arguments,
                                                StringRef directory) {
  SmallVector<ArrayOutput> outputs;
  for (auto [number, argument] : llvm::enumerate(arguments)) {
    const auto *array = std::get_if<ArrayArgument>(&argument);
    if (!array || directory.empty())
      continue;
    SmallString<128> path(directory);
    llvm::sys::path::append(path, "arg" + Twine(number) + ".npy");
    outputs.push_back({path.str().str(), array});
  }
  return outputs;
}

static LogicalResult checkReadsInputOnce(const RunOptions &options,
                                         Location loc) {
  if ((options.file == "-") + (options.tuningFile == "-") +
          llvm::any_of(options.arguments,
                       [](StringRef argument) {
                         return argument.rsplit('@').first == "-";
                       }) >
      1)
    return emitError(loc) << "standard input can be only one of the files";
  return success();
}

static LogicalResult checkSparesInputs(ArrayRef<Argument> arguments,
                                       const RunOptions &options,
                                       Location loc) {
  SmallVector<StringRef> inputs{options.file, options.tuningFile};
  for (const Argument &argument : arguments)
    if (const auto *array = std::get_if<ArrayArgument>(&argument))
      inputs.push_back(array->buffer->path);
  SmallVector<std::string> outputs{options.statisticsFile};
  for (ArrayOutput &output :
       getArrayOutputs(arguments, options.outputDirectory))
    outputs.push_back(std::move(output.path));

  for (StringRef output : outputs)
    for (StringRef input : inputs)
      if (fs::is_regular_file(output) && fs::equivalent(output, input))
        return emitError(loc) << "the output '" << output
                              << "' would replace the input '" << input << "'";
  return success();
}

static llvm::Error writeOutputs(ArrayRef<Argument> arguments,
                                const llvm::json::Value &statistics,
                                const RunOptions &options) {
  if (std::ferror(stdout))
    return llvm::createStringError(
        "cannot write what tile.print printed to standard output");
  StringRef directory = options.outputDirectory;
  if (!directory.empty())
    if (std::error_code cause = fs::create_directories(directory))
      return llvm::createStringError("cannot create '" + directory +
                                     "': " + cause.message());
  OutputFiles files;
  for (const ArrayOutput &output : getArrayOutputs(arguments, directory))
    if (llvm::Error error = files.add(
            output.path, [&](raw_ostream &os) { output.array->write(os); }))
      return error;
  if (!options.statisticsFile.empty())
    if (llvm::Error error =
            files.add(options.statisticsFile, [&](raw_ostream &os) {
              os << llvm::formatv("{0:2}\n", statistics);
            }))
      return error;
  return files.commit();
}

static FailureOr<llvm::json::Value> runOnTarget(func::FuncOp entry,
                                                ArrayRef<Argument> arguments,
                                                const RunOptions &options) {
  if (options.target == kReferenceTarget)
    return runOnReference(entry, arguments);
  if (lookupTarget(options.target)->architecture == Architecture::SPIRV)
    return runOnVulkan(entry, arguments, options);
  if (isIPU(options.target))
    return runOnIPU(entry, arguments, options);
  return runOnDevice(entry, arguments, options);
}

LogicalResult tile::runProgram(const RunOptions &options) {
  DialectRegistry registry;
  registerTileDialects(registry);
  registerTritonReader(registry);
  MLIRContext context(registry, MLIRContext::Threading::DISABLED);
  SourceLoader loader(context);
  Location nowhere = UnknownLoc::get(&context);
  if (failed(checkTarget(options.target, nowhere)) ||
      failed(checkTiles(options, nowhere)) ||
      failed(checkReadsInputOnce(options, nowhere)))
    return failure();

  OwningOpRef<ModuleOp> module = loader.load(options.file);
  if (!module || (!options.tuningFile.empty() &&
                  failed(applyTuningFile(*module, options.tuningFile))))
    return failure();
  InputOptions inputOptions = {.pipelineOptions = options.pipelineOptions};
  if (options.target != kReferenceTarget)
    inputOptions.chip = options.target;
  if (failed(raiseToTile(*module, inputOptions)) ||
      failed(isolateEntries(*module, options.entry)))
    return failure();
  func::FuncOp entry = options.entry.empty()
                           ? getDefaultEntry(*module, options.file)
                           : lookupEntry(*module, options.entry);
  if (!entry)
    return failure();
  FailureOr<std::vector<Argument>> arguments =
      readArguments(entry, options.arguments);
  if (failed(arguments) ||
      failed(checkSparesInputs(*arguments, options, nowhere)))
    return failure();

  FailureOr<llvm::json::Value> statistics =
      runOnTarget(entry, *arguments, options);
  if (failed(statistics))
    return failure();
  if (llvm::Error error = writeOutputs(*arguments, *statistics, options))
    return emitError(nowhere) << llvm::toString(std::move(error));
  return success();
}
