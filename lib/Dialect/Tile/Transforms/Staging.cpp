//===- Staging.cpp - Ops that cross subgroups -----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Dialect/Tile/Transforms/Staging.h"

#include "Analysis/Hazards.h"
#include "Analysis/SharedLayout.h"
#include "Dialect/Tile/IR/TileLayout.h"
#include "Dialect/Tile/Transforms/MatrixDots.h"
#include "Dialect/Tile/Transforms/Packing.h"
#include "Dialect/Tile/Transforms/Streams.h"
#include "Dialect/Tile/Transforms/Utils.h"

#include "mlir/Dialect/SCF/IR/SCF.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using namespace mlir::tile;

/// Up to this many partial results, it is cheaper for each thread to read and
/// combine them all than for lanes to share the work and shuffle.
static constexpr int64_t kMaxPartsPerThread = 8;

Value tile::buildTileLoop(const IndexBuilder &build, int64_t first, Value end,
                          Value start, function_ref<Value(Value, Value)> body) {
  Value lower = build.get(first), one = build.get(1);
  auto buildBody = [&](OpBuilder &builder, Location loc, Value counter,
                       ValueRange carried) {
    scf::YieldOp::create(builder, loc, body(counter, carried.front()));
  };
  return scf::ForOp::create(build.builder, build.loc, lower, end, one, start,
                            buildBody)
      .getResult(0);
}

int64_t tile::getPartExtent(RankedTensorType tile, int64_t axis,
                            const TargetInfo &target) {
  int64_t extent = tile.getDimSize(axis);
  int64_t fitting = target.maxSharedBytes / 2 /
                    (tile.getNumElements() / extent * getElementBytes(tile));
  if (fitting >= extent)
    return extent;
  return llvm::bit_floor<uint64_t>(std::max<int64_t>(fitting, 1));
}

Value tile::stageTile(OpBuilder &builder, Location loc, Value tile,
                      const Layout &reader, const TargetInfo &target,
                      std::optional<TilePart> part) {
  auto type = cast<RankedTensorType>(tile.getType());
  SmallVector<int64_t> shape(type.getShape());
  if (part)
    shape[part->axis] = part->extent;
  SharedLayout shared = chooseSharedLayout(shape, getElementBytes(type),
                                           *getLayout(type), reader, target);
  MLIRContext *context = builder.getContext();
  auto buffer = SharedAllocOp::create(
      builder, loc,
      MemRefType::get(shape, type.getElementType(),
                      StridedLayoutAttr::get(context, 0, shared.strides)),
      /*offset=*/0,
      shared.swizzleMask == 0 ? nullptr
                              : builder.getDenseI64ArrayAttr(
                                    {shared.swizzleMask, shared.swizzleShift}));
  if (part)
    SharedStorePartOp::create(builder, loc, tile, buffer, part->number,
                              part->axis);
  else
    SharedStoreOp::create(builder, loc, tile, buffer);
  return buffer;
}

Layout tile::gatherParts(const Layout &layout, int64_t axis, int64_t parts,
                         const TargetInfo &target) {
  Layout alone = layout.gatherAxis(axis, parts, /*maxLanes=*/1);
  return alone.getNumRegisters() <= kMaxPartsPerThread
             ? alone
             : layout.gatherAxis(axis, parts, target.subgroupSize);
}

static void stage(ReduceOp op, const TargetInfo &target) {
  int64_t axis = op.getAxis();
  RankedTensorType source = op.getSource().getType();
  RankedTensorType partial = getPartialReduceType(source, axis);
  int64_t parts = partial.getDimSize(axis);
  if (parts == 1)
    return;
  OpBuilder builder(op);
  Value partials = PartialReduceOp::create(builder, op.getLoc(), partial,
                                           op.getKind(), op.getSource(), axis);
  op.getSourceMutable().assign(
      convertLayout(builder, op.getLoc(), partials,
                    gatherParts(*getLayout(source), axis, parts, target)));
}

