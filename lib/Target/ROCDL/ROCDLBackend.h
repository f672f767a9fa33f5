//===- ROCDLBackend.h - The backend for AMD -------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef TILE_LIB_TARGET_ROCDL_ROCDLBACKEND_H
#define TILE_LIB_TARGET_ROCDL_ROCDLBACKEND_H

#include "Target/Backend.h"

namespace mlir::tile {

const Backend &getROCDLBackend();

} // namespace mlir::tile

#endif // TILE_LIB_TARGET_ROCDL_ROCDLBACKEND_H
