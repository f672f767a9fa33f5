//===- Toolkit.cpp - What we use of NVIDIA's toolkit ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Target/NVVM/Toolkit.h"

#include "Support/Tool.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Program.h"
#include "llvm/Support/Regex.h"

using namespace llvm;
using namespace mlir::tile;

Expected<std::string> mlir::tile::findPtxas(const ToolkitPaths &paths) {
  if (!paths.ptxas.empty()) {
    if (!sys::fs::can_execute(paths.ptxas))
      return createStringError("ptxas '" + paths.ptxas +
                               "' is not an executable file");
    return paths.ptxas;
  }
  if (ErrorOr<std::string> onPath = sys::findProgramByName("ptxas"))
    return *onPath;
  for (StringRef root : paths.cudaRoots)
    if (sys::fs::can_execute(root + "/bin/ptxas"))
      return (root + "/bin/ptxas").str();
  return createStringError(
      "machine code needs ptxas from the CUDA toolkit, which was not found; "
      "put it on PATH or name it with --ptxas");
}

Expected<std::string> mlir::tile::findLibdevice(const ToolkitPaths &paths) {
  if (!paths.libdevice.empty())
    return paths.libdevice;

  SmallVector<StringRef> roots;
  SmallString<128> ptxas;
  if (std::optional<std::string> found = expectedToOptional(findPtxas(paths)))
    if (!sys::fs::real_path(*found, ptxas))
      roots.push_back(sys::path::parent_path(sys::path::parent_path(ptxas)));
  append_range(roots, paths.cudaRoots);
  for (StringRef root : roots) {
    std::string path = (root + "/nvvm/libdevice/libdevice.10.bc").str();
    if (sys::fs::exists(path))
      return path;
  }
  return createStringError(
      "libdevice from the CUDA toolkit, which was not found; put the toolkit's "
      "ptxas on PATH or name libdevice.10.bc with --libdevice");
}

/// Reads the log of `ptxas -v`, in which the lines about a function follow one
/// that names it.
static StringMap<KernelResources> parseResources(StringRef log) {
  Regex heading("Function properties for ([^ ]+)");
  Regex frame("([0-9]+) bytes stack frame, ([0-9]+) bytes spill stores");
  Regex registers("Used ([0-9]+) registers");

  StringMap<KernelResources> resources;
  StringRef function;
  SmallVector<StringRef> groups;
  for (StringRef line : split(log, '\n')) {
    if (heading.match(line, &groups)) {
      function = groups[1];
    } else if (frame.match(line, &groups)) {
      to_integer(groups[1], resources[function].stackBytes);
      to_integer(groups[2], resources[function].spillBytes);
    } else if (registers.match(line, &groups)) {
      to_integer(groups[1], resources[function].registers);
    }
  }
  return resources;
}

Expected<DeviceBinary>
mlir::tile::runPtxas(StringRef ptxas, StringRef chip, StringRef ptx,
                     function_ref<void(StringRef)> warn) {
  Expected<ToolResult> cubin =
      runTool(ptxas, {"-v", "--gpu-name", chip}, ptx, "ptx", "cubin");
  if (!cubin)
    return cubin.takeError();
  // What ptxas has had to change or ignore is mere information with a number.
  Regex warning("(warning *:|info *: \\(C[0-9]+\\)) *(.*)");
  SmallVector<StringRef> groups;
  for (StringRef line : split(cubin->log, '\n'))
    if (warning.match(line, &groups))
      warn(groups[2]);
  return DeviceBinary{std::move(cubin->output), parseResources(cubin->log)};
}
