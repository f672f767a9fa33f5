//===- MatrixDots.h - Dots that suit a matrix unit ------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef TILE_LIB_DIALECT_TILE_TRANSFORMS_MATRIXDOTS_H
#define TILE_LIB_DIALECT_TILE_TRANSFORMS_MATRIXDOTS_H

#include "Analysis/MatrixPlan.h"
#include "tile/Dialect/Tile/IR/Tile.h"

namespace mlir::tile {

/// A unit attribute on a `tile.dot` that lets it shorten f32 factors.
constexpr llvm::StringLiteral kTF32AttrName = "tile.tf32";

/// Whether an instruction of `target` takes the types of `dot`, and its shape
/// with little waste.
bool suitsMatrixUnit(DotOp dot, const TargetInfo &target);

/// Those of the launch's dots that suit the matrix unit.
SmallVector<DotOp> getMatrixDots(LaunchOp launch, const TargetInfo &target);

/// Whether `product`, a dot or a `tile.mma`, only goes on with the sums of the
/// one before it, and so needs no registers of its own.
template <typename Product>
bool continuesSums(Product product) {
  auto earlier = product.getAcc().template getDefiningOp<Product>();
  return earlier && earlier->hasOneUse() &&
         earlier->getBlock() == product->getBlock();
}

/// How many threads should share the sums of `dots`.
int64_t chooseMatrixThreads(ArrayRef<DotOp> dots, const TargetInfo &target);

/// How `threads` run `dot` on the matrix unit, if they can.
std::optional<MatrixPlan> planDot(DotOp dot, int64_t threads,
                                  const TargetInfo &target);

/// A factor of a dot, before any transposition or change of layout.
struct FactorSource {
  Value tile;
  bool isTransposed = false;
};
FactorSource findFactorSource(DotOp dot, Factor factor);

} // namespace mlir::tile

#endif // TILE_LIB_DIALECT_TILE_TRANSFORMS_MATRIXDOTS_H
