//===- Transforms.h - The work behind the passes --------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef TILE_LIB_DIALECT_TILE_TRANSFORMS_TRANSFORMS_H
#define TILE_LIB_DIALECT_TILE_TRANSFORMS_TRANSFORMS_H

#include "Analysis/Bounds.h"
#include "Dialect/Tile/IR/OccupancyGoal.h"
#include "Runtime/PrintLog.h"
#include "Target/TargetInfo.h"
#include "tile/Dialect/Tile/IR/Tile.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "mlir/IR/BuiltinOps.h"

namespace mlir::tile {

//===----------------------------------------------------------------------===//
// Preparation
//===----------------------------------------------------------------------===//

/// Does the work of `tile-insert-checks` on each entry that has not had it.
LogicalResult
prepareEntries(ModuleOp module,
               int64_t printLogCapacity = runtime::kPrintLogCapacity);

LogicalResult inlineCalls(func::FuncOp entry, SymbolTable &symbols);

constexpr int64_t kMaxTileRank = 8;
constexpr int64_t kMaxTileElements = int64_t{1} << 24;

/// Refuses what the language does not have. Calls must have been inlined.
LogicalResult checkLegality(func::FuncOp entry);

void resolveViews(func::FuncOp entry);
void guardArithmetic(func::FuncOp entry);

/// Replaces each `tile.print` by atomics and stores on a log of `capacity`
/// words.
LogicalResult expandPrints(func::FuncOp entry, int64_t capacity);

/// Does the work of `tile-reuse-buffers`, and leaves dead code. Returns whether
/// `entry` has any allocation.
bool reuseBuffers(func::FuncOp entry);

/// Leaves remaps, gathers, scatters and `tile.scan_by` in place of the ops that
/// are special cases of them.
void decomposeOps(func::FuncOp entry);

//===----------------------------------------------------------------------===//
// Versions and bounds
//===----------------------------------------------------------------------===//

/// Does the work of `tile-order-programs`.
void orderPrograms(LaunchOp launch, const TargetInfo &target);

enum class Versions { Both, Fast, General };

LogicalResult versionLaunch(LaunchOp launch, const TargetInfo &target,
                            Versions versions);

/// Replaces integer ops whose outcome is known, and marks accesses in bounds.
void foldByBounds(FunctionOpInterface function);

/// Marks the `scf.if` that picks between full tiles and the edge path.
constexpr llvm::StringLiteral kEdgeTestAttrName = "tile.edge_test";

/// Marks a launch that gets no edge path.
constexpr llvm::StringLiteral kOnePathAttrName = "tile.one_path";

/// Gives full tiles a path of their own. Returns whether it changed anything.
bool splitEdges(LaunchOp launch);

void narrowIntegers(gpu::GPUFuncOp kernel);

//===----------------------------------------------------------------------===//
// Layouts, shared memory and barriers
//===----------------------------------------------------------------------===//

/// Gives each use of a cheap tile a copy of its own, so that it ties no layouts
/// together.
void rematerializeCheapTiles(LaunchOp launch);

enum class LayoutPolicy { RowMajor, Coalesced };

/// Gives a layout to each tile that lacks one, fixes the launch's `threads`,
/// and converts layouts wherever an op needs another than it gets.
LogicalResult assignLayouts(LaunchOp launch, BoundsAnalysis &analysis,
                            const TargetInfo &target, LayoutPolicy policy);

/// Every tile must have a layout.
LogicalResult allocateSharedMemory(LaunchOp launch, const TargetInfo &target);

void insertBarriers(LaunchOp launch, BoundsAnalysis &analysis);

/// Says how each factor reaches shared memory, once that has been allocated.
void explainFactors(LaunchOp launch);
void explainAssertions(func::FuncOp entry);
void explainAccesses(LaunchOp launch, BoundsAnalysis &analysis,
                     const TargetInfo &target);

//===----------------------------------------------------------------------===//
// Unrolling
//===----------------------------------------------------------------------===//

struct RegisterBudget {
  /// The most that one tile may take.
  int64_t tile;
  /// The most that loads in flight may take together.
  int64_t loads;
  /// The most trips that a loop runs at a time, unless it runs all.
  int64_t trips = 8;
};

/// Gives `kernel` the range of occupancy that meets `goal`.
LogicalResult chooseOccupancy(gpu::GPUFuncOp kernel, const TargetInfo &target,
                              OccupancyGoal goal, bool explain);

/// The budget that follows from the kernel's range of occupancy, if it has one.
RegisterBudget getRegisterBudget(gpu::GPUFuncOp kernel,
                                 const TargetInfo &target);

/// Roughly how many instructions `op` becomes, without its regions.
int64_t estimateInstructions(Operation *op);

void unrollLoops(gpu::GPUFuncOp kernel, RegisterBudget budget);

} // namespace mlir::tile

#endif // TILE_LIB_DIALECT_TILE_TRANSFORMS_TRANSFORMS_H
