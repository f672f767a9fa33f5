//===- DotOps.cpp - Matrix products ---------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Dialect/Tile/IR/Verification.h"

using namespace mlir;
using namespace mlir::tile;

LogicalResult DotOp::verify() {
  RankedTensorType lhs = getLhs().getType(), rhs = getRhs().getType();
  // C1
  int64_t rank = getType().getRank();
  if (rank < 2 || lhs.getRank() != rank || rhs.getRank() != rank)
    return emitOpError("expects three tiles of one rank, 2 or more, got ranks ")
           << lhs.getRank() << ", " << rhs.getRank() << " and " << rank;
  // C2
  if (lhs.getShape().drop_back(2) != rhs.getShape().drop_back(2) ||
      lhs.getShape().back() != rhs.getDimSize(rank - 2))
    return emitOpError("expects shapes BxMxK and BxKxN, got ")
           << lhs << " and " << rhs;
  SmallVector<int64_t> shape(lhs.getShape());
  shape.back() = rhs.getShape().back();
  Type element = getType().getElementType();
  if (failed(verifyResultType(*this, getType(), shape, element)))
    return failure();
  // C3
  bool isFloat = element.isFloat();
  if (lhs.getElementType().isFloat() != isFloat ||
      rhs.getElementType().isFloat() != isFloat)
    return emitOpError("expects all floats or all integers, got ")
           << lhs.getElementType() << ", " << rhs.getElementType() << " and "
           << element;
  // C4
  if (isFloat && (getLhsUnsigned() || getRhsUnsigned()))
    return emitOpError("cannot take floats as unsigned");
  return success();
}
