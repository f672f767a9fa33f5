//===- SharedAccess.h - Positions in shared buffers -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef TILE_LIB_CONVERSION_TILETOGPU_SHAREDACCESS_H
#define TILE_LIB_CONVERSION_TILETOGPU_SHAREDACCESS_H

#include "Analysis/MatrixPlan.h"
#include "Analysis/SharedLayout.h"
#include "Conversion/TileToGPU/Distributor.h"

namespace mlir::tile {

/// The positions of the current chunk in a shared buffer.
class Distributor::SharedAccess {
public:
  SharedAccess(Distributor &distributor, Value buffer);

  /// How many registers of `tile` lie side by side and aligned in the buffer.
  int64_t getWidth(const Layout &tile) const {
    return layout.getAccessWidth(shape, tile, maxWidth);
  }

  using Locator = function_ref<Value(int64_t dim, int64_t extent)>;

  Value getPosition(Locator locate) { return swizzle(getPlain(locate)); }

  /// That of the current chunk's `element`th element, unless it is hidden.
  Value getOwnPosition(int64_t element);

  /// The position before the swizzle.
  Value getPlain(Locator locate);
  Value swizzle(Value position);
  /// The swizzled sum of two plain positions that have no bit in common.
  Value swizzle(Value ofThread, Value ofRegister);

  Value view;
  ArrayRef<int64_t> shape;

private:
  Distributor &distributor;
  SharedLayout layout;
  int64_t maxWidth;
};

/// The positions of a matrix in one slot of a panel buffer.
class Distributor::PanelAccess {
public:
  using Coordinates = std::array<Value, 2>;

  /// A null `slot` is the first.
  PanelAccess(Distributor &distributor, Value buffer, Value slot,
              bool isTransposed);

  /// The position of the element at the sum of two coordinates, which come from
  /// the threads' and from the registers' digits of `layout`.
  Value getPosition(Coordinates ofThread, Coordinates ofRegister,
                    const Layout &layout);
  Value getPosition(Coordinates at);
  /// That of the current chunk's `element`th element.
  Value getOwnPosition(int64_t element);

  /// The address in shared memory, as an i32, of an element that starts a row
  /// of a panel and the swizzle's pattern.
  Value getAddress(Coordinates at);

  Value getView() const { return access.view; }

  Panels panels;

private:
  Value getPlain(Coordinates at);

  Distributor &distributor;
  SharedAccess access;
  Value slotStart;
};

} // namespace mlir::tile

#endif // TILE_LIB_CONVERSION_TILETOGPU_SHAREDACCESS_H
