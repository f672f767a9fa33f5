//===- Scalars.cpp - Scalar host ops, as C --------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Target/AIR/Launch/Scalars.h"

#include "Target/CSpelling.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "llvm/Support/Format.h"
#include "llvm/Support/FormatVariadic.h"

using namespace mlir;
using namespace mlir::tile;
using llvm::formatv;

StringRef tile::getCType(Type type) {
  if (type.isBF16())
    return "__bf16";
  bool isFloat = isa<FloatType>(type);
  switch (type.isIndex() ? 64 : type.getIntOrFloatBitWidth()) {
  case 1:
    return "bool";
  case 8:
    return "int8_t";
  case 16:
    return isFloat ? "_Float16" : "int16_t";
  case 32:
    return isFloat ? "float" : "int32_t";
  default:
    return isFloat ? "double" : "int64_t";
  }
}

std::string tile::spellConstantInC(TypedAttr value) {
  if (auto number = dyn_cast<FloatAttr>(value)) {
    double x = number.getValueAsDouble();
    std::string magnitude = std::isnan(x) ? "NAN" : "INFINITY";
    if (std::isfinite(x))
      llvm::raw_string_ostream(magnitude.erase())
          << llvm::format("%a", std::fabs(x));
    return formatv("(({0}){1}{2})", getCType(value.getType()),
                   std::signbit(x) ? "-" : "", magnitude);
  }
  APInt bits = cast<IntegerAttr>(value).getValue();
  if (bits.getBitWidth() == 1)
    return bits.isOne() ? "true" : "false";
  int64_t x = bits.getSExtValue();
  if (x == INT64_MIN)
    return "INT64_MIN";
  return formatv(x < 0 ? "({0})" : "{0}", x);
}

static std::string spellUnsignedInC(StringRef name, Type type) {
  if (type.isInteger(1))
    return name.str();
  return formatv("(u{0}){1}", getCType(type), name);
}

SmallVector<std::string> tile::spellResultsInC(Operation *op,
                                               ArrayRef<std::string> operands) {
  if (operands.empty() || op->getNumResults() == 0)
    return {};
  Type type = op->getResult(0).getType();
  if (isa<arith::BitcastOp>(op))
    return {formatv("(union {{ {0} from; {1} to; }){{{2}}.to",
                    getCType(op->getOperand(0).getType()), getCType(type),
                    operands.front())};

  // Without casts, these are easier to read and just as right.
  bool isLogic = isa<arith::AndIOp, arith::OrIOp, arith::XOrIOp>(op);
  bool wraps = isa<arith::AddIOp, arith::MulIOp, arith::SubIOp>(op);
  SmallVector<std::string> numbers, bits;
  for (auto [operand, name] : llvm::zip(op->getOperands(), operands)) {
    // As a signed number, true is -1.
    bool negates = operand.getType().isInteger(1) && !isLogic;
    numbers.push_back(negates ? "(-" + name + ")" : name);
    bits.push_back(wraps || !operand.getType().isIntOrIndex()
                       ? name
                       : spellUnsignedInC(name, operand.getType()));
  }
  SmallVector<std::string> results = spellOpInC(op, numbers, bits);
  if (type.isInteger(1) && !isLogic && !isa<arith::CmpIOp, arith::CmpFOp>(op))
    for (std::string &value : results)
      value = formatv("({0}) & 1", value);
  return results;
}
