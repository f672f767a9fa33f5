//===- Wrap.h - Between the handles of the C API and C++ ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef TILE_LIB_CAPI_WRAP_H
#define TILE_LIB_CAPI_WRAP_H

#include "tile-c/Tile.h"
#include "tile/Compilation.h"

#include "mlir/CAPI/Wrap.h"

DEFINE_C_API_PTR_METHODS(MlirTileOptions, mlir::tile::CompilationOptions)
DEFINE_C_API_PTR_METHODS(MlirTileCompilation, mlir::tile::Compilation)

#endif // TILE_LIB_CAPI_WRAP_H
