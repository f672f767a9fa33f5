//===- Cuda.h - What the CUDA mock's files share --------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef TILE_TEST_MOCKDRIVER_CUDA_H
#define TILE_TEST_MOCKDRIVER_CUDA_H

#include "MockDriver.h"

namespace mlir::tile::mock {

/// 90 for "sm_90".
int getCapability(StringRef chip);

} // namespace mlir::tile::mock

#endif // TILE_TEST_MOCKDRIVER_CUDA_H
