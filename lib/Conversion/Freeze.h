//===- Freeze.h - One value in place of poison ----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef TILE_LIB_CONVERSION_FREEZE_H
#define TILE_LIB_CONVERSION_FREEZE_H

#include "mlir/Dialect/LLVMIR/LLVMDialect.h"

namespace mlir::tile {

/// Gives poison one value, which a check and the access after it then share.
inline void freezeResult(Operation *op) {
  OpBuilder builder(op->getContext());
  builder.setInsertionPointAfter(op);
  Value result = op->getResult(0);
  auto frozen = LLVM::FreezeOp::create(builder, op->getLoc(), result);
  result.replaceAllUsesExcept(frozen, frozen);
}

} // namespace mlir::tile

#endif // TILE_LIB_CONVERSION_FREEZE_H
