//===- AIRBackend.h - Apple's back end ------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef TILE_LIB_TARGET_AIR_AIRBACKEND_H
#define TILE_LIB_TARGET_AIR_AIRBACKEND_H

#include "Target/Backend.h"

namespace mlir::tile {

const Backend &getAIRBackend();

} // namespace mlir::tile

#endif // TILE_LIB_TARGET_AIR_AIRBACKEND_H
