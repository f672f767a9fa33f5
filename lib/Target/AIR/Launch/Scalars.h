//===- Scalars.h - Scalar host ops, as C ----------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef TILE_LIB_TARGET_AIR_LAUNCH_SCALARS_H
#define TILE_LIB_TARGET_AIR_LAUNCH_SCALARS_H

#include "mlir/IR/Operation.h"

#include <optional>
#include <string>

namespace mlir::tile {

/// Integers are signed, and i1 is `bool`.
StringRef getCType(Type type);

/// Returns an expression that needs no parentheses round it.
std::string spellConstantInC(TypedAttr value);

/// The value of an `arith` or `math` op with one result, given the names of its
/// operands; nothing if C has no counterpart. Signed overflow must wrap.
std::optional<std::string> spellOpInC(Operation *op,
                                      ArrayRef<std::string> operands);

/// `name` is an integer of `type`.
std::string spellUnsignedInC(StringRef name, Type type);

/// A string literal that is plain ASCII on one line.
std::string quoteInC(StringRef text);

} // namespace mlir::tile

#endif // TILE_LIB_TARGET_AIR_LAUNCH_SCALARS_H
