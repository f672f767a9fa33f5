//===- CSpelling.h - Scalar host ops as source text -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef TILE_LIB_TARGET_CSPELLING_H
#define TILE_LIB_TARGET_CSPELLING_H

#include "mlir/IR/Operation.h"

#include <string>

// For targets whose host code is printed. All of it is both C and C++, for GCC
// or clang, and needs <math.h> and <stdint.h>.

namespace mlir::tile {

/// An expression for each result of an `arith` or `math` op with operands; none
/// if the op is unknown, or is `select` or `bitcast`. `numbers` are the
/// operands, with integers as signed, and `bits` the same integers as unsigned.
/// The results are yet to be wrapped or rounded to their type.
SmallVector<std::string> spellOpInC(Operation *op,
                                    ArrayRef<std::string> numbers,
                                    ArrayRef<std::string> bits);

/// A string literal that is plain ASCII on one line.
std::string quoteInC(StringRef text);

} // namespace mlir::tile

#endif // TILE_LIB_TARGET_CSPELLING_H
