//===- Syntax.cpp - The pieces of assembly text ---------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Emulator/IPU/Syntax.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"

using namespace llvm;
using namespace mlir::tile::ipu;
using namespace mlir::tile::ipu::sim;

static bool isSymbolCharacter(char c) {
  return isAlnum(c) || c == '_' || c == '.';
}

/// Removes and returns what comes before the first of `stops` or a comment,
/// outside of strings.
static StringRef takeUntil(StringRef &text, StringRef stops) {
  size_t end = 0;
  for (bool inString = false; end < text.size(); ++end) {
    char c = text[end];
    if (!inString &&
        (stops.contains(c) || c == '#' || text.substr(end).starts_with("//")))
      break;
    inString ^= c == '"';
    end += inString && c == '\\';
  }
  StringRef taken = text.take_front(end);
  text = text.substr(end);
  return taken.trim();
}

std::vector<Statement> sim::splitStatements(StringRef text) {
  std::vector<Statement> statements;
  text.consume_front("\xEF\xBB\xBF");
  unsigned line = 0;
  for (StringRef rest : split(text, '\n')) {
    ++line;
    while (!(rest = rest.ltrim(" \t\r;")).empty() && !rest.starts_with("#") &&
           !rest.starts_with("//")) {
      Statement &statement = statements.emplace_back();
      statement.line = line;
      size_t length = rest.take_while(isSymbolCharacter).size();
      bool hasOperands = length > 0 && !rest.substr(length).starts_with(":");
      statement.head = rest.take_front(length + !hasOperands);
      rest = rest.drop_front(statement.head.size());
      if (!hasOperands)
        continue;
      do
        statement.operands.push_back(takeUntil(rest, ",;{}"));
      while (rest.consume_front(","));
      if (statement.operands.size() == 1 && statement.operands[0].empty())
        statement.operands.clear();
    }
  }
  return statements;
}

namespace {
/// Arithmetic wraps. The first problem is kept, and the value is then junk.
struct ExpressionParser {
  static constexpr unsigned kMaxDepth = 100;

  StringRef text;
  const StringMap<int64_t> &symbols;
  std::string problem = {};

  uint64_t fail(const Twine &message) {
    if (problem.empty())
      problem = message.str();
    text = "";
    return 0;
  }

  bool consume(StringRef token) {
    return (text = text.ltrim()).consume_front(token);
  }

  uint64_t parseFactor(unsigned depth) {
    if (depth > kMaxDepth)
      return fail("too much nesting");
    if (consume("-"))
      return -parseFactor(depth + 1);
    if (consume("(")) {
      uint64_t value = parseSum(depth + 1);
      return consume(")") ? value : fail("expected ')'");
    }
    StringRef word = text.take_while(isSymbolCharacter);
    text = text.drop_front(word.size());
    if (uint64_t value = 0; to_integer(word, value))
      return value;
    if (word.empty())
      return fail("expected a number or a symbol");
    auto symbol = symbols.find(word);
    return symbol == symbols.end() ? fail("undefined symbol '" + word + "'")
                                   : symbol->second;
  }

  uint64_t parseProduct(unsigned depth) {
    uint64_t value = parseFactor(depth);
    while (true) {
      if (consume("*")) {
        value *= parseFactor(depth);
      } else if (consume("/")) {
        int64_t divisor = parseFactor(depth);
        value = divisor > 0 ? static_cast<int64_t>(value) / divisor
                            : fail("a divisor must be positive");
      } else {
        return value;
      }
    }
  }

  uint64_t parseSum(unsigned depth) {
    uint64_t value = parseProduct(depth);
    while (true) {
      if (consume("+"))
        value += parseProduct(depth);
      else if (consume("-"))
        value -= parseProduct(depth);
      else
        return value;
    }
  }
};
} // namespace

Expected<int64_t> sim::evaluate(StringRef expression,
                                const StringMap<int64_t> &symbols) {
  ExpressionParser parser{expression, symbols};
  int64_t value = parser.parseSum(0);
  if (!parser.text.empty())
    parser.fail("unexpected '" + parser.text + "'");
  if (!parser.problem.empty())
    return createStringError(parser.problem + " in '" + expression + "'");
  return value;
}

Expected<std::string> sim::parseString(StringRef text) {
  if (!text.consume_front("\"") || !text.consume_back("\""))
    return createStringError("expected a string");
  std::string bytes;
  while (!text.empty()) {
    bool isEscaped = text.size() > 1 && text.consume_front("\\");
    StringRef digits = text.take_front(isEscaped ? 3 : 0).take_while(isDigit);
    if (uint8_t byte = 0; to_integer(digits, byte, 8)) {
      bytes += static_cast<char>(byte);
      text = text.drop_front(digits.size());
      continue;
    }
    size_t control = isEscaped ? StringRef("bfnrt").find(text[0]) : text.npos;
    bytes += control == text.npos ? text[0] : "\b\f\n\r\t"[control];
    text = text.drop_front();
  }
  return bytes;
}

std::optional<Operand> sim::parseRegisters(StringRef text) {
  Operand operand{Operand::Kind::Registers};
  if (text.consume_back(":B"))
    operand.kind = Operand::Kind::Broadcast;
  else if (text.consume_back(":BL"))
    operand.kind = Operand::Kind::BroadcastLower;
  else if (text.consume_back(":BU"))
    operand.kind = Operand::Kind::BroadcastUpper;
  text = StringSwitch<StringRef>(text)
             .Case("$bp", "$m8")
             .Case("$fp", "$m9")
             .Case("$lr", "$m10")
             .Case("$sp", "$m11")
             .Case("$mworker_base", "$m12")
             .Case("$mvertex_base", "$m13")
             .Case("$mzero", "$m15")
             .Case("$azero", "$a15")
             .Case("$azeros", "$a14:15")
             .Default(text);

  bool isA = text.consume_front("$a");
  if (!isA && !text.consume_front("$m"))
    return std::nullopt;
  unsigned words = !isA                      ? 1
                   : text.consume_front("p") ? 2
                   : text.consume_front("q") ? 4
                                             : 1;
  uint8_t index = 0, last = 0;
  if (text.consumeInteger(10, index))
    return std::nullopt;
  unsigned first = index * words;
  if (words == 1 && text.consume_front(":")) {
    if (text.consumeInteger(10, last) || last <= first)
      return std::nullopt;
    words = last - first + 1;
  }
  if (!text.empty() || !is_contained({1u, 2u, 4u}, words) || first % words ||
      first >= kFirstA)
    return std::nullopt;
  operand.words = words;
  operand.value = first + (isA ? kFirstA : 0);
  return operand;
}

std::string sim::getRegisterName(unsigned number) {
  return (number < kFirstA ? "$m" : "$a") + utostr(number % kFirstA);
}
