//===- OccupancyGoal.cpp - The occupancy that a launch asks for -----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Dialect/Tile/IR/OccupancyGoal.h"

using namespace mlir;
using namespace mlir::tile;

FailureOr<OccupancyGoal>
tile::parseOccupancyGoal(StringRef text,
                         function_ref<InFlightDiagnostic()> emitError) {
  using Kind = OccupancyGoal::Kind;
  if (text == "max")
    return OccupancyGoal{Kind::Max};
  if (text == "relaxed")
    return OccupancyGoal{Kind::Relaxed};
  if (text == "auto")
    return OccupancyGoal{Kind::Auto};
  int64_t subgroups = 0;
  if (!text.getAsInteger(10, subgroups) && subgroups > 0)
    return OccupancyGoal{Kind::Exact, subgroups};
  return emitError()
         << "occupancy must be max, relaxed, auto or a positive number, got '"
         << text << "'";
}
