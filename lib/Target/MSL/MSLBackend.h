//===- MSLBackend.h - Metal source, by way of SPIR-V ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef TILE_LIB_TARGET_MSL_MSLBACKEND_H
#define TILE_LIB_TARGET_MSL_MSLBACKEND_H

#include "Target/Backend.h"

namespace mlir::tile {

const Backend &getMSLBackend();

} // namespace mlir::tile

#endif // TILE_LIB_TARGET_MSL_MSLBACKEND_H
