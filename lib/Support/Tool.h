//===- Tool.h - Running an external tool ----------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef TILE_LIB_SUPPORT_TOOL_H
#define TILE_LIB_SUPPORT_TOOL_H

#include "mlir/Support/LLVM.h"
#include "llvm/Support/Error.h"

#include <string>

namespace mlir::tile {

struct ToolResult {
  std::string output;
  /// What the tool printed.
  std::string log;
};

/// Runs `program OPTIONS kernels.INPUTKIND -o kernels.OUTPUTKIND` in a
/// temporary directory, where the first file holds `input`.
llvm::Expected<ToolResult> runTool(StringRef program,
                                   ArrayRef<StringRef> options, StringRef input,
                                   StringRef inputKind, StringRef outputKind);

} // namespace mlir::tile

#endif // TILE_LIB_SUPPORT_TOOL_H
