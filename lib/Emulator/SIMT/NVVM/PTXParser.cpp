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

static PTXOperand takeOperand(StringRef &text) {
  PTXOperand operand;
  operand.isAddress = text.consume_front("[");
  if (!operand.isAddress && !text.consume_front("{")) {
    operand.terms.push_back(takeUntil(text, ","));
    return operand;
  }
  StringRef closer = operand.isAddress ? "]" : "}";
  for (StringRef term :
       split(takeUntil(text, closer), operand.isAddress ? '+' : ','))
    operand.terms.push_back(term.trim());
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
    else
      statements.push_back(parseStatement(takeUntil(text, ";")));
  }
  return statements;
}
