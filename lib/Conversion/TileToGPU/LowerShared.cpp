//===- LowerShared.cpp - Accesses of shared memory ------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Conversion/TileToGPU/SharedAccess.h"

#include "Analysis/Route.h"

#include <numeric>

using namespace mlir;
using namespace mlir::tile;

Distributor::SharedAccess::SharedAccess(Distributor &distributor, Value buffer)
    : distributor(distributor) {
  auto alloc = buffer.getDefiningOp<SharedAllocOp>();
  MemRefType type = alloc.getType();
  view = distributor.scalars.at(buffer);
  shape = type.getShape();
  layout.strides = type.getStridesAndOffset().first;
  if (std::optional<ArrayRef<int64_t>> swizzle = alloc.getSwizzle()) {
    layout.swizzleMask = swizzle->front();
    layout.swizzleShift = swizzle->back();
  }
  maxWidth = std::gcd<int64_t, int64_t>(alloc.getOffset(),
                                        distributor.target.maxAccessBytes) /
             getElementBytes(type);
}

Value Distributor::SharedAccess::getOwnPosition(int64_t element) {
  IndexBuilder build = distributor.index();
  const Layout &tile = distributor.loop->layout;
  Value ofThread = getPlain([&](int64_t dim, int64_t) {
    return distributor.getThreadCoordinate(dim);
  });
  Value ofRegister = getPlain([&](int64_t dim, int64_t) {
    return build.add(distributor.getChunkCoordinate(dim),
                     dim == tile.getRunDim() ? element : 0);
  });
  return layout.keepsBitsApart(tile) ? swizzle(ofThread, ofRegister)
                                     : swizzle(build.add(ofThread, ofRegister));
}

Value Distributor::SharedAccess::getPlain(Locator locate) {
  IndexBuilder build = distributor.index();
  Value position = build.get(0);
  for (auto [dim, extent, stride] : llvm::enumerate(shape, layout.strides))
    position = build.add(position, build.mul(locate(dim, extent), stride));
  return position;
}

Value Distributor::SharedAccess::swizzle(Value position) {
  IndexBuilder build = distributor.index();
  Value high = build.apply<arith::ShRUIOp>(position, layout.swizzleShift);
  return build.apply<arith::XOrIOp>(
      position, build.apply<arith::AndIOp>(high, layout.swizzleMask));
}

/// The swizzle distributes over the two, and most of the register's part
/// becomes an immediate.
Value Distributor::SharedAccess::swizzle(Value ofThread, Value ofRegister) {
  IndexBuilder build = distributor.index();
  Value low =
      build.apply<arith::AndIOp>(swizzle(ofRegister), layout.swizzleMask);
  Value base = build.apply<arith::XOrIOp>(swizzle(ofThread), low);
  return build.add(base,
                   build.apply<arith::AndIOp>(ofRegister, ~layout.swizzleMask));
}

void Distributor::lower(SharedLoadOp op) {
  enterLoop(op.getValue());
  SharedAccess access(*this, op.getBuffer());
  int64_t width = access.getWidth(loop->layout);
  SmallVector<Value> parts;
  for (int64_t first = 0; first < loop->size; first += width) {
    // A hidden slot reads the element of a visible one.
    auto clamp = [&](int64_t dim, int64_t extent) {
      return getClampedCoordinate(dim, first, extent, width);
    };
    Value position = loop->layout.hidesSlots(access.shape)
                         ? access.getPosition(clamp)
                         : access.getOwnPosition(first);
    parts.push_back(
        readArray(access.view, position, op.getType().getElementType(), width));
  }
  setChunk(op, concatenate(parts));
}

void Distributor::lower(SharedRemapOp op) {
  enterLoop(op.getResult());
  SharedAccess access(*this, op.getSource());
  int64_t width = loop->size, runDim = Layout::kDropped;
  for (; width > 1; width /= 2) {
    runDim = findRunDim(op.getMap(), loop->layout.getRunDim(), width);
    if (runDim != Layout::kDropped &&
        access.getWidth({.registers = {{width, runDim, 1}}}) == width)
      break;
  }
  SmallVector<Value> parts;
  for (int64_t first = 0; first < loop->size; first += width) {
    SmallVector<Value> at;
    for (int64_t dim : llvm::seq<int64_t>(op.getMap().getNumDims()))
      at.push_back(getCoordinate(dim, first));
    at = applyMap(op.getMap(), at, op.getSymbols());
    IndexBuilder build = index();
    Value position = access.getPosition([&](int64_t dim, int64_t extent) {
      return build.min(build.max(at[dim], 0),
                       extent - (dim == runDim ? width : 1));
    });
    parts.push_back(readArray(access.view, position,
                              getElementTypeOrSelf(op.getType()), width));
    if (!op.getOutside())
      continue;
    Value isInside = build.getTrue();
    for (auto [coordinate, extent] : llvm::zip_equal(at, access.shape))
      isInside = build.both(isInside, build.isBelow(coordinate, extent));
    parts.back() = build.select(isInside, parts.back(),
                                slice(getChunk(op.getOutside()), first, width));
  }
  setChunk(op, concatenate(parts));
}

void Distributor::lower(SharedStoreOp op) {
  enterLoop(op.getValue());
  Value chunk = getChunk(op.getValue());
  SharedAccess access(*this, op.getBuffer());
  int64_t width = access.getWidth(loop->layout);
  for (int64_t first = 0; first < loop->size; first += width) {
    Value writes = isFirstHolder();
    for (auto [dim, extent] : llvm::enumerate(access.shape))
      writes = index().both(writes, isVisible(dim, first, extent));
    guard(writes, [&] {
      Value position = access.getOwnPosition(first);
      writeArray(access.view, position, slice(chunk, first, width));
      return Value();
    });
  }
}

void Distributor::lower(SharedStorePartOp op) {
  enterLoop(op.getValue());
  Value chunk = getChunk(op.getValue());
  SharedAccess access(*this, op.getBuffer());
  IndexBuilder build = index();
  int64_t axis = op.getAxis(), width = access.getWidth(loop->layout);
  Value start = build.mul(getScalar(op.getPart()), access.shape[axis]);
  for (int64_t first = 0; first < loop->size; first += width) {
    Value writes = isFirstHolder();
    Value position = access.getPosition([&](int64_t dim, int64_t extent) {
      Value at = getCoordinate(dim, first);
      if (dim == axis)
        at = build.sub(at, start);
      writes = build.both(writes, build.isBelow(at, extent));
      return at;
    });
    guard(writes, [&] {
      writeArray(access.view, position, slice(chunk, first, width));
      return Value();
    });
  }
}
