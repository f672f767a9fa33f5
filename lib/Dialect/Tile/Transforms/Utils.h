//===- Utils.h - Small tools that transforms share ------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef TILE_LIB_DIALECT_TILE_TRANSFORMS_UTILS_H
#define TILE_LIB_DIALECT_TILE_TRANSFORMS_UTILS_H

#include "Analysis/Layout.h"
#include "Target/TargetInfo.h"
#include "tile/Dialect/Tile/IR/Tile.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "mlir/IR/BuiltinOps.h"
#include "mlir/Rewrite/FrozenRewritePatternSet.h"

namespace mlir::tile {

SmallVector<LaunchOp> getLaunches(Operation *root);
SmallVector<gpu::GPUFuncOp> getKernels(ModuleOp module);
int64_t countSharedBytes(gpu::GPUFuncOp kernel);

/// The threads that run one program of `launch`: whole subgroups, and a located
/// error past the target's limit.
FailureOr<int64_t> getThreads(LaunchOp launch, const TargetInfo &target);

/// An integer constant of a scalar, vector or tile type; `value` is truncated.
Value createIntConstant(OpBuilder &builder, Location loc, Type type,
                        int64_t value);

/// `type` with elements of `element`; `element` itself for a scalar.
Type withElementType(Type type, Type element);

/// `tile` under `layout`.
Value convertLayout(OpBuilder &builder, Location loc, Value tile,
                    const Layout &layout);

/// `tile` with its elements converted to `element`, of the same kind.
Value convertElements(OpBuilder &builder, Location loc, Value tile,
                      Type element, bool isUnsigned = false);

/// Moves ops up to a point in their block. It keeps their order itself, since
/// the block would renumber all its ops after each move.
class Hoister {
public:
  /// Adds the op that follows those added so far. The first is the point.
  void append(Operation *op);
  bool empty() const { return point == nullptr; }

  /// Moves `op` before the point, with the added ops that it depends on. Fails,
  /// moving nothing, if `canMove` refuses one of them.
  LogicalResult hoist(Operation *op, function_ref<bool(Operation *)> canMove);

private:
  Operation *point = nullptr;
  /// The order of the ops that are still at or after the point.
  DenseMap<Operation *, size_t> positions;
  size_t numAppended = 0;
};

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
