//===- ExpandMath.h - Math without a vendor's library ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef TILE_LIB_CONVERSION_EXPANDMATH_EXPANDMATH_H
#define TILE_LIB_CONVERSION_EXPANDMATH_EXPANDMATH_H

#include "mlir/Pass/Pass.h"

namespace mlir::tile {

#define GEN_PASS_DECL
#define GEN_PASS_REGISTRATION
#include "Conversion/ExpandMath/ExpandMath.h.inc"

/// Expands every op in `root` as `tile-expand-math` describes.
void expandMath(Operation *root, const ExpandMathPassOptions &options = {});

/// Whether `op` may become an approximating instruction: it works on f32, and
/// has `afn`.
bool isApproximate(Operation *op);

} // namespace mlir::tile

#endif // TILE_LIB_CONVERSION_EXPANDMATH_EXPANDMATH_H