/// Only one of the threads that hold an element runs its atomic. If the result
/// matters, the atomic gets slots of its own, from which the others take it.
static void isolateAtomic(IndexedAccessOpInterface op, const Layout &uniform) {
  Value old = op->getResult(0);
  Type type = old.getType();
  Layout layout = getLayout(type).value_or(uniform);
  if (old.use_empty() || !layout.isReplicated())
    return;
  layout = layout.hideReplicas();
  auto isolate = [&](Type like) {
    return withLayout(
        isTileType(like) ? like : RankedTensorType::get({1}, like), layout);
  };

  OpBuilder builder(op);
  Location loc = op.getLoc();
  for (OpOperand &use : op->getOpOperands()) {
    Value operand = use.get();
    if (isTileType(operand.getType()))
      use.set(convertLayout(builder, loc, operand, layout));
    else if (!isTileType(type) && operand != op.getMemref())
      use.set(BroadcastOp::create(builder, loc, isolate(operand.getType()),
                                  operand));
  }
  old.setType(isolate(type));
  builder.setInsertionPointAfter(op);
  Operation *shared =
      isTileType(type)
          ? ConvertLayoutOp::create(builder, loc, type, old).getOperation()
          : RemapOp::create(builder, loc, type, old, ValueRange(),
                            builder.getConstantAffineMap(0));
  old.replaceAllUsesExcept(shared->getResult(0), shared);
}

/// Moves a shared store up to the one before it, if it does not depend on what
/// is read in between, so that one barrier serves both. Their buffers then live
/// at once, so only up to `maxBytes` of them gather.
static void gatherStores(Block &block, int64_t maxBytes) {
  Hoister afterStores;
  int64_t bytes = 0;
  for (Operation *op : llvm::to_vector(llvm::make_pointer_range(block))) {
    if (isa<MmaOp, PanelStoreOp>(op) ||
        (op->getNumRegions() != 0 && !isMemoryEffectFree(op))) {
      bytes = 0;
      continue;
    }
    auto store = dyn_cast<SharedStoreOp>(op);
    if (bytes > 0)
      afterStores.append(op);
    if (!store)
      continue;
    auto buffer = store.getBuffer().getDefiningOp<SharedAllocOp>();
    auto canMove = [&](Operation *moved) {
      return moved == store || moved == buffer || isMemoryEffectFree(moved);
    };
    bool joins = bytes > 0 && bytes + getSharedBytes(buffer) <= maxBytes &&
                 buffer->getNextNode() == store &&
                 succeeded(afterStores.hoist(store, canMove));
    if (!joins) {
      afterStores = Hoister();
      bytes = 0;
    }
    bytes += getSharedBytes(buffer);
  }
}

void tile::stageLaunch(LaunchOp launch, const TargetInfo &target,
                       Filling filling) {
  Layout uniform = getUniformLayout(getProgramThreads(launch), target);
  launch.walk([&](Operation *op) {
    TypeSwitch<Operation *>(op)
        .Case([&](ReduceOp reduce) { stage(reduce, target); })
        .Case([&](ReduceByOp reduce) { stageReduction(reduce, target); })
        .Case([&](ScanByOp scan) { stageScan(scan, target); })
        .Case([&](DotOp dot) {
          if (!planDot(dot, static_cast<int64_t>(*launch.getThreads()), target))
            stageDot(dot, target);
        })
        .Case<AtomicOp, AtomicCASOp>(
            [&](auto atomic) { isolateAtomic(atomic, uniform); });
  });
  // The matrix unit comes last, and takes the shared memory that is left.
  launch.walk([&](Operation *op) {
    if (auto remap = dyn_cast<RemapOp>(op))
      stageMove(remap, target);
    else if (isa<ConvertLayoutOp>(op) &&
             (op->use_empty() || !onlyFeedsDots(op)))
      stageMove(cast<ConvertLayoutOp>(op), target);
  });
  bool hasProducts = stageMatrixDots(launch, target, filling);
  launch.walk(
      [&](Block *block) { gatherStores(*block, target.maxSharedBytes / 16); });
  if (hasProducts && filling == Filling::Early)
    pipelineStreams(launch, target);
}
