//===- OccupancyGoal.h - The occupancy that a launch asks for -------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef TILE_LIB_DIALECT_TILE_IR_OCCUPANCYGOAL_H
#define TILE_LIB_DIALECT_TILE_IR_OCCUPANCYGOAL_H

#include "mlir/IR/Diagnostics.h"

namespace mlir::tile {

/// A string attribute that spells a goal, on a launch and then on its kernels.
constexpr llvm::StringLiteral kOccupancyAttrName = "tile.occupancy";

/// Occupancy is the number of subgroups that one scheduler of a core holds.
struct OccupancyGoal {
  enum class Kind { Max, Relaxed, Auto, Exact };
  Kind kind;
  /// The occupancy that `Exact` stands for.
  int64_t subgroups = 0;
};

/// Takes `max`, `relaxed`, `auto` or a positive number.
FailureOr<OccupancyGoal>
parseOccupancyGoal(StringRef text,
                   function_ref<InFlightDiagnostic()> emitError);

} // namespace mlir::tile

#endif // TILE_LIB_DIALECT_TILE_IR_OCCUPANCYGOAL_H
