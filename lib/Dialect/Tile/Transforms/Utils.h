//===- Utils.h - Small tools that transforms share ------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef TILE_LIB_DIALECT_TILE_TRANSFORMS_UTILS_H
#define TILE_LIB_DIALECT_TILE_TRANSFORMS_UTILS_H

#include "Target/TargetInfo.h"
#include "tile/Dialect/Tile/IR/Tile.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "mlir/IR/BuiltinOps.h"
#include "mlir/Rewrite/FrozenRewritePatternSet.h"

namespace mlir::tile {

SmallVector<LaunchOp> getLaunches(Operation *root);
SmallVector<gpu::GPUFuncOp> getKernels(ModuleOp module);

/// The threads that run one program of `launch`: whole subgroups, and a located
/// error past the target's limit.
FailureOr<int64_t> getThreads(LaunchOp launch, const TargetInfo &target);

/// An integer constant of a scalar, vector or tile type; `value` is truncated.
Value createIntConstant(OpBuilder &builder, Location loc, Type type,
                        int64_t value);

/// `type` with elements of `element`; `element` itself for a scalar.
Type withElementType(Type type, Type element);

/// Moves `op` before `point` in the same block, with the ops in between that it
/// depends on. Fails, moving nothing, if `canMove` refuses one of those.
LogicalResult hoistWithOperands(Operation *op, Operation *point,
                                function_ref<bool(Operation *)> canMove);

void eliminateCommonSubexpressions(Operation *root);

/// Folds, removes dead code and merges equal ops. It stands in for upstream's
/// canonicaliser, some of whose patterns assume what our language does not:
/// that a round trip of `index_cast` keeps the value, or that steps are
/// positive.
class Simplifier {
public:
  explicit Simplifier(MLIRContext *context);
  void operator()(Operation *root) const;

private:
  FrozenRewritePatternSet patterns;
};

} // namespace mlir::tile

#endif // TILE_LIB_DIALECT_TILE_TRANSFORMS_UTILS_H
