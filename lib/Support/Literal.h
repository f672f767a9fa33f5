//===- Literal.h - Scalars on the command line ----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef TILE_LIB_SUPPORT_LITERAL_H
#define TILE_LIB_SUPPORT_LITERAL_H

#include "mlir/IR/Types.h"
#include "llvm/Support/Error.h"

namespace mlir::tile {

/// Returns the bits of `text` as a scalar of `type`, extended with zeros. An
/// integer may be in the signed or the unsigned range. A float rounds to
/// nearest, but not to infinity.
llvm::Expected<uint64_t> parseLiteral(StringRef text, Type type);

} // namespace mlir::tile

#endif // TILE_LIB_SUPPORT_LITERAL_H
