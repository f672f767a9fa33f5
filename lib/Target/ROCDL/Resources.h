//===- Resources.h - What AMDGCN kernels use ------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef TILE_LIB_TARGET_ROCDL_RESOURCES_H
#define TILE_LIB_TARGET_ROCDL_RESOURCES_H

#include "Target/Compiler.h"

namespace mlir::tile {

/// Reads each kernel's figures from the verbose assembly that LLVM wrote.
llvm::StringMap<KernelResources> readAMDGCNResources(StringRef assembly,
                                                     StringRef chip);

} // namespace mlir::tile

#endif // TILE_LIB_TARGET_ROCDL_RESOURCES_H
