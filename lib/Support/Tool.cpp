//===- Tool.cpp - Running an external tool --------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Support/Tool.h"

#include "Support/OutputFiles.h"

#include "llvm/ADT/ScopeExit.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Program.h"

using namespace llvm;
using namespace mlir::tile;

static Expected<std::string> readFile(const Twine &path) {
  auto file = MemoryBuffer::getFile(path);
  if (!file)
    return createFileError(path, file.getError());
  return (*file)->getBuffer().str();
}

Expected<ToolResult> mlir::tile::runTool(StringRef program,
                                         ArrayRef<StringRef> options,
                                         StringRef input, StringRef inputKind,
                                         StringRef outputKind) {
  SmallString<128> directory;
  if (std::error_code error =
          sys::fs::createUniqueDirectory("tile-tool", directory))
    return createStringError("cannot create a temporary directory: " +
                             error.message());
  scope_exit cleanUp(
      [&] { std::ignore = sys::fs::remove_directories(directory); });
  std::string inputPath = (directory + "/kernels." + inputKind).str();
  std::string outputPath = (directory + "/kernels." + outputKind).str();
  std::string logPath = (directory + "/log").str();
  if (Error error = writeScratchFile(inputPath, input))
    return error;

  SmallVector<StringRef> command = {program};
  append_range(command, options);
  command.append({inputPath, "-o", outputPath});
  std::string failure;
  int status =
      sys::ExecuteAndWait(program, command, /*Env=*/std::nullopt,
                          {StringRef(), StringRef(logPath), StringRef(logPath)},
                          /*SecondsToWait=*/0, /*MemoryLimit=*/0, &failure);
  if (status < 0)
    return createStringError("cannot run '" + program + "': " + failure);
  Expected<std::string> log = readFile(logPath);
  if (!log)
    return log.takeError();
  if (status != 0)
    return createStringError("'" + program + "' failed with status " +
                             Twine(status) + "\n" + StringRef(*log).rtrim());

  Expected<std::string> output = readFile(outputPath);
  if (!output)
    return createStringError("'" + program + "' wrote no " + outputKind + ": " +
                             toString(output.takeError()));
  return ToolResult{std::move(*output), std::move(*log)};
}
