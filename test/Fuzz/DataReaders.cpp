//===- DataReaders.cpp - Harnesses for binary data and numbers ------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Readers.h"

#include "JIT/Bundle.h"
#include "Launch/Serialization.h"
#include "Runtime/PrintLog.h"
#include "Support/Literal.h"
#include "Support/Npy.h"

#include "llvm/Support/Endian.h"

using namespace mlir;
using namespace mlir::tile;

bool fuzz::readBundle(StringRef input) {
  auto bundle = launch::deserialize<jit::Bundle>(input);
  require(!bundle || launch::serialize(*bundle) == input,
          "a bundle has one encoding");
  return bundle.has_value();
}

bool fuzz::readLiteral(StringRef input) {
  static MLIRContext context(MLIRContext::Threading::DISABLED);
  Builder b(&context);
  bool fitsAny = false;
  for (Type type : SmallVector<Type>{
           b.getI1Type(), b.getI8Type(), b.getI32Type(), b.getI64Type(),
           b.getF16Type(), b.getBF16Type(), b.getF32Type(), b.getF64Type()})
    if (auto bits = llvm::expectedToOptional(parseLiteral(input, type))) {
      require(llvm::isUIntN(type.getIntOrFloatBitWidth(), *bits),
              "a literal fits its type");
      fitsAny = true;
    }
  return fitsAny;
}

bool fuzz::readNpy(StringRef input) {
  std::optional<NpyArray> array = llvm::expectedToOptional(parseNpy(input));
  if (!array)
    return false;
  require(std::ssize(array->data) ==
              llvm::product_of(array->shape) * array->element.bytes,
          "an array has the bytes that its shape takes");
  std::string file;
  llvm::raw_string_ostream os(file);
  writeNpyHeader(os, array->element, array->shape);
  os << array->data;
  NpyArray again = llvm::cantFail(parseNpy(file));
  require(again.element == array->element && again.shape == array->shape,
          "an array that was read can be written");
  return true;
}

bool fuzz::readPrintLog(StringRef input) {
  auto [format, log] = input.split('\0');
  std::vector<uint32_t> words;
  for (; log.size() >= sizeof(uint32_t); log = log.substr(sizeof(uint32_t)))
    words.push_back(llvm::support::endian::read32le(log.data()));
  std::string text = runtime::formatPrintLog(std::array{format.str()}, words);
  require(text.empty() || text.ends_with('\n'), "only whole lines are printed");
  return !text.empty();
}
