//===- Scalars.cpp - Elements as numbers ----------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Emulator/Reference/Scalars.h"

#include "mlir/IR/BuiltinTypes.h"
#include "mlir/IR/TypeUtilities.h"

#include <bit>
#include <cmath>

using namespace mlir;
using namespace mlir::tile;
using namespace mlir::tile::reference;
using vector::CombiningKind;

ScalarFormat::ScalarFormat(Type type) {
  Type element = getElementTypeOrSelf(type);
  width = element.isIndex() ? 64 : element.getIntOrFloatBitWidth();
  if (auto real = dyn_cast<FloatType>(element))
    semantics = &real.getFloatSemantics();
}

double ScalarFormat::decodeDouble(uint64_t bits) const {
  if (width == 64)
    return std::bit_cast<double>(bits);
  if (width == 32)
    return std::bit_cast<float>(static_cast<uint32_t>(bits));
  return decode<APFloat>(bits).convertToDouble();
}

uint64_t ScalarFormat::encode(APFloat value) const {
  bool inexact = false;
  value.convert(*semantics, APFloat::rmNearestTiesToEven, &inexact);
  return value.bitcastToAPInt().getZExtValue();
}

uint64_t ScalarFormat::encode(double value) const {
  if (width == 64)
    return std::bit_cast<uint64_t>(value);
  if (width == 32)
    return std::bit_cast<uint32_t>(static_cast<float>(value));
  return encode(APFloat(value));
}

double reference::minimum(double a, double b) {
  if (std::isnan(a) || std::isnan(b))
    return a + b;
  return a < b || (a == b && std::signbit(a)) ? a : b;
}

double reference::maximum(double a, double b) { return -minimum(-a, -b); }

double reference::minimumNumber(double a, double b) {
  return minimum(std::isnan(a) ? b : a, std::isnan(b) ? a : b);
}

double reference::maximumNumber(double a, double b) {
  return -minimumNumber(-a, -b);
}

APInt reference::combine(CombiningKind kind, const APInt &a, const APInt &b) {
  switch (kind) {
  case CombiningKind::ADD:
    return a + b;
  case CombiningKind::MUL:
    return a * b;
  case CombiningKind::MINSI:
    return llvm::APIntOps::smin(a, b);
  case CombiningKind::MINUI:
    return llvm::APIntOps::umin(a, b);
  case CombiningKind::MAXSI:
    return llvm::APIntOps::smax(a, b);
  case CombiningKind::MAXUI:
    return llvm::APIntOps::umax(a, b);
  case CombiningKind::AND:
    return a & b;
  case CombiningKind::OR:
    return a | b;
  case CombiningKind::XOR:
    return a ^ b;
  default:
    llvm_unreachable("not a kind for integers");
  }
}

double reference::combine(CombiningKind kind, double a, double b) {
  switch (kind) {
  case CombiningKind::ADD:
    return a + b;
  case CombiningKind::MUL:
    return a * b;
  case CombiningKind::MINNUMF:
    return minimumNumber(a, b);
  case CombiningKind::MAXNUMF:
    return maximumNumber(a, b);
  case CombiningKind::MINIMUMF:
    return minimum(a, b);
  case CombiningKind::MAXIMUMF:
    return maximum(a, b);
  default:
    llvm_unreachable("not a kind for floats");
  }
}
