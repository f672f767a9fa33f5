//===- Stages.h - The steps of convert-linalg-to-tile ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef TILE_LIB_CONVERSION_LINALGTOTILE_STAGES_H
#define TILE_LIB_CONVERSION_LINALGTOTILE_STAGES_H

#include "Target/TargetInfo.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/IR/BuiltinOps.h"

namespace mlir::tile {

/// The ops of `root` that `isWanted`, outside launches and before their own
/// regions' ops.
SmallVector<Operation *> findHostOps(Operation *root,
                                     function_ref<bool(Operation *)> isWanted);

/// Whether `op` is a linalg op, other than those that make up bodies.
bool isLinalgOp(Operation *op);
bool isConvertible(Operation *op);

/// Asserts, before a convertible op, that the sizes of its operands agree.
void checkSizes(Operation *op);

/// Asserts that two shaped values of one rank have the same sizes.
void checkSameSizes(OpBuilder &builder, Location loc,
                    ArrayRef<OpFoldResult> sizes, Value shaped,
                    const Twine &message);

/// The arguments of a function that stand for its tensors.
struct TensorArguments {
  SmallVector<BlockArgument> inputs, results;
};

/// Gives `function` memrefs in place of tensors, with results as arguments.
TensorArguments convertSignature(func::FuncOp function);

/// Turns the elementwise ops on tensors among `ops` into linalg ops.
void convertElementwiseOps(ArrayRef<Operation *> ops);

/// Moves the queries of sizes out of the bodies of convertible ops.
void hoistSizeQueries(func::FuncOp function);

/// The host cannot touch an element. So this moves its reads of tensors, and
/// what it computes from them, into the ops that use the values; and it makes
/// tensors of one value by a fill.
void moveElementAccessesToDevice(func::FuncOp function);

/// Gives each launch its own copy of the tile constants that it captures.
void sinkTileConstants(Operation *root);

/// Fuses the linalg ops on tensors, and moves all host tensors to memrefs.
LogicalResult fuseAndBufferize(func::FuncOp function,
                               const TensorArguments &arguments);

/// Leaves structured ops, and what tile programs have, in place of copies,
/// softmax, constant globals and affine arithmetic.
void decomposeBufferOps(func::FuncOp function);

/// Replaces the convertible structured ops on memrefs by launches.
void convertNests(func::FuncOp function, const TensorArguments &arguments,
                  const DenseSet<Value> &unaliased, const TargetInfo &target,
                  ArrayRef<int64_t> tileSizes);

} // namespace mlir::tile

#endif // TILE_LIB_CONVERSION_LINALGTOTILE_STAGES_H
