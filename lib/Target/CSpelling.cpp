//===- CSpelling.cpp - Scalar host ops as source text ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Target/CSpelling.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/Format.h"
#include "llvm/Support/FormatVariadic.h"

using namespace mlir;
using llvm::formatv;

/// A NaN wins, and -0 is less than +0.
static std::string spellExtreme(StringRef a, StringRef b, bool isMaximum) {
  return formatv("({0} != {0} || {0} {2} {1} || ({0} == {1} && "
                 "__builtin_signbit((double){3})) ? {0} : {1})",
                 a, b, isMaximum ? '>' : '<', isMaximum ? b : a);
}

/// In a pattern, `{0}` to `{2}` are the operands, `{3}` and `{4}` the bits of
/// the first two, and `{5}` the width of the first. Divisions and shifts have
/// been guarded.
static std::string getPattern(StringRef name) {
  return llvm::StringSwitch<std::string>(name)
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
      .Case("shrsi", "(int64_t){0} >> {4}")
      .Case("shrui", "{3} >> {4}")
      .Case("minsi", "{0} < {1} ? {0} : {1}")
      .Case("maxsi", "{0} > {1} ? {0} : {1}")
      .Case("minui", "{3} < {4} ? {3} : {4}")
      .Case("maxui", "{3} > {4} ? {3} : {4}")
      .Case("absi", "{0} < 0 ? -{3} : {3}")
      .Case("ctpop", "__builtin_popcountll({3})")
      .Case("ctlz", "{0} ? __builtin_clzll({3}) - 64 + {5} : {5}")
      .Case("cttz", "{0} ? __builtin_ctzll({3}) : {5}")
      .Cases({"extsi", "trunci", "index_cast", "extf", "truncf", "sitofp"},
             "{0}")
      .Cases({"extui", "index_castui", "uitofp"}, "{3}")
      // What no 64-bit integer can hold gives zero.
      .Cases({"fptosi", "fptoui"},
             "{0} >= 0 && {0} < 0x1p64 ? (uint64_t){0} : "
             "{0} < 0 && {0} >= -0x1p63 ? (uint64_t)(int64_t){0} : 0")
      .Case("addf", "{0} + {1}")
      .Case("subf", "{0} - {1}")
      .Case("mulf", "{0} * {1}")
      .Case("divf", "{0} / {1}")
      .Case("negf", "-({0})")
      .Case("remf", "fmod({0}, {1})")
      .Case("minnumf", "fmin({0}, {1})")
      .Case("maxnumf", "fmax({0}, {1})")
      .Case("minimumf", spellExtreme("{0}", "{1}", /*isMaximum=*/false))
      .Case("maximumf", spellExtreme("{0}", "{1}", /*isMaximum=*/true))
      .Case("clampf",
            spellExtreme(spellExtreme("{0}", "{1}", /*isMaximum=*/true), "{2}",
                         /*isMaximum=*/false))
      .Case("absf", "fabs({0})")
      .Case("roundeven", "nearbyint({0})")
      .Case("rsqrt", "1 / sqrt({0})")
      .Cases({"powf", "fpowi"}, "pow({0}, {1})")
      .Cases({"isfinite", "isinf", "isnan"},
             "__builtin_" + name.str() + "((double){0})")
      .Default("");
}

/// The ops of `math` whose name and operands are those of a function of C.
static constexpr StringLiteral kFunctions[] = {
    "acos",  "acosh", "asin", "asinh",    "atan",  "atan2", "atanh", "cbrt",
    "ceil",  "cos",   "cosh", "copysign", "erf",   "erfc",  "exp",   "exp2",
    "expm1", "floor", "fma",  "log",      "log10", "log1p", "log2",  "round",
    "sin",   "sinh",  "sqrt", "tan",      "tanh",  "trunc"};

static std::string getPattern(Operation *op) {
  // Both are in the order of the predicates.
  static constexpr const char *integerTests[] = {
      "{0} == {1}", "{0} != {1}", "{0} < {1}",  "{0} <= {1}", "{0} > {1}",
      "{0} >= {1}", "{3} < {4}",  "{3} <= {4}", "{3} > {4}",  "{3} >= {4}"};
  static constexpr const char *floatTests[] = {
      // clang-format off
      "0", "{0} == {1}", "{0} > {1}", "{0} >= {1}", "{0} < {1}", "{0} <= {1}",
      "{0} < {1} || {0} > {1}", "{0} == {0} && {1} == {1}",
      "!({0} < {1} || {0} > {1})", "!({0} <= {1})", "!({0} < {1})",
      "!({0} >= {1})", "!({0} > {1})", "{0} != {1}", "{0} != {0} || {1} != {1}",
      "1"
      // clang-format on
  };
  if (auto compare = dyn_cast<arith::CmpIOp>(op))
    return integerTests[static_cast<size_t>(compare.getPredicate())];
  if (auto compare = dyn_cast<arith::CmpFOp>(op))
    return floatTests[static_cast<size_t>(compare.getPredicate())];
  // Through `double` it would round twice.
  if (isa<math::FmaOp>(op) && op->getResult(0).getType().isF32())
    return "fmaf({0}, {1}, {2})";
  StringRef name = op->getName().stripDialect();
  if (!llvm::is_contained(kFunctions, name))
    return getPattern(name);
  static constexpr StringLiteral operands[] = {"{0}", "{1}", "{2}"};
  return name.str() + "(" +
         llvm::join(ArrayRef(operands, op->getNumOperands()), ", ") + ")";
}

SmallVector<std::string> tile::spellOpInC(Operation *op,
                                          ArrayRef<std::string> numbers,
                                          ArrayRef<std::string> bits) {
  std::string pattern = getPattern(op);
  if (pattern.empty())
    return {};
  Type type = op->getOperand(0).getType();
  auto expand = [&](const char *text) -> std::string {
    return formatv(/*Validate=*/false, text, numbers[0],
                   numbers[1 % numbers.size()], numbers.back(), bits[0],
                   bits[1 % bits.size()],
                   type.isIndex() ? 64 : type.getIntOrFloatBitWidth());
  };
  SmallVector<std::string> results = {expand(pattern.c_str())};
  if (isa<arith::MulSIExtendedOp>(op))
    results.push_back(expand("(uint64_t)((__int128_t){0} * {1} >> {5})"));
  if (isa<arith::MulUIExtendedOp>(op))
    results.push_back(expand("(uint64_t)((__uint128_t){3} * {4} >> {5})"));
  return results;
}

std::string tile::quoteInC(StringRef text) {
  std::string literal = "\"";
  llvm::raw_string_ostream os(literal);
  for (unsigned char c : text) {
    // Two question marks would start a trigraph.
    if (StringRef("\"\\?").contains(c))
      os << '\\' << c;
    else if (llvm::isPrint(c))
      os << c;
    else
      os << llvm::format("\\%03o", c);
  }
  return literal + '"';
}
