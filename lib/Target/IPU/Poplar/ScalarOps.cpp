//===- ScalarOps.cpp - Scalar arithmetic as C++ ---------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Target/IPU/Poplar/ScalarOps.h"

#include "Target/CSpelling.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "llvm/Support/FormatVariadic.h"

using namespace mlir;
using namespace mlir::tile;
using llvm::formatv;

static unsigned getBits(Type type) {
  return type.isIntOrFloat() ? type.getIntOrFloatBitWidth() : 64;
}

static StringRef getFormat(Type type) {
  if (getBits(type) == 16)
    return type.isF16() ? "kF16" : "kBF16";
  return type.isF32() ? "kF32" : "kF64";
}

std::string ipu::spellInteger(int64_t value) {
  return value == INT64_MIN ? "INT64_MIN" : std::to_string(value);
}

std::string ipu::spellConstant(TypedAttr value) {
  if (auto integer = dyn_cast<IntegerAttr>(value))
    return spellInteger(integer.getValue().getSExtValue());
  APInt bits = cast<FloatAttr>(value).getValue().bitcastToAPInt();
  return spellFromBits(value.getType(),
                       formatv("{0:x}", bits.getZExtValue()).str());
}

std::string ipu::spellToBits(Type type, StringRef value) {
  if (isa<FloatType>(type))
    return formatv("{0}.toBits({1})", getFormat(type), value);
  return formatv("toUnsigned({0}, {1})", value, getBits(type));
}

std::string ipu::spellFromBits(Type type, StringRef bits) {
  if (isa<FloatType>(type))
    return formatv("{0}.fromBits({1})", getFormat(type), bits);
  return formatv("wrap({0}, {1})", bits, getBits(type));
}

SmallVector<std::string> ipu::spellScalarOp(Operation *op,
                                            ArrayRef<std::string> operands) {
  if (op->getNumResults() == 0)
    return {};
  Type type = op->getResult(0).getType();
  if (auto constant = dyn_cast<arith::ConstantOp>(op))
    return {constant->use_empty() ? "" : spellConstant(constant.getValue())};
  if (isa<arith::SelectOp>(op))
    return {formatv("{0} ? {1} : {2}", operands[0], operands[1], operands[2])};
  if (operands.empty())
    return {};

  SmallVector<std::string> bits;
  for (auto [operand, name] : llvm::zip(op->getOperands(), operands))
    bits.push_back(spellToBits(operand.getType(), name));
  if (isa<arith::BitcastOp>(op))
    return {spellFromBits(type, bits.front())};
  SmallVector<std::string> results = spellOpInC(op, operands, bits);
  for (std::string &value : results)
    value = isa<FloatType>(type)
                ? formatv("{0}.round({1})", getFormat(type), value).str()
                : spellFromBits(type, value);
  return results;
}
