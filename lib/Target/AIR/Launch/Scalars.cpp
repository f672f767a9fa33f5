//===- Scalars.cpp - Scalar host ops, as C --------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Target/AIR/Launch/Scalars.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"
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

std::string tile::spellUnsignedInC(StringRef name, Type type) {
  if (type.isInteger(1))
    return name.str();
  return formatv("(u{0}){1}", getCType(type), name);
}

std::string tile::quoteInC(StringRef text) {
  std::string literal = "\"";
  llvm::raw_string_ostream os(literal);
  for (unsigned char c : text) {
    // Two question marks would start a trigraph.
    if (llvm::isPrint(c) && !StringRef("\"\\?").contains(c))
      os << c;
    else
      os << llvm::format("\\%03o", c);
  }
  return literal + '"';
}

/// In a pattern, {0} and {1} are the operands, {2} and {3} the same as unsigned
/// numbers, {4} their type and {5} the result's. It is empty for an unknown op.
/// Divisors and shifts have been guarded.
static std::string getArithPattern(StringRef name) {
  return llvm::StringSwitch<const char *>(name)
      .Cases({"addi", "addf"}, "{0} + {1}")
      .Cases({"subi", "subf"}, "{0} - {1}")
      .Cases({"muli", "mulf"}, "{0} * {1}")
      .Cases({"divsi", "divf"}, "{0} / {1}")
      .Case("remsi", "{0} % {1}")
      .Case("divui", "{2} / {3}")
      .Case("remui", "{2} % {3}")
      .Case("ceildivui", "{2} / {3} + ({2} % {3} != 0)")
      .Case("ceildivsi",
            "{0} / {1} + ({0} % {1} != 0 && ({0} < 0) == ({1} < 0))")
      .Case("floordivsi",
            "{0} / {1} - ({0} % {1} != 0 && ({0} < 0) != ({1} < 0))")
      .Case("andi", "{0} & {1}")
      .Case("ori", "{0} | {1}")
      .Case("xori", "{0} ^ {1}")
      .Case("shli", "(uint64_t){0} << {1}")
      .Case("shrsi", "(int64_t){0} >> {1}")
      .Case("shrui", "{2} >> {1}")
      .Case("minsi", "{0} < {1} ? {0} : {1}")
      .Case("maxsi", "{0} > {1} ? {0} : {1}")
      .Case("minui", "{2} < {3} ? {0} : {1}")
      .Case("maxui", "{2} > {3} ? {0} : {1}")
      .Case("negf", "-{0}")
      .Case("remf", "fmod({0}, {1})")
      .Case("minnumf", "fmin({0}, {1})")
      .Case("maxnumf", "fmax({0}, {1})")
      .Case("minimumf", "{0} != {0} || {0} < {1} || ({0} == {1} && "
                        "signbit((double){0})) ? {0} : {1}")
      .Case("maximumf", "{0} != {0} || {0} > {1} || ({0} == {1} && "
                        "signbit((double){1})) ? {0} : {1}")
      .Cases({"extsi", "trunci", "index_cast", "extf", "truncf", "sitofp"},
             "{0}")
      .Cases({"extui", "index_castui", "uitofp"}, "{2}")
      .Case("fptosi", "(int64_t){0}")
      .Case("fptoui", "(uint64_t){0}")
      .Case("bitcast", "(union {{ {4} from; {5} to; }){{{0}}.to")
      .Default("");
}

static std::string getComparisonPattern(arith::CmpIPredicate predicate) {
  static constexpr const char *patterns[] = {
      "{0} == {1}", "{0} != {1}", "{0} < {1}",  "{0} <= {1}", "{0} > {1}",
      "{0} >= {1}", "{2} < {3}",  "{2} <= {3}", "{2} > {3}",  "{2} >= {3}"};
  return patterns[static_cast<size_t>(predicate)];
}

static std::string getComparisonPattern(arith::CmpFPredicate predicate) {
  static constexpr const char *patterns[] = {
      // False, then the ordered ones.
      "false", "{0} == {1}", "{0} > {1}", "{0} >= {1}", "{0} < {1}",
      "{0} <= {1}", "{0} < {1} || {0} > {1}", "{0} == {0} && {1} == {1}",
      // The unordered ones, then true.
      "!({0} < {1} || {0} > {1})", "!({0} <= {1})", "!({0} < {1})",
      "!({0} >= {1})", "!({0} > {1})", "{0} != {1}", "{0} != {0} || {1} != {1}",
      "true"};
  return patterns[static_cast<size_t>(predicate)];
}

/// Functions of floats are computed in `double`, and then rounded.
static std::string getMathPattern(StringRef name) {
  if (llvm::is_contained<StringRef>(
          {"acos",  "acosh", "asin", "asinh", "atan",  "atanh", "cbrt",
           "ceil",  "cos",   "cosh", "erf",   "erfc",  "exp",   "exp2",
           "expm1", "floor", "log",  "log10", "log1p", "log2",  "round",
           "sin",   "sinh",  "sqrt", "tan",   "tanh",  "trunc"},
          name))
    return name.str() + "({0})";
  return llvm::StringSwitch<const char *>(name)
      .Case("absf", "fabs({0})")
      .Case("absi", "{0} < 0 ? -{0} : {0}")
      .Case("atan2", "atan2({0}, {1})")
      .Case("copysign", "copysign({0}, {1})")
      .Case("powf", "pow({0}, {1})")
      .Case("roundeven", "rint({0})")
      .Case("rsqrt", "1 / sqrt({0})")
      .Default("");
}

static std::string getPattern(Operation *op) {
  if (auto comparison = dyn_cast<arith::CmpIOp>(op))
    return getComparisonPattern(comparison.getPredicate());
  if (auto comparison = dyn_cast<arith::CmpFOp>(op))
    return getComparisonPattern(comparison.getPredicate());
  StringRef name = op->getName().stripDialect();
  if (op->getName().getDialectNamespace() == "math")
    return getMathPattern(name);
  return isa<arith::ArithDialect>(op->getDialect()) ? getArithPattern(name)
                                                    : "";
}

std::optional<std::string> tile::spellOpInC(Operation *op,
                                            ArrayRef<std::string> operands) {
  std::string pattern = getPattern(op);
  if (pattern.empty())
    return std::nullopt;
  Type from = op->getOperand(0).getType(), to = op->getResult(0).getType();
  // As a signed number, true is -1. Logic does not care.
  bool isLogic = isa<arith::AndIOp, arith::OrIOp, arith::XOrIOp>(op);
  auto asSigned = [&](const std::string &name) {
    return from.isInteger(1) && !isLogic ? "(-" + name + ")" : name;
  };
  const std::string &first = operands.front(), &second = operands.back();
  std::string value = formatv(
      /*Validate=*/false, pattern.c_str(), asSigned(first), asSigned(second),
      spellUnsignedInC(first, from), spellUnsignedInC(second, from),
      getCType(from), getCType(to));
  if (to.isInteger(1) && !isLogic && !isa<arith::CmpIOp, arith::CmpFOp>(op))
    return "(" + value + ") & 1";
  return value;
}
