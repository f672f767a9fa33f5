//===- LowerMemory.cpp - Checked accesses of global memory ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Conversion/TileToGPU/Distributor.h"

#include "Analysis/Accesses.h"
#include "Conversion/TileToGPU/AsyncOps.h"
#include "Conversion/TileToGPU/Host.h"
#include "Conversion/TileToGPU/SharedAccess.h"
#include "Dialect/Tile/IR/TileLayout.h"
#include "Dialect/Tile/Transforms/Utils.h"

using namespace mlir;
using namespace mlir::tile;

std::pair<Value, Value> Distributor::locateView(Value memref) {
  IndexBuilder build = index();
  Value start = build.get(0), isValid = build.getTrue();
  for (auto view = memref.getDefiningOp<ViewOp>(); view;
       view = view.getSource().getDefiningOp<ViewOp>()) {
    start = build.add(start, getScalar(view.getOffset()));
    if (view.getValid())
      isValid = build.both(isValid, getScalar(view.getValid()));
  }
  return {start, isValid};
}

/// The addresses and guards of one access, for the current chunk.
class Distributor::GlobalAccess {
public:
  GlobalAccess(Distributor &distributor, BlockAccessOpInterface op);

  /// Emits the access of `count` elements of the chunk from `first` on. A load
  /// returns them.
  using Emitter = function_ref<Value(int64_t first, int64_t count)>;

  /// Covers the chunk with accesses that stay in bounds, and returns its
  /// parts: as loaded, or `pad`. A store has no `pad`.
  SmallVector<Value> cover(Emitter emit, Value pad);

  Value getPosition(int64_t element);

  /// How many elements of the access from `first` on are inside, given that the
  /// first is if any is; null if all are.
  Value countInside(int64_t first);

  Value buffer;
  /// The checks that hold or fail for the whole chunk.
  Value isChunkInside;

private:
  /// The coordinates of the tile that lie inside the memref.
  struct Window {
    Value begin, end;
  };

  Window getWindow(unsigned dim, int64_t extent);
  Value isInside(int64_t axis, Window window, int64_t first, int64_t count);
  bool neverStraddles(unsigned dim, int64_t extent);

  Distributor &distributor;
  IndexBuilder build;
  BlockAccessOpInterface op;
  int64_t runAxis;
  /// Null where elements of one chunk need no checks of their own.
  Window runWindow;
  bool mayStraddle = false;
  Value threadPosition, chunkOffset, runStride;
};

Distributor::GlobalAccess::GlobalAccess(Distributor &distributor,
                                        BlockAccessOpInterface op)
    : distributor(distributor), build(distributor.index()), op(op),
      runAxis(distributor.loop->layout.getRunDim()) {
  Value memref = op.getMemref();
  buffer = distributor.kernel.captureBuffer(getRoot(memref));
  Value start;
  std::tie(start, isChunkInside) = distributor.locateView(memref);
  Value threadOffset = chunkOffset = runStride = build.get(0);

  // The position is summed from three parts, so that the first is the same for
  // all threads, the second fits 32 bits, and the third becomes an immediate.
  int64_t firstTileDim = getMemRefDim(op, 0);
  for (auto [dim, extent] : llvm::enumerate(op.getExtents())) {
    Value index = distributor.getScalar(op.getIndices()[dim]);
    Value stride = distributor.getScalar(Quantity::getStride(memref, dim));
    start = build.add(start, build.mul(index, stride));
    int64_t axis = static_cast<int64_t>(dim) - firstTileDim;
    if (axis < 0) {
      if (!op.isInBounds(dim))
        isChunkInside = build.both(
            isChunkInside,
            build.isBelow(
                index, distributor.getScalar(Quantity::getSize(memref, dim))));
      continue;
    }
    threadOffset = build.add(
        threadOffset, build.mul(distributor.getThreadCoordinate(axis), stride));
    chunkOffset = build.add(
        chunkOffset, build.mul(distributor.getChunkCoordinate(axis), stride));
    if (axis == runAxis)
      runStride = stride;

    if (op.isInBounds(dim) &&
        distributor.loop->layout.getCoverage(axis) <= extent)
      continue;
    Window window = getWindow(dim, extent);
    if (axis == runAxis) {
      runWindow = window;
      mayStraddle = !neverStraddles(dim, extent);
    } else {
      isChunkInside = build.both(isChunkInside, isInside(axis, window, 0, 1));
    }
  }
  threadPosition = build.add(start, threadOffset);
}

/// Both ends are clamped to the tile, so nothing overflows however far off it
/// lies, and each thread compares in 32 bits.
Distributor::GlobalAccess::Window
Distributor::GlobalAccess::getWindow(unsigned dim, int64_t extent) {
  if (op.isInBounds(dim))
    return {nullptr, build.get(extent)};
  Value index = distributor.getScalar(op.getIndices()[dim]);
  Value size = distributor.getScalar(Quantity::getSize(op.getMemref(), dim));
  Value begin;
  if (!startsInBounds(distributor.analysis.at(op), op, dim)) {
    index = build.max(index, -extent);
    begin = build.max(build.sub(0, index), 0);
  }
  return {begin, build.min(build.max(build.sub(size, index), 0), extent)};
}

Value Distributor::GlobalAccess::isInside(int64_t axis, Window window,
                                          int64_t first, int64_t count) {
  Value endsInside =
      build.lt(distributor.getCoordinate(axis, first + count - 1), window.end);
  if (!window.begin)
    return endsInside;
  return build.both(
      endsInside,
      build.le(window.begin, distributor.getCoordinate(axis, first)));
}

