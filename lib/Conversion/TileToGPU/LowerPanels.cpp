//===- LowerPanels.cpp - Filling panel buffers ----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Conversion/TileToGPU/AsyncOps.h"
#include "Conversion/TileToGPU/SharedAccess.h"
#include "Dialect/Tile/IR/TileLayout.h"
#include "Dialect/Tile/IR/TilePanels.h"

#include <numeric>

using namespace mlir;
using namespace mlir::tile;

Distributor::PanelAccess::PanelAccess(Distributor &distributor, Value buffer,
                                      Value slot, bool isTransposed)
    : panels(getPanels(buffer, isTransposed)), distributor(distributor),
      access(distributor, buffer) {
  IndexBuilder build = distributor.index();
  // The minimum gives a slot that a loop carries a range.
  slotStart =
      slot ? build.mul(build.apply<arith::MinUIOp>(distributor.getScalar(slot),
                                                   access.shape.front() - 1),
                       panels.getSlotElements())
           : build.get(0);
}

Value Distributor::PanelAccess::getPlain(Coordinates at) {
  IndexBuilder build = distributor.index();
  Value column = at[panels.getContiguousAxis()],
        row = at[1 - panels.getContiguousAxis()];
  std::array<Value, 4> inBuffer = {build.get(0),
                                   build.divU(column, panels.width), row,
                                   build.remU(column, panels.width)};
  return access.getPlain([&](int64_t dim, int64_t) { return inBuffer[dim]; });
}

Value Distributor::PanelAccess::getPosition(Coordinates at) {
  return distributor.index().add(slotStart, access.swizzle(getPlain(at)));
}

Value Distributor::PanelAccess::getPosition(Coordinates ofThread,
                                            Coordinates ofRegister,
                                            const Layout &layout) {
  IndexBuilder build = distributor.index();
  if (llvm::all_of(layout.getDigits(), [](const LayoutDigit &digit) {
        return digit.replicates() || llvm::isPowerOf2_64(digit.stride);
      }))
    return build.add(slotStart,
                     access.swizzle(getPlain(ofThread), getPlain(ofRegister)));
  return getPosition({build.add(ofThread[0], ofRegister[0]),
                      build.add(ofThread[1], ofRegister[1])});
}

Value Distributor::PanelAccess::getOwnPosition(int64_t element) {
  const Layout &layout = distributor.loop->layout;
  Coordinates ofThread, ofRegister;
  for (int64_t dim : {0, 1}) {
    ofThread[dim] = distributor.getThreadCoordinate(dim);
    ofRegister[dim] =
        distributor.index().add(distributor.getChunkCoordinate(dim),
                                dim == layout.getRunDim() ? element : 0);
  }
  return getPosition(ofThread, ofRegister, layout);
}

Value Distributor::PanelAccess::getAddress(Coordinates at) {
  return distributor.async().getAddress(
      access.view, distributor.index().add(slotStart, getPlain(at)));
}

void Distributor::lower(PanelStoreOp op) {
  ArrayRef<int64_t> shape = op.getValue().getType().getShape();
  Type element = getElementTypeOrSelf(op.getValue());
  PanelAccess access(*this, op.getBuffer(), /*slot=*/nullptr,
                     op.getTransposed());
  std::array<int64_t, 2> window = access.panels.getTileShape();
  int64_t axis = access.panels.getContiguousAxis();
  // No access is partly inside the tile.
  int64_t maxWidth =
      std::gcd(std::gcd(shape[axis], access.panels.getRunLimit()),
               target.maxAccessBytes / getElementBytes(element));
  auto getWidth = [&] {
    return loop->layout.getRunDim() == axis ? std::gcd(loop->size, maxWidth)
                                            : 1;
  };
  bool isWhole = llvm::all_of(op.getStart(), isZeroInteger);

  enterLoop(op.getValue());
  Value chunk = getChunk(op.getValue());
  for (int64_t first = 0; first < loop->size; first += getWidth()) {
    IndexBuilder build = index();
    Value writes = isFirstHolder();
    PanelAccess::Coordinates at;
    for (int64_t dim : {0, 1}) {
      writes = build.both(writes, isVisible(dim, first, shape[dim]));
      at[dim] =
          build.sub(getCoordinate(dim, first), getScalar(op.getStart()[dim]));
      if (!isWhole || window[dim] < shape[dim])
        writes = build.both(writes, build.isBelow(at[dim], window[dim]));
    }
    guard(writes, [&] {
      Value position =
          isWhole ? access.getOwnPosition(first) : access.getPosition(at);
      writeArray(access.getView(), position, slice(chunk, first, getWidth()));
      return Value();
    });
  }

  if (shape[0] % window[0] != 0 || shape[1] % window[1] != 0) {
    enterLoop(access.panels.getFillLayout(
        window, axis, maxWidth, target.subgroupSize,
        kernel.getProgramThreads() / target.subgroupSize));
    for (int64_t first = 0; first < loop->size; first += getWidth()) {
      IndexBuilder build = index();
      Value writes = isFirstHolder(), isInTile = build.getTrue();
      for (int64_t dim : {0, 1}) {
        writes = build.both(writes, isVisible(dim, first, window[dim]));
        Value at =
            build.add(getCoordinate(dim, first), getScalar(op.getStart()[dim]));
        isInTile = build.both(isInTile, build.lt(at, shape[dim]));
      }
      guard(build.both(writes, build.negate(isInTile)), [&] {
        Value position = access.getOwnPosition(first);
        writeArray(access.getView(), position,
                   splat(getZero(element), getWidth()));
        return Value();
      });
    }
  }
  leaveLoop();
  if (isReadDirectly(op.getBuffer(), target))
    async().publishSharedWrites();
}

void Distributor::lower(CopyWaitOp op) {
  leaveLoop();
  async().waitForCopies(op.getPending());
  if (hasDirectProduct(*op->getBlock(), target))
    async().publishSharedWrites();
}
