//===- SPIRVBackend.h - The back end for Vulkan ---------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef TILE_LIB_TARGET_SPIRV_SPIRVBACKEND_H
#define TILE_LIB_TARGET_SPIRV_SPIRVBACKEND_H

#include "Target/Backend.h"

namespace mlir::tile {

const Backend &getSPIRVBackend();

} // namespace mlir::tile

#endif // TILE_LIB_TARGET_SPIRV_SPIRVBACKEND_H
