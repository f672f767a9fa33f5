//===- Ocml.h - AMD's math library ----------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef TILE_LIB_TARGET_ROCDL_OCML_H
#define TILE_LIB_TARGET_ROCDL_OCML_H

#include "Target/Compiler.h"

#include "llvm/Support/Error.h"

namespace mlir::tile {

/// Returns the file that `paths` names, or else searches for one.
llvm::Expected<std::string> findOcml(const ToolkitPaths &paths);

/// Fits the functions of ocml that were linked into `module` to `target` and to
/// IEEE arithmetic, and marks them to be inlined.
void configureOcml(llvm::Module &module, const TargetInfo &target);

} // namespace mlir::tile

#endif // TILE_LIB_TARGET_ROCDL_OCML_H
