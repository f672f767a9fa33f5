//===- Scalars.h - Scalar host ops, as C ----------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef TILE_LIB_TARGET_AIR_LAUNCH_SCALARS_H
#define TILE_LIB_TARGET_AIR_LAUNCH_SCALARS_H

#include "mlir/IR/Operation.h"

#include <string>

namespace mlir::tile {

/// Integers are signed, and i1 is `bool`.
StringRef getCType(Type type);

/// Returns an expression that needs no parentheses round it.
std::string spellConstantInC(TypedAttr value);

/// The values of an `arith` or `math` op, given the names of its operands; none
/// if C has no counterpart. Signed overflow must wrap.
SmallVector<std::string> spellResultsInC(Operation *op,
                                         ArrayRef<std::string> operands);

} // namespace mlir::tile

#endif // TILE_LIB_TARGET_AIR_LAUNCH_SCALARS_H
