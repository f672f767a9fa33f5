//===- UpstreamForm.h - The form that upstream lowers ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef TILE_LIB_CONVERSION_TILETOGPU_UPSTREAMFORM_H
#define TILE_LIB_CONVERSION_TILETOGPU_UPSTREAMFORM_H

#include "Target/TargetInfo.h"

#include "mlir/IR/BuiltinOps.h"

namespace mlir::tile {

/// Replaces the ops of the GPU-dialect form that only our own back ends lower:
/// a param becomes a load from a global, and a subgroup reduction shuffles.
void convertToUpstreamForm(ModuleOp module, const TargetInfo &target);

/// Turns the loads that stand for params into `tile.param` again.
void restoreParams(ModuleOp module);

} // namespace mlir::tile

#endif // TILE_LIB_CONVERSION_TILETOGPU_UPSTREAMFORM_H
