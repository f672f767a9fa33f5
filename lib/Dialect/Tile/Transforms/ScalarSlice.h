//===- ScalarSlice.h - The scalar code that an op needs -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef TILE_LIB_DIALECT_TILE_TRANSFORMS_SCALARSLICE_H
#define TILE_LIB_DIALECT_TILE_TRANSFORMS_SCALARSLICE_H

#include "mlir/IR/Builders.h"
#include "mlir/IR/IRMapping.h"

namespace mlir::tile {

/// Some ops within `scope`, with the scalar code and the control flow that they
/// depend on there. A copy of it can run elsewhere, or earlier.
class ScalarSlice {
public:
  /// `isInvariant` says whether a load from a memref may be repeated at will.
  ScalarSlice(Operation *scope, function_ref<bool(Value)> isInvariant)
      : scope(scope), isInvariant(isInvariant) {}

  /// Fails if `root` depends on a tile, on a float product, on memory that
  /// changes, on a while loop, or on what `scope` carries from trip to trip.
  LogicalResult add(Operation *root);

  /// Copies the members in `block`. Loops and branches keep only the results
  /// that members need.
  void clone(OpBuilder &builder, Block &block, IRMapping &mapping) const;

private:
  void include(Operation *op);
  void need(Value value);
  LogicalResult visit(Value value);
  SmallVector<Value> mapNeeded(Operation *op, ValueRange values,
                               const IRMapping &mapping) const;

  Operation *scope;
  function_ref<bool(Value)> isInvariant;
  DenseSet<Operation *> members;
  DenseSet<Value> needed;
  SmallVector<Value> unvisited;
};

} // namespace mlir::tile

#endif // TILE_LIB_DIALECT_TILE_TRANSFORMS_SCALARSLICE_H
