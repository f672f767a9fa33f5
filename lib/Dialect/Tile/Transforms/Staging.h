//===- Staging.h - Ops that cross subgroups -------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef TILE_LIB_DIALECT_TILE_TRANSFORMS_STAGING_H
#define TILE_LIB_DIALECT_TILE_TRANSFORMS_STAGING_H

#include "Analysis/Layout.h"
#include "Dialect/Tile/Transforms/IndexBuilder.h"
#include "Target/TargetInfo.h"

#include "tile/Dialect/Tile/IR/Tile.h"

// Each of these rewrites an op, whose tiles have layouts, into ops that either
// stay within a subgroup or move data through shared memory.

namespace mlir::tile {

/// Builds a loop from `first` to `end` that carries one value.
Value buildTileLoop(const IndexBuilder &build, int64_t first, Value end,
                    Value start,
                    function_ref<Value(Value counter, Value carried)> body);

/// One of the parts into which a tile is cut along `axis`.
struct TilePart {
  int64_t axis, extent;
  Value number;
};

/// The extent along `axis` of the parts of `tile` that take half of shared
/// memory at most, as far as cutting that axis can achieve it.
int64_t getPartExtent(RankedTensorType tile, int64_t axis,
                      const TargetInfo &target);

/// Stores `tile`, or a part of it, in a new shared buffer, which suits reading
/// the tile under `reader`.
Value stageTile(OpBuilder &builder, Location loc, Value tile,
                const Layout &reader, const TargetInfo &target,
                std::optional<TilePart> part = std::nullopt);

/// The layout under which each subgroup finishes a reduction or scan of a tile
/// under `layout`, of which `parts` partial results are left along `axis`.
Layout gatherParts(const Layout &layout, int64_t axis, int64_t parts,
                   const TargetInfo &target);

/// These leave conversions of layouts, and remaps, to be staged in turn.
void stageScan(ScanByOp op, const TargetInfo &target);
void stageReduction(ReduceByOp op, const TargetInfo &target);

/// By multiply-adds.
void stageDot(DotOp op, const TargetInfo &target);

/// Whether a factor may enter shared memory before the product that needs it.
enum class Filling { Early, Late };

/// Turns each dot that the matrix unit can take into a `tile.mma`. Returns
/// whether there was any.
bool stageMatrixDots(LaunchOp launch, const TargetInfo &target,
                     Filling filling);

/// Whether `op` only passes its tile on to the factors of dots.
bool onlyFeedsDots(Operation *op);

/// These leave an op alone if registers and shuffles serve it better.
void stageMove(ConvertLayoutOp op, const TargetInfo &target);
void stageMove(RemapOp op, const TargetInfo &target);

/// Stages every op of `launch` that needs it.
void stageLaunch(LaunchOp launch, const TargetInfo &target, Filling filling);

/// The bytes that those of the launch's buffers need that `counts` accepts.
int64_t measureSharedMemory(LaunchOp launch, const TargetInfo &target,
                            function_ref<bool(SharedAllocOp)> counts);

/// Whether `buffer` starts after `op` has run for the last time.
bool followsAll(SharedAllocOp buffer, Operation *op);

/// The most that each of `programs` on one core can have.
int64_t getSharedShare(const TargetInfo &target, int64_t programs);

/// A power of two that must divide the address of `buffer`.
int64_t getSharedAlignment(SharedAllocOp buffer, const TargetInfo &target);

} // namespace mlir::tile

#endif // TILE_LIB_DIALECT_TILE_TRANSFORMS_STAGING_H
