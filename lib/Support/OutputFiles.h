//===- OutputFiles.h - Files that appear whole or not at all --------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef TILE_LIB_SUPPORT_OUTPUTFILES_H
#define TILE_LIB_SUPPORT_OUTPUTFILES_H

#include "mlir/Support/LLVM.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/Support/Error.h"

#include <string>
#include <vector>

namespace mlir::tile {

/// The outputs of one command. None replaces its file before `commit`, so that
/// a failure to write one leaves all as they were.
class OutputFiles {
public:
  OutputFiles() = default;
  OutputFiles(const OutputFiles &) = delete;
  OutputFiles &operator=(const OutputFiles &) = delete;
  ~OutputFiles();

  /// "-" is standard output. It, a pipe and a device are written at once.
  llvm::Error add(StringRef path, function_ref<void(raw_ostream &)> write);
  llvm::Error commit();

private:
  struct Staged {
    std::string path;
    std::string temporary;
  };
  std::vector<Staged> staged;
};

/// Writes `path` in place. Code that runs in other people's processes uses
/// this, since `OutputFiles` makes LLVM replace their signal handlers.
llvm::Error writeScratchFile(StringRef path, StringRef contents);

} // namespace mlir::tile

#endif // TILE_LIB_SUPPORT_OUTPUTFILES_H
