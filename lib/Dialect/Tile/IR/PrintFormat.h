//===- PrintFormat.h - The text of tile.print -----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef TILE_LIB_DIALECT_TILE_IR_PRINTFORMAT_H
#define TILE_LIB_DIALECT_TILE_IR_PRINTFORMAT_H

#include "mlir/Support/LLVM.h"

#include <optional>
#include <string>
#include <vector>

namespace mlir::tile {

/// The texts before, between and after the `{}` of `format`, with `{{` and `}}`
/// as single braces. Returns nothing if any other brace occurs.
std::optional<std::vector<std::string>> splitPrintFormat(StringRef format);

} // namespace mlir::tile

#endif // TILE_LIB_DIALECT_TILE_IR_PRINTFORMAT_H
