//===- SubgroupProducts.h - gpu.subgroup_mma ops, on scalars --------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef TILE_LIB_CONVERSION_SUBGROUPPRODUCTS_H
#define TILE_LIB_CONVERSION_SUBGROUPPRODUCTS_H

#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "mlir/Dialect/Utils/StaticValueUtils.h"

namespace mlir::tile {

/// A thread's two elements of an 8x8 matrix.
using ElementPair = std::array<Value, 2>;

/// Returns the new sums. `operands` are the pairs of the left matrix, the right
/// one and the old sums, in that order.
using ProductLowering =
    function_ref<ElementPair(OpBuilder &, Operation *, ValueRange operands)>;

/// Replaces the `gpu.subgroup_mma` ops that build a matrix from elements,
/// multiply, and take it apart. Any other use of a matrix keeps its ops.
inline void lowerSubgroupProducts(Operation *root, ProductLowering lower) {
  DenseMap<Value, ElementPair> pairs;
  auto findSlot = [&](auto op) -> std::optional<int64_t> {
    std::optional<int64_t> slot;
    if (pairs.contains(op.getMatrix()) && op.getIndices().size() == 1)
      slot = getConstantIntValue(op.getIndices().front());
    return slot == 0 || slot == 1 ? slot : std::nullopt;
  };
  SmallVector<Operation *> visited;
  root->walk([&](Operation *op) {
    if (auto splat = dyn_cast<gpu::SubgroupMmaConstantMatrixOp>(op)) {
      pairs[splat] = {splat.getValue(), splat.getValue()};
    } else if (auto insert =
                   dyn_cast<gpu::SubgroupMmaInsertThreadLocalOp>(op)) {
      if (std::optional<int64_t> slot = findSlot(insert)) {
        ElementPair pair = pairs.at(insert.getMatrix());
        pair[*slot] = insert.getValue();
        pairs[insert] = pair;
      }
    } else if (auto get = dyn_cast<gpu::SubgroupMmaExtractThreadLocalOp>(op)) {
      if (std::optional<int64_t> slot = findSlot(get))
        get.replaceAllUsesWith(pairs.at(get.getMatrix())[*slot]);
    } else if (auto product = dyn_cast<gpu::SubgroupMmaComputeOp>(op)) {
      SmallVector<Value> operands;
      for (Value matrix : product.getOperands())
        llvm::append_range(operands, pairs.lookup(matrix));
      OpBuilder builder(op);
      if (!llvm::is_contained(operands, Value()))
        pairs[product] = lower(builder, op, operands);
    } else {
      return;
    }
    visited.push_back(op);
  });
  for (Operation *op : llvm::reverse(visited))
    if (op->use_empty())
      op->erase();
}

} // namespace mlir::tile

#endif // TILE_LIB_CONVERSION_SUBGROUPPRODUCTS_H
