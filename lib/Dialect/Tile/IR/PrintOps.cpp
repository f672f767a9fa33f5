//===- PrintOps.cpp - Output for debugging --------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Dialect/Tile/IR/PrintFormat.h"
#include "tile/Dialect/Tile/IR/Tile.h"

using namespace mlir;
using namespace mlir::tile;

std::optional<std::vector<std::string>>
tile::splitPrintFormat(StringRef format) {
  std::vector<std::string> texts(1);
  while (!format.empty()) {
    if (format.consume_front("{}")) {
      texts.emplace_back();
      continue;
    }
    char next = format.front();
    texts.back() += next;
    if (format.consume_front("{{") || format.consume_front("}}"))
      continue;
    if (next == '{' || next == '}')
      return std::nullopt;
    format = format.drop_front();
  }
  return texts;
}

LogicalResult PrintOp::verify() {
  // C1
  std::optional<std::vector<std::string>> texts = splitPrintFormat(getFormat());
  if (!texts)
    return emitOpError("has a stray brace in ")
           << getFormatAttr()
           << "; write {} for a value, and {{ or }} for a brace";
  // C2
  if (texts->size() - 1 != getValues().size())
    return emitOpError("expects one value for each of its ")
           << texts->size() - 1 << " {}, got " << getValues().size();
  return success();
}
