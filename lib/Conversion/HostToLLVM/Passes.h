//===- Passes.h - Host lowering -------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef TILE_LIB_CONVERSION_HOSTTOLLVM_PASSES_H
#define TILE_LIB_CONVERSION_HOSTTOLLVM_PASSES_H

#include "mlir/Pass/Pass.h"

namespace mlir::tile {

#define GEN_PASS_DECL
#define GEN_PASS_REGISTRATION
#include "Conversion/HostToLLVM/Passes.h.inc"

} // namespace mlir::tile

#endif // TILE_LIB_CONVERSION_HOSTTOLLVM_PASSES_H
