//===- IPUBackend.h - The back end for the IPU ----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef TILE_LIB_TARGET_IPU_IPUBACKEND_H
#define TILE_LIB_TARGET_IPU_IPUBACKEND_H

#include "Target/Backend.h"

namespace mlir::tile {

const Backend &getIPUBackend();

} // namespace mlir::tile

#endif // TILE_LIB_TARGET_IPU_IPUBACKEND_H
