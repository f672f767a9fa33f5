//===- Identity.h - The identities of reductions --------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef TILE_LIB_DIALECT_TILE_TRANSFORMS_IDENTITY_H
#define TILE_LIB_DIALECT_TILE_TRANSFORMS_IDENTITY_H

#include "mlir/Dialect/Vector/IR/VectorOps.h"

namespace mlir::tile {

/// The value that combines with any other, NaN and both zeros included, to give
/// that other.
TypedAttr getIdentity(vector::CombiningKind kind, Type type);

} // namespace mlir::tile

#endif // TILE_LIB_DIALECT_TILE_TRANSFORMS_IDENTITY_H
