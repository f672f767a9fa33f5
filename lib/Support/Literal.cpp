//===- Literal.cpp - Scalars on the command line --------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Support/Literal.h"

#include "mlir/IR/BuiltinTypes.h"
#include "llvm/ADT/APFloat.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Regex.h"

using namespace mlir;
using namespace mlir::tile;
using llvm::createStringError;
using llvm::formatv;

/// Removes a sign, and returns whether it was a minus.
static bool consumeSign(StringRef &text) {
  return !text.consume_front("+") && text.consume_front("-");
}

static llvm::Expected<uint64_t> parseBoolean(StringRef text) {
  if (text == "1" || text.equals_insensitive("true"))
    return 1;
  if (text == "0" || text.equals_insensitive("false"))
    return 0;
  return createStringError("expected true, false, 1 or 0, got '" + text + "'");
}

static llvm::Expected<uint64_t> parseInteger(StringRef text, unsigned width) {
  StringRef digits = text;
  bool negative = consumeSign(digits);
  unsigned radix = digits.consume_front_insensitive("0x") ? 16 : 10;
  APInt magnitude;
  if (digits.getAsInteger(radix, magnitude))
    return createStringError("expected an integer, got '" + text + "'");
  uint64_t highest = llvm::maxUIntN(width);
  if (magnitude.ugt(negative ? highest / 2 + 1 : highest))
    return createStringError(formatv("{0} is outside the range {1} to {2}",
                                     text, llvm::minIntN(width), highest));
  uint64_t value = magnitude.getZExtValue();
  return (negative ? -value : value) & highest;
}

static llvm::Expected<uint64_t> parseFloat(StringRef text, FloatType type) {
  std::string lowerCase = text.lower();
  StringRef digits = lowerCase;
  bool negative = consumeSign(digits);
  // APFloat alone would also take unfinished numbers, such as "1e" and "e5".
  llvm::Regex number("^(inf|infinity|nan"
                     "|([0-9]+\\.?[0-9]*|\\.[0-9]+)(e[-+]?[0-9]+)?"
                     "|0x[0-9a-f]+\\.?[0-9a-f]*p[-+]?[0-9]+)$");
  if (!number.match(digits))
    return createStringError("expected a number, inf or nan, got '" + text +
                             "'");
  APFloat value(type.getFloatSemantics());
  llvm::Expected<APFloat::opStatus> status = value.convertFromString(
      digits == "infinity" ? "inf" : digits, APFloat::rmNearestTiesToEven);
  if (!status)
    return status.takeError();
  if (*status & APFloat::opOverflow)
    return createStringError(
        formatv("{0} is outside the range of {1}; the largest number is {2}",
                text, type, APFloat::getLargest(type.getFloatSemantics())));
  return (negative ? -value : value).bitcastToAPInt().getZExtValue();
}

llvm::Expected<uint64_t> tile::parseLiteral(StringRef text, Type type) {
  if (auto real = dyn_cast<FloatType>(type))
    return parseFloat(text, real);
  if (type.isInteger(1))
    return parseBoolean(text);
  return parseInteger(text, type.isIndex() ? 64 : type.getIntOrFloatBitWidth());
}
