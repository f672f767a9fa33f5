//===- NVVMBackend.h - The backend for NVIDIA -----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef TILE_LIB_TARGET_NVVM_NVVMBACKEND_H
#define TILE_LIB_TARGET_NVVM_NVVMBACKEND_H

#include "Target/Backend.h"

namespace mlir::tile {

const Backend &getNVVMBackend();

} // namespace mlir::tile

#endif // TILE_LIB_TARGET_NVVM_NVVMBACKEND_H
