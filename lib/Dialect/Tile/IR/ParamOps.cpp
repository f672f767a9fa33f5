//===- ParamOps.cpp - Tunable values --------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "tile/Dialect/Tile/IR/Tile.h"

#include "llvm/ADT/StringExtras.h"

using namespace mlir;
using namespace mlir::tile;

LogicalResult ParamOp::verify() {
  if (!isa<IntegerAttr, FloatAttr>(getDefaultValue()))
    return emitOpError("expects a number as its default, got ")
           << getDefaultValue();
  // C1
  auto isAllowed = [](char c) {
    return llvm::isAlnum(c) || StringRef("_.-").contains(c);
  };
  if (getName().empty() || !llvm::all_of(getName(), isAllowed))
    return emitOpError("expects a name of ASCII letters, digits, '_', '.' and "
                       "'-', got ")
           << getNameAttr();
  return success();
}
