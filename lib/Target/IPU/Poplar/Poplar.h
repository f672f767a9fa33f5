//===- Poplar.h - Vertex classes and their host code ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef TILE_LIB_TARGET_IPU_POPLAR_POPLAR_H
#define TILE_LIB_TARGET_IPU_POPLAR_POPLAR_H

#include "Target/Compiler.h"

namespace mlir::tile::ipu {

/// Returns one file of C++. For `popc` it declares a vertex class for each
/// kernel; for the host, it defines a function for each entry that adds its
/// launches to a graph.
FailureOr<std::string> emitPoplar(const CompiledProgram &program);

} // namespace mlir::tile::ipu

#endif // TILE_LIB_TARGET_IPU_POPLAR_POPLAR_H
