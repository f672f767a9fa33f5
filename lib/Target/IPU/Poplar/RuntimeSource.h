//===- RuntimeSource.h - The headers that the output holds ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef TILE_LIB_TARGET_IPU_POPLAR_RUNTIMESOURCE_H
#define TILE_LIB_TARGET_IPU_POPLAR_RUNTIMESOURCE_H

#include "llvm/Support/raw_ostream.h"

namespace mlir::tile::ipu {

/// Prints `GraphBuilder` and all that it and host code need, as C++.
void printRuntimeSource(llvm::raw_ostream &os);

} // namespace mlir::tile::ipu

#endif // TILE_LIB_TARGET_IPU_POPLAR_RUNTIMESOURCE_H
