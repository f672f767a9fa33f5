//===- CrossLane.h - Reductions and shuffles within a wave ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef TILE_LIB_TARGET_ROCDL_CROSSLANE_H
#define TILE_LIB_TARGET_ROCDL_CROSSLANE_H

#include "mlir/Conversion/LLVMCommon/TypeConverter.h"
#include "mlir/Dialect/AMDGPU/Utils/Chipset.h"

namespace mlir::tile {

/// Adds patterns for `gpu.subgroup_reduce` and `gpu.shuffle xor`. Upstream's
/// use DPP for no strided cluster, and let the lanes of one disagree on a NaN.
void populateCrossLanePatterns(const LLVMTypeConverter &converter,
                               RewritePatternSet &patterns,
                               amdgpu::Chipset chipset, uint32_t waveSize);

} // namespace mlir::tile

#endif // TILE_LIB_TARGET_ROCDL_CROSSLANE_H
