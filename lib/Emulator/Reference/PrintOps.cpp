//===- PrintOps.cpp - Rules for tile.print --------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Dialect/Tile/IR/PrintFormat.h"
#include "Emulator/Reference/Interpreter.h"
#include "Emulator/Reference/Scalars.h"
#include "tile/Dialect/Tile/IR/Tile.h"

#include <charconv>
#include <cmath>
#include <cstdio>

using namespace mlir;
using namespace mlir::tile;
using namespace mlir::tile::reference;

static void printElement(Type type, uint64_t bits, raw_ostream &os) {
  ScalarFormat format(type);
  if (type.isInteger(1)) {
    os << (bits ? "true" : "false");
  } else if (!isa<FloatType>(type)) {
    os << llvm::SignExtend64(bits, format.getWidth());
  } else if (auto value = format.decode<double>(bits); std::isnan(value)) {
    os << "nan";
  } else {
    std::array<char, 32> text{};
    char *begin = text.data(), *end = begin + text.size();
    end = type.isF64()
              ? std::to_chars(begin, end, value).ptr
              : std::to_chars(begin, end, static_cast<float>(value)).ptr;
    os.write(begin, end - begin);
  }
}

static void printNested(Type element, ArrayRef<int64_t> shape,
                        ArrayRef<uint64_t> elements, raw_ostream &os) {
  if (shape.empty())
    return printElement(element, elements.front(), os);
  size_t step = elements.size() / shape.front();
  os << '[';
  llvm::interleaveComma(llvm::seq(shape.front()), os, [&](int64_t row) {
    printNested(element, shape.drop_front(), elements.slice(row * step, step),
                os);
  });
  os << ']';
}

static void runPrint(Interpreter &state, PrintOp op) {
  std::string line;
  llvm::raw_string_ostream os(line);
  std::vector<std::string> texts = *splitPrintFormat(op.getFormat());
  for (auto [text, value] : llvm::zip(texts, op.getValues()))
    printNested(getElementTypeOrSelf(value), getShape(value.getType()),
                state.getElements(value), os << text);
  os << texts.back() << '\n';
  // As for compiled programs, whose caller finds a failure in this stream.
  std::fwrite(line.data(), 1, line.size(), stdout);
  std::fflush(stdout);
}

void reference::addPrintRules(Rules &rules) { rules.add<PrintOp>(runPrint); }
