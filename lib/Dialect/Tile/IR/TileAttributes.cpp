//===- TileAttributes.cpp - The layout attribute --------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Dialect/Tile/IR/TileLayout.h"

#include "mlir/IR/DialectImplementation.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using namespace mlir::tile;

#define GET_ATTRDEF_CLASSES
#include "tile/Dialect/Tile/IR/TileAttributes.cpp.inc"

void TileDialect::registerAttributes() {
  addAttributes<
#define GET_ATTRDEF_LIST
#include "tile/Dialect/Tile/IR/TileAttributes.cpp.inc"
      >();
}

static ParseResult parseDigits(AsmParser &parser, StringRef name,
                               Digits &digits) {
  auto parseDigit = [&] {
    LayoutDigit &digit = digits.emplace_back();
    return failure(parser.parseInteger(digit.size) || parser.parseColon() ||
                   parser.parseInteger(digit.dim) || parser.parseStar() ||
                   parser.parseInteger(digit.stride));
  };
  return failure(
      parser.parseKeyword(name) || parser.parseEqual() ||
      parser.parseCommaSeparatedList(AsmParser::Delimiter::Square, parseDigit));
}

Attribute LayoutAttr::parse(AsmParser &parser, Type) {
  Layout layout;
  if (parser.parseLess() ||
      parseDigits(parser, "registers", layout.registers) ||
      parser.parseComma() || parseDigits(parser, "lanes", layout.lanes) ||
      parser.parseComma() ||
      parseDigits(parser, "subgroups", layout.subgroups) ||
      parser.parseGreater())
    return {};
  return get(parser.getContext(), layout.registers, layout.lanes,
             layout.subgroups);
}

void LayoutAttr::print(AsmPrinter &printer) const {
  printer.getStream() << '<' << toLayout(*this) << '>';
}

LogicalResult
LayoutAttr::verifyEncoding(ArrayRef<int64_t> shape, Type,
                           function_ref<InFlightDiagnostic()> emitError) const {
  if (llvm::Error error = toLayout(*this).verify(shape))
    return emitError() << llvm::toString(std::move(error));
  return success();
}