/// Whether each wide access is either wholly inside or wholly outside.
bool Distributor::GlobalAccess::neverStraddles(unsigned dim, int64_t extent) {
  int64_t width = op.getWidth();
  Bounds &bounds = distributor.analysis.at(op);
  auto isMultiple = [&](Quantity quantity) {
    return bounds.getFacts(quantity).getCongruence().isMultipleOf(width);
  };
  return extent % width == 0 &&
         (op.isInBounds(dim) ||
          (isMultiple(op.getIndices()[dim]) &&
           isMultiple(Quantity::getSize(op.getMemref(), dim))));
}

Value Distributor::GlobalAccess::getPosition(int64_t element) {
  return build.add(threadPosition,
                   build.add(chunkOffset, build.mul(runStride, element)));
}

Value Distributor::GlobalAccess::countInside(int64_t first) {
  auto size = static_cast<int64_t>(op.getWidth());
  Value starts = isChunkInside, count = build.get(size);
  if (runWindow.end)
    starts = build.both(starts, isInside(runAxis, runWindow, first, 1));
  if (mayStraddle)
    count = build.min(
        build.sub(runWindow.end, distributor.getCoordinate(runAxis, first)),
        size);
  return matchPattern(starts, m_One()) ? nullptr
                                       : build.select(starts, count, 0);
}

SmallVector<Value> Distributor::GlobalAccess::cover(Emitter emit, Value pad) {
  auto emitIfInside = [&](int64_t first, int64_t count,
                          function_ref<Value()> otherwise) {
    Value condition =
        runWindow.end ? build.both(isChunkInside,
                                   isInside(runAxis, runWindow, first, count))
                      : isChunkInside;
    return distributor.guard(
        condition, [&] { return emit(first, count); }, otherwise);
  };
  auto emitOrPad = [&](int64_t first, int64_t count) {
    auto getPad = [&] { return distributor.splat(pad, count); };
    return emitIfInside(first, count,
                        pad ? function_ref<Value()>(getPad) : nullptr);
  };

  int64_t width = std::min<int64_t>(op.getWidth(), distributor.loop->size);
  SmallVector<Value> parts;
  for (int64_t first = 0; first < distributor.loop->size; first += width) {
    // An access that straddles an edge falls back to single elements.
    auto emitSingly = [&] {
      SmallVector<Value> singles;
      for (int64_t element : llvm::seq(first, first + width))
        singles.push_back(emitOrPad(element, 1));
      return pad ? distributor.concatenate(singles) : Value();
    };
    parts.push_back(mayStraddle ? emitIfInside(first, width, emitSingly)
                                : emitOrPad(first, width));
  }
  return parts;
}

void Distributor::lower(LoadOp op) {
  enterLoop(op.getValue());
  Type element = getElementTypeOrSelf(op.getValue());
  Value pad = op.getPad() ? getScalar(op.getPad()) : getZero(element);
  GlobalAccess access(*this, op);
  auto load = [&](int64_t first, int64_t count) {
    return readArray(access.buffer, access.getPosition(first), element, count);
  };
  setChunk(op, concatenate(access.cover(load, pad)));
}

void Distributor::lower(StoreOp op) {
  enterLoop(op.getValue());
  Value chunk = getChunk(op.getValue());
  GlobalAccess access(*this, op);
  access.isChunkInside = index().both(access.isChunkInside, isFirstHolder());
  auto store = [&](int64_t first, int64_t count) {
    Value position = access.getPosition(first);
    writeArray(access.buffer, position, slice(chunk, first, count));
    return Value();
  };
  access.cover(store, /*pad=*/nullptr);
}

void Distributor::lower(CopyOp op) {
  if (op.getRing())
    return lowerTensorCopy(op);
  leaveLoop();
  PanelAccess panel(*this, op.getBuffer(), op.getSlot(), op.getTransposed());
  std::array<int64_t, 2> shape = panel.panels.getTileShape();
  Type element = getElementTypeOrSelf(op.getBuffer());
  int64_t width = target.maxAccessBytes / getElementBytes(element);
  Layout layout = panel.panels.getFillLayout(
      shape, panel.panels.getContiguousAxis(), width, target.subgroupSize,
      kernel.getProgramThreads() / target.subgroupSize);
  // The load that the copy stands for has its addresses and its checks.
  OpBuilder beside(op);
  auto load = LoadOp::create(
      beside, loc, withLayout(RankedTensorType::get(shape, element), layout),
      op.getMemref(), op.getIndices(), /*pad=*/nullptr, op.getInBoundsAttr(),
      width);

  enterLoop(layout);
  GlobalAccess access(*this, load);
  for (int64_t first = 0; first < loop->size; first += width) {
    Value copies = isFirstHolder();
    for (int64_t dim : {0, 1})
      copies = index().both(copies, isVisible(dim, first, shape[dim]));
    guard(copies, [&] {
      Value from = access.getPosition(first), to = panel.getOwnPosition(first);
      async().copy(access.buffer, from, panel.getView(), to, width,
                   access.countInside(first));
      return Value();
    });
  }
  leaveLoop();
}

void Distributor::lower(cf::AssertOp op) {
  enterLoop(op.getArg());
  IndexBuilder build = index();
  Value fails = build.negate(getScalar(op.getArg()));
  guard(build.both(fails, isFirstHolder()), [&] {
    Value code = createIntConstant(
        builder, loc, builder.getI32Type(),
        kernel.getModule().getAssertionCode(getLocatedMessage(op)));
    memref::AtomicRMWOp::create(builder, loc, arith::AtomicRMWKind::maxu, code,
                                kernel.captureStatusRecord(), build.get(0));
    return Value();
  });
}
