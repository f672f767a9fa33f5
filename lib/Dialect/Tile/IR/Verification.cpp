//===- Verification.cpp - Checks that several ops share -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Dialect/Tile/IR/Verification.h"

using namespace mlir;
using vector::CombiningKind;

LogicalResult tile::verifyAxis(Operation *op, int64_t axis,
                               RankedTensorType tile) {
  if (axis < 0 || axis >= tile.getRank())
    return op->emitOpError("expects an axis from 0 to ")
           << tile.getRank() - 1 << ", got " << axis;
  return success();
}

LogicalResult tile::verifyResultType(Operation *op, Type result,
                                     ArrayRef<int64_t> shape, Type element) {
  if (getShape(result) == shape && getElementTypeOrSelf(result) == element)
    return success();
  Type expected =
      shape.empty() ? element : RankedTensorType::get(shape, element);
  return op->emitOpError("expects the result type ")
         << expected << ", got " << result;
}

static bool suits(CombiningKind kind, Type element) {
  switch (kind) {
  case CombiningKind::ADD:
  case CombiningKind::MUL:
    return true;
  case CombiningKind::MINNUMF:
  case CombiningKind::MAXNUMF:
  case CombiningKind::MINIMUMF:
  case CombiningKind::MAXIMUMF:
    return isa<FloatType>(element);
  default:
    return element.isIntOrIndex();
  }
}

LogicalResult tile::verifyKind(Operation *op, CombiningKind kind,
                               Type element) {
  if (!suits(kind, element))
    return op->emitOpError("cannot combine ")
           << element << " by '" << vector::stringifyCombiningKind(kind) << "'";
  return success();
}
