//===- Identity.cpp - The identities of reductions ------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Dialect/Tile/Transforms/Identity.h"

using namespace mlir;
using vector::CombiningKind;

TypedAttr tile::getIdentity(CombiningKind kind, Type type) {
  if (auto real = dyn_cast<FloatType>(type)) {
    const llvm::fltSemantics &format = real.getFloatSemantics();
    switch (kind) {
    case CombiningKind::ADD:
      return FloatAttr::get(type, -0.0);
    case CombiningKind::MUL:
      return FloatAttr::get(type, 1.0);
    case CombiningKind::MINNUMF:
    case CombiningKind::MAXNUMF:
      return FloatAttr::get(type, APFloat::getQNaN(format));
    default:
      return FloatAttr::get(
          type, APFloat::getInf(format, kind == CombiningKind::MAXIMUMF));
    }
  }
  unsigned bits = type.isIndex() ? 64 : type.getIntOrFloatBitWidth();
  switch (kind) {
  case CombiningKind::MUL:
    return IntegerAttr::get(type, 1);
  case CombiningKind::MINSI:
    return IntegerAttr::get(type, APInt::getSignedMaxValue(bits));
  case CombiningKind::MAXSI:
    return IntegerAttr::get(type, APInt::getSignedMinValue(bits));
  case CombiningKind::MINUI:
  case CombiningKind::AND:
    return IntegerAttr::get(type, APInt::getAllOnes(bits));
  default:
    return IntegerAttr::get(type, 0);
  }
}
