//===- Defaults.cpp - Driver calls that do nothing ------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Runtime/CudaDriver.h"

using namespace mlir::tile::runtime;
using namespace mlir::tile::runtime::cuda;

#define TILE_DEFINE(symbol, ...)                                               \
  extern "C" [[gnu::weak]] Result symbol(__VA_ARGS__) { return Success; }
TILE_CUDA_FUNCTIONS(TILE_DEFINE) // NOLINT(readability-identifier-naming)
