//===- ScalarOps.cpp - Scalar arithmetic as C++ ---------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Target/IPU/Poplar/ScalarOps.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "llvm/ADT/StringSwitch.h"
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

/// In a pattern, `{0}` to `{2}` are the operands, `{3}` and `{4}` the bits of
/// the first two, and `{5}` the width of the first. Its value is yet to be
/// wrapped or rounded. Divisions and shifts have been guarded.
static StringRef getPattern(StringRef name) {
  return llvm::StringSwitch<StringRef>(name)
      .Case("addi", "{3} + {4}")
      .Case("subi", "{3} - {4}")
      .Cases({"muli", "mulsi_extended", "mului_extended"}, "{3} * {4}")
      .Case("divsi", "{0} / {1}")
      .Case("divui", "{3} / {4}")
      .Case("remsi", "{0} % {1}")
      .Case("remui", "{3} % {4}")
      .Case("ceildivui", "{3} / {4} + ({3} % {4} != 0)")
      .Case("ceildivsi", "{0} / {1} + ({0} % {1} && ({0} ^ {1}) >= 0)")
      .Case("floordivsi", "{0} / {1} - ({0} % {1} && ({0} ^ {1}) < 0)")
      .Case("andi", "{0} & {1}")
      .Case("ori", "{0} | {1}")
      .Case("xori", "{0} ^ {1}")
      .Case("shli", "{3} << {4}")
      .Case("shrsi", "{0} >> {4}")
      .Case("shrui", "{3} >> {4}")
      .Case("minsi", "std::min({0}, {1})")
      .Case("maxsi", "std::max({0}, {1})")
      .Case("minui", "std::min({3}, {4})")
      .Case("maxui", "std::max({3}, {4})")
      .Case("absi", "{0} < 0 ? -{3} : {3}")
      .Case("ctpop", "__builtin_popcountll({3})")
      .Case("ctlz", "{0} ? __builtin_clzll({3}) - 64 + {5} : {5}")
      .Case("cttz", "{0} ? __builtin_ctzll({3}) : {5}")
      .Cases({"extsi", "trunci", "index_cast", "extf", "truncf", "sitofp"},
             "{0}")
      .Cases({"extui", "index_castui", "uitofp"}, "{3}")
      .Cases({"fptosi", "fptoui"}, "toInteger({0})")
      .Case("addf", "{0} + {1}")
      .Case("subf", "{0} - {1}")
      .Case("mulf", "{0} * {1}")
      .Case("divf", "{0} / {1}")
      .Case("negf", "-{0}")
      .Case("remf", "std::fmod({0}, {1})")
      .Case("minnumf", "std::fmin({0}, {1})")
      .Case("maxnumf", "std::fmax({0}, {1})")
      .Case("minimumf", "getMinimum({0}, {1})")
      .Case("maximumf", "-getMinimum(-{0}, -{1})")
      .Case("clampf", "getMinimum(-getMinimum(-{0}, -{1}), {2})")
      .Case("absf", "std::fabs({0})")
      .Case("roundeven", "std::nearbyint({0})")
      .Case("rsqrt", "1 / std::sqrt({0})")
      .Cases({"powf", "fpowi"}, "std::pow({0}, {1})")
      .Default("");
}

/// The ops of `math` whose name and operands are those of a function of C++.
static constexpr StringLiteral kFunctions[] = {
    "acos",  "acosh", "asin",  "asinh",    "atan",  "atan2", "atanh",
    "cbrt",  "ceil",  "cos",   "copysign", "cosh",  "erf",   "erfc",
    "exp",   "exp2",  "expm1", "floor",    "fma",   "log",   "log10",
    "log1p", "log2",  "round", "isfinite", "isinf", "isnan", "sin",
    "sinh",  "sqrt",  "tan",   "tanh",     "trunc"};

static StringRef getPattern(arith::CmpIOp op) {
  // In the order of the predicates.
  static constexpr StringLiteral patterns[] = {
      "{0} == {1}", "{0} != {1}", "{0} < {1}",  "{0} <= {1}", "{0} > {1}",
      "{0} >= {1}", "{3} < {4}",  "{3} <= {4}", "{3} > {4}",  "{3} >= {4}"};
  return patterns[static_cast<size_t>(op.getPredicate())];
}

static StringRef getPattern(arith::CmpFOp op) {
  static constexpr StringLiteral patterns[] = {
      // clang-format off
      "false", "{0} == {1}", "{0} > {1}", "{0} >= {1}", "{0} < {1}",
      "{0} <= {1}", "std::islessgreater({0}, {1})",
      "!std::isunordered({0}, {1})", "!std::islessgreater({0}, {1})",
      "!({0} <= {1})", "!({0} < {1})", "!({0} >= {1})", "!({0} > {1})",
      "{0} != {1}", "std::isunordered({0}, {1})", "true"
      // clang-format on
  };
  return patterns[static_cast<size_t>(op.getPredicate())];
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

  auto getOperand = [&](size_t index) {
    return operands[index % operands.size()];
  };
  auto getOperandBits = [&](size_t index) {
    return spellToBits(op->getOperand(index % operands.size()).getType(),
                       getOperand(index));
  };
  auto expand = [&](StringRef pattern) -> std::string {
    return formatv(/*Validate=*/false, pattern.data(), getOperand(0),
                   getOperand(1), getOperand(2), getOperandBits(0),
                   getOperandBits(1), getBits(op->getOperand(0).getType()));
  };
  auto finish = [&](const std::string &value) -> std::string {
    if (isa<FloatType>(type))
      return formatv("{0}.round({1})", getFormat(type), value);
    return spellFromBits(type, value);
  };

  StringRef name = op->getName().stripDialect();
  if (isa<arith::BitcastOp>(op))
    return {spellFromBits(type, getOperandBits(0))};
  if (auto compare = dyn_cast<arith::CmpIOp>(op))
    return {finish(expand(getPattern(compare)))};
  if (auto compare = dyn_cast<arith::CmpFOp>(op))
    return {finish(expand(getPattern(compare)))};
  if (llvm::is_contained(kFunctions, name))
    return {finish(formatv("std::{0}({1})", name, llvm::join(operands, ", ")))};
  StringRef pattern = getPattern(name);
  if (pattern.empty())
    return {};
  SmallVector<std::string> results{finish(expand(pattern))};
  if (isa<arith::MulSIExtendedOp>(op))
    results.push_back(finish(expand("uint64_t(Wide({0}) * {1} >> {5})")));
  if (isa<arith::MulUIExtendedOp>(op))
    results.push_back(
        finish(expand("uint64_t(__uint128_t({3}) * {4} >> {5})")));
  return results;
}
