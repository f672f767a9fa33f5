//===- CompareAndSwap.h - The GPU form's compare-and-swap -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef TILE_LIB_CONVERSION_COMPAREANDSWAP_H
#define TILE_LIB_CONVERSION_COMPAREANDSWAP_H

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/IR/IRMapping.h"

namespace mlir::tile {

struct CompareAndSwap {
  /// An integer, also for a buffer of floats.
  Value expected;
  Value desired;
};

/// Folding can leave another body, as when both values are the same.
inline std::optional<CompareAndSwap>
matchCompareAndSwap(memref::GenericAtomicRMWOp op) {
  Value current = op.getCurrentValue();
  Operation *yield = op.getRegion().front().getTerminator();
  auto select = yield->getOperand(0).getDefiningOp<arith::SelectOp>();
  auto equal =
      select ? select.getCondition().getDefiningOp<arith::CmpIOp>() : nullptr;
  if (!equal || equal.getPredicate() != arith::CmpIPredicate::eq ||
      select.getFalseValue() != current)
    return std::nullopt;
  auto bits = equal.getLhs().getDefiningOp<arith::BitcastOp>();
  auto isInside = [&](Value value) {
    return value.getParentRegion() == &op.getRegion();
  };
  if ((bits ? bits.getIn() : equal.getLhs()) != current ||
      isInside(equal.getRhs()) || isInside(select.getTrueValue()))
    return std::nullopt;
  return CompareAndSwap{equal.getRhs(), select.getTrueValue()};
}

/// Copies the body of `op`, and returns what it makes of `current`.
inline Value cloneUpdate(OpBuilder &builder, memref::GenericAtomicRMWOp op,
                         Value current) {
  IRMapping mapping;
  mapping.map(op.getCurrentValue(), current);
  Block &body = op.getRegion().front();
  for (Operation &inner : body.without_terminator())
    builder.clone(inner, mapping);
  return mapping.lookupOrDefault(body.getTerminator()->getOperand(0));
}

} // namespace mlir::tile

#endif // TILE_LIB_CONVERSION_COMPAREANDSWAP_H
