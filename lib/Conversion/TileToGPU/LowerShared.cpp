//===- LowerShared.cpp - Accesses of shared memory ------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Conversion/TileToGPU/Distributor.h"

#include "Analysis/SharedLayout.h"

#include <numeric>

using namespace mlir;
using namespace mlir::tile;

/// The positions of the current chunk in a shared buffer.
class Distributor::SharedAccess {
public:
  SharedAccess(Distributor &distributor, Value buffer)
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
    int64_t alignment = std::gcd<int64_t, int64_t>(
        alloc.getOffset(), distributor.target.maxAccessBytes);
    width = layout.getAccessWidth(shape, distributor.loop->layout,
                                  alignment / getElementBytes(type));
  }

  /// With `clamps`, a hidden slot gets the position of a visible one.
  Value getPosition(int64_t element, bool clamps) {
    IndexBuilder build = distributor.index();
    Value position = build.get(0);
    for (auto [dim, extent, stride] : llvm::enumerate(shape, layout.strides)) {
      Value coordinate =
          clamps ? distributor.getClampedCoordinate(dim, element, extent, width)
                 : distributor.getCoordinate(dim, element);
      position = build.add(position, build.mul(coordinate, stride));
    }
    Value high = build.apply<arith::ShRUIOp>(position, layout.swizzleShift);
    return build.apply<arith::XOrIOp>(
        position, build.apply<arith::AndIOp>(high, layout.swizzleMask));
  }

  Value view;
  ArrayRef<int64_t> shape;
  int64_t width;

private:
  Distributor &distributor;
  SharedLayout layout;
};

void Distributor::lower(SharedLoadOp op) {
  enterLoop(op.getValue());
  SharedAccess access(*this, op.getBuffer());
  SmallVector<Value> parts;
  for (int64_t first = 0; first < loop->size; first += access.width)
    parts.push_back(readArray(access.view,
                              access.getPosition(first, /*clamps=*/true),
                              op.getType().getElementType(), access.width));
  setChunk(op, concatenate(parts));
}

void Distributor::lower(SharedStoreOp op) {
  enterLoop(op.getValue());
  Value chunk = getChunk(op.getValue());
  SharedAccess access(*this, op.getBuffer());
  for (int64_t first = 0; first < loop->size; first += access.width) {
    Value writes = isFirstHolder();
    for (auto [dim, extent] : llvm::enumerate(access.shape))
      writes = index().both(writes, isVisible(dim, first, extent));
    guard(writes, [&] {
      Value position = access.getPosition(first, /*clamps=*/false);
      writeArray(access.view, position, slice(chunk, first, access.width));
      return Value();
    });
  }
}
