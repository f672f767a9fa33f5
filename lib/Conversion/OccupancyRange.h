//===- OccupancyRange.h - The occupancy that a kernel is built for --------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef TILE_LIB_CONVERSION_OCCUPANCYRANGE_H
#define TILE_LIB_CONVERSION_OCCUPANCYRANGE_H

#include "mlir/IR/BuiltinAttributes.h"
#include "mlir/IR/Operation.h"

#include <optional>

namespace mlir::tile {

/// `array<i32: least, most>` on a kernel that has an occupancy goal.
constexpr llvm::StringLiteral kOccupancyRangeAttrName = "tile.occupancy_range";

/// A unit attribute on a kernel whose range no goal may change.
constexpr llvm::StringLiteral kFixedRegistersAttrName = "tile.fixed_registers";

/// An i32 on a kernel that uses a matrix unit: the registers that its sums
/// take.
constexpr llvm::StringLiteral kSumRegistersAttrName = "tile.sum_registers";

/// A back end must leave registers for `least` subgroups on a scheduler, and
/// need not save any for more than `most`.
struct OccupancyRange {
  int64_t least;
  int64_t most;
};

inline void setOccupancyRange(Operation *kernel, OccupancyRange range) {
  kernel->setAttr(kOccupancyRangeAttrName,
                  DenseI32ArrayAttr::get(kernel->getContext(),
                                         {static_cast<int32_t>(range.least),
                                          static_cast<int32_t>(range.most)}));
}

inline std::optional<OccupancyRange> getOccupancyRange(Operation *kernel) {
  auto range =
      kernel->getAttrOfType<DenseI32ArrayAttr>(kOccupancyRangeAttrName);
  if (!range || range.size() != 2 || range[0] < 1 || range[0] > range[1])
    return std::nullopt;
  return OccupancyRange{range[0], range[1]};
}

} // namespace mlir::tile

#endif // TILE_LIB_CONVERSION_OCCUPANCYRANGE_H
