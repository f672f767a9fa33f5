//===- Npy.cpp - NumPy's .npy files ---------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Support/Npy.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/EndianStream.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/MathExtras.h"

#include <optional>

using namespace mlir;
using namespace mlir::tile;
using llvm::createStringError;
using Kind = NpyElementType::Kind;

static constexpr StringLiteral kMagic = "\x93NUMPY";
/// NumPy's own limit.
static constexpr size_t kMaxRank = 64;
static constexpr uint64_t kDataAlignment = 64;

std::string NpyElementType::getName() const {
  std::string bits = std::to_string(bytes * 8);
  switch (kind) {
  case Kind::Bool:
    return "bool";
  case Kind::Signed:
    return "int" + bits;
  case Kind::Unsigned:
    return "uint" + bits;
  case Kind::Float:
    return "float" + bits;
  case Kind::Void:
    return "void" + bits;
  }
  llvm_unreachable("unknown kind");
}

namespace {
/// Reads the header, which is a Python dictionary with three keys.
class HeaderParser {
public:
  explicit HeaderParser(StringRef text) : rest(text) {}

  llvm::Error parse(NpyArray &array);

private:
  bool consume(StringRef token) {
    rest = rest.ltrim();
    return rest.consume_front(token);
  }
  std::optional<StringRef> parseString();
  std::optional<bool> parseBool();
  std::optional<SmallVector<int64_t>> parseShape();

  StringRef rest;
};
} // namespace

std::optional<StringRef> HeaderParser::parseString() {
  for (StringRef quote : {"'", "\""}) {
    if (!consume(quote))
      continue;
    StringRef text;
    std::tie(text, rest) = rest.split(quote);
    return text;
  }
  return std::nullopt;
}

std::optional<bool> HeaderParser::parseBool() {
  if (consume("True"))
    return true;
  if (consume("False"))
    return false;
  return std::nullopt;
}

std::optional<SmallVector<int64_t>> HeaderParser::parseShape() {
  if (!consume("("))
    return std::nullopt;
  SmallVector<int64_t> shape;
  while (!consume(")")) {
    int64_t size = 0;
    if (rest.consumeInteger(10, size) || size < 0 || shape.size() == kMaxRank)
      return std::nullopt;
    shape.push_back(size);
    consume("L"); // Python 2 marks its long integers.
    consume(",");
  }
  return shape;
}

/// Reads a type such as "<f4".
static llvm::Error parseElementType(StringRef description, NpyArray &array) {
  StringRef rest = description;
  array.bigEndian = rest.starts_with(">");
  rest = rest.ltrim("<>|=");
  if (rest.starts_with("O"))
    return createStringError("it holds Python objects, not numbers");
  if (rest.empty() || !StringRef("biufV").contains(rest.front()) ||
      rest.drop_front().getAsInteger(10, array.element.bytes) ||
      !llvm::is_contained({1, 2, 4, 8}, array.element.bytes)) {
    std::string escaped;
    llvm::raw_string_ostream(escaped).write_escaped(description.take_front(32));
    return createStringError("its dtype '" + escaped +
                             "' is no boolean, integer or real number of at "
                             "most 64 bits");
  }
  array.element.kind = static_cast<Kind>(rest.front());
  return llvm::Error::success();
}

llvm::Error HeaderParser::parse(NpyArray &array) {
  auto damaged = [] { return createStringError("its header is damaged"); };
  std::optional<StringRef> description;
  std::optional<bool> fortranOrder;
  std::optional<SmallVector<int64_t>> shape;
  if (!consume("{"))
    return damaged();
  while (!consume("}")) {
    std::optional<StringRef> key = parseString();
    if (!key || !consume(":"))
      return damaged();
    if (key == "descr" && consume("["))
      return createStringError("it holds records, not numbers");
    if (key == "descr")
      description = parseString();
    else if (key == "fortran_order")
      fortranOrder = parseBool();
    else if (key == "shape")
      shape = parseShape();
    else
      return damaged();
    consume(",");
  }
  if (!description || !fortranOrder || !shape)
    return damaged();
  array.fortranOrder = *fortranOrder;
  array.shape = std::move(*shape);
  return parseElementType(*description, array);
}

/// Removes everything up to the elements from `file`, and returns the header.
static llvm::Expected<StringRef> takeHeader(StringRef &file) {
  auto cutShort = [] {
    return createStringError("it is cut short, within its header");
  };
  if (file.empty())
    return createStringError("it is empty");
  if (file.starts_with("PK"))
    return createStringError(
        "it is a zip archive such as .npz, not a .npy file");
  if (!kMagic.starts_with(file.take_front(kMagic.size())))
    return createStringError("it is not a .npy file");
  file = file.substr(kMagic.size());
  if (file.size() < 2)
    return cutShort();
  unsigned major = file.bytes_begin()[0], minor = file.bytes_begin()[1];
  if (major < 1 || major > 3 || minor != 0)
    return createStringError("its format version %u.%u is unknown", major,
                             minor);
  file = file.drop_front(2);
  size_t lengthBytes = major == 1 ? 2 : 4;
  if (file.size() < lengthBytes)
    return cutShort();
  size_t length = major == 1 ? llvm::support::endian::read16le(file.data())
                             : llvm::support::endian::read32le(file.data());
  file = file.drop_front(lengthBytes);
  if (file.size() < length)
    return cutShort();
  StringRef header = file.take_front(length);
  file = file.drop_front(length);
  return header;
}

llvm::Expected<NpyArray> tile::parseNpy(StringRef file) {
  llvm::Expected<StringRef> header = takeHeader(file);
  if (!header)
    return header.takeError();
  NpyArray array;
  if (llvm::Error error = HeaderParser(*header).parse(array))
    return error;

  // As in NumPy, the other sizes of an empty array must not overflow either.
  int64_t bytes = array.element.bytes;
  for (int64_t size : array.shape)
    if (llvm::MulOverflow(bytes, std::max<int64_t>(size, 1), bytes))
      return createStringError("its shape " + formatNpyShape(array.shape) +
                               " is too large");
  if (llvm::is_contained(array.shape, 0))
    bytes = 0;
  if (std::ssize(file) != bytes)
    return createStringError(llvm::formatv(
        "it {0}: {1} of shape {2} takes {3} bytes, but {4} follow the header",
        std::ssize(file) < bytes ? "is cut short" : "holds more than one array",
        array.element.getName(), formatNpyShape(array.shape), bytes,
        file.size()));
  array.data = file;
  return array;
}

void tile::writeNpyHeader(raw_ostream &os, NpyElementType element,
                          ArrayRef<int64_t> shape) {
  bool hasByteOrder = element.bytes > 1 && element.kind != Kind::Void;
  std::string header = llvm::formatv(
      "{{'descr': '{0}{1}{2}', 'fortran_order': False, 'shape': {3}, }",
      hasByteOrder ? '<' : '|', static_cast<char>(element.kind), element.bytes,
      formatNpyShape(shape));
  // The version and the header's length take four bytes, the newline one.
  size_t used = kMagic.size() + 4 + header.size() + 1;
  header.append(llvm::alignTo(used, kDataAlignment) - used, ' ');
  header += '\n';
  os << kMagic << '\1' << '\0';
  llvm::support::endian::write<uint16_t>(os, header.size(),
                                         llvm::endianness::little);
  os << header;
}

std::string tile::formatNpyShape(ArrayRef<int64_t> shape) {
  return llvm::formatv("({0:$[, ]}{1})", llvm::iterator_range(shape),
                       shape.size() == 1 ? "," : "");
}
