//===- PTXParser.cpp - Splits inline PTX into statements ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Emulator/SIMT/NVVM/PTXParser.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace mlir::tile::simt;
using namespace mlir::tile::simt::nvvm;

/// Removes and returns what comes before the next of `delimiters`.
static StringRef takeUntil(StringRef &text, StringRef delimiters) {
  StringRef taken = text.take_front(text.find_first_of(delimiters));
  text = text.drop_front(taken.size()).ltrim();
  return taken.trim();
}

static StringRef takeWord(StringRef &text) { return takeUntil(text, " \t\n"); }

static void addTerms(SmallVectorImpl<StringRef> &terms, StringRef list,
                     char separator) {
  do
    terms.push_back(list.split(separator).first.trim());
  while (!(list = list.split(separator).second).empty());
}

static PTXOperand takeOperand(StringRef &text) {
  PTXOperand operand;
  operand.isAddress = text.consume_front("[");
  if (!operand.isAddress && !text.consume_front("{")) {
    addTerms(operand.terms, takeUntil(text, ","), '|');
    return operand;
  }
  StringRef closer = operand.isAddress ? "]" : "}";
  StringRef inside = takeUntil(text, closer);
  if (operand.isAddress) {
    auto [sum, coordinates] = inside.split(',');
    addTerms(operand.terms, sum, '+');
    if (!coordinates.empty())
      addTerms(operand.coordinates, coordinates.trim(" \t{}"), ',');
  } else {
    addTerms(operand.terms, inside, ',');
  }
  text.consume_front(closer);
  text = text.ltrim();
  return operand;
}

static PTXStatement parseStatement(StringRef text) {
  PTXStatement statement = {.text = text};
  if (text.consume_front("@"))
    statement.guard = takeWord(text);
  StringRef opcode = takeWord(text);
  statement.name = opcode.take_front(opcode.find('.', 1));
  statement.modifiers = opcode.drop_front(statement.name.size());
  if (opcode == ".reg")
    statement.modifiers = takeWord(text);
  while (!text.empty()) {
    statement.operands.push_back(takeOperand(text));
    text.consume_front(",");
    text = text.ltrim();
  }
  return statement;
}

SmallVector<PTXStatement, 4> nvvm::parsePTX(StringRef text) {
  SmallVector<PTXStatement, 4> statements;
  while (!(text = text.ltrim(" \t\r\n;{}")).empty()) {
    if (text.starts_with("//"))
      takeUntil(text, "\n");
    else if (StringRef rest = text; takeWord(rest).ends_with(":"))
      statements.push_back({.name = takeWord(text)});
    else
      statements.push_back(parseStatement(takeUntil(text, ";")));
  }
  return statements;
}
