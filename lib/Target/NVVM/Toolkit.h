//===- Toolkit.h - What we use of NVIDIA's toolkit ------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef TILE_LIB_TARGET_NVVM_TOOLKIT_H
#define TILE_LIB_TARGET_NVVM_TOOLKIT_H

#include "Target/Compiler.h"

#include "llvm/Support/Error.h"

namespace mlir::tile {

/// Each returns the file that `paths` names, or else searches for one.
llvm::Expected<std::string> findPtxas(const ToolkitPaths &paths);
llvm::Expected<std::string> findLibdevice(const ToolkitPaths &paths);

/// Assembles `ptx` into a cubin for `chip`.
llvm::Expected<DeviceBinary> runPtxas(StringRef ptxas, StringRef chip,
                                      StringRef ptx,
                                      function_ref<void(StringRef)> warn);

} // namespace mlir::tile

#endif // TILE_LIB_TARGET_NVVM_TOOLKIT_H
