//===- SourceChecks.cpp - Faults of input files ---------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Support/SourceChecks.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/ConvertUTF.h"
#include "llvm/Support/DataExtractor.h"
#include "llvm/Support/FormatVariadic.h"

using namespace mlir;
using namespace mlir::tile;
using llvm::DataExtractor;

llvm::Expected<StringRef> tile::getUTF8Text(StringRef contents) {
  if (llvm::hasUTF16ByteOrderMark({contents.data(), contents.size()}))
    return llvm::createStringError("it is UTF-16; save it as UTF-8");
  contents.consume_front("\xEF\xBB\xBF");
  return contents;
}

/// The first character outside comments, strings and arrows that `isWanted`,
/// which is given the text from there on.
static const char *findInCode(StringRef text,
                              function_ref<bool(StringRef)> isWanted) {
  for (size_t at = 0; at < text.size(); ++at) {
    if (text.substr(at).starts_with("//")) {
      at = std::min(text.find_first_of("\r\n", at), text.size());
    } else if (text.substr(at).starts_with("->")) {
      ++at;
    } else if (text[at] == '"') {
      // One that lacks its last quote is for the parser to report.
      for (++at; at < text.size() && text[at] != '"' && text[at] != '\n'; ++at)
        at += text[at] == '\\';
    } else if (isWanted(text.substr(at))) {
      return &text.data()[at];
    }
  }
  return nullptr;
}

const char *tile::findExcessNesting(StringRef text) {
  int depth = 0;
  return findInCode(text, [&](StringRef rest) {
    char c = rest.front();
    depth += StringRef("([{<").contains(c);
    depth -= StringRef(")]}>").contains(c) && depth > 0;
    return depth > kMaxBracketNesting;
  });
}

const char *tile::findStrayCharacter(StringRef text) {
  // A dialect may give a meaning to anything between its angle brackets.
  int angles = 0;
  bool inDialectName = false;
  return findInCode(text, [&](StringRef rest) {
    char c = rest.front();
    angles += c == '<' && (angles > 0 || inDialectName);
    angles -= c == '>' && angles > 0;
    inDialectName =
        c == '#' || c == '!' ||
        (inDialectName && (llvm::isAlnum(c) || StringRef("$._-").contains(c)));
    return angles == 0 && !llvm::isPrint(c) && !StringRef("\t\n\r").contains(c);
  });
}

const char *tile::findArrayOfIndex(StringRef text) {
  char previous = ' ';
  return findInCode(text, [&](StringRef rest) {
    bool startsWord =
        !llvm::isAlnum(previous) && !StringRef("_.#!").contains(previous);
    previous = rest.front();
    return startsWord && rest.consume_front("array") &&
           (rest = rest.ltrim()).consume_front("<") &&
           rest.ltrim().starts_with("index");
  });
}

std::string tile::nameFirstCharacter(StringRef text) {
  const llvm::UTF8 *next = text.bytes_begin();
  llvm::UTF32 code = 0;
  if (llvm::convertUTF8Sequence(&next, text.bytes_end(), &code,
                                llvm::strictConversion) != llvm::conversionOK)
    return "byte 0x" + llvm::toHex(text.take_front());
  return llvm::formatv("U+{0:X-4}", code);
}

/// The trailing zeros of the first byte count the bytes that follow it.
static uint64_t readVarInt(const DataExtractor &file,
                           DataExtractor::Cursor &cursor) {
  uint8_t first = file.getU8(cursor);
  if (first == 0)
    return file.getU64(cursor);
  int more = llvm::countr_zero(first);
  uint64_t bits = first;
  for (int i = 1; i <= more; ++i)
    bits |= uint64_t{file.getU8(cursor)} << (8 * i);
  return bits >> (more + 1);
}

bool tile::isCutShort(StringRef bytecode) {
  constexpr uint64_t kMagicBytes = 4;
  constexpr uint8_t kIsAligned = 0x80;
  DataExtractor file(bytecode, /*IsLittleEndian=*/true, /*AddressSize=*/8);
  DataExtractor::Cursor cursor(kMagicBytes);
  // The version of the format, and the name of its producer.
  readVarInt(file, cursor);
  file.getCStrRef(cursor);
  while (cursor && !file.eof(cursor)) {
    bool isAligned = file.getU8(cursor) & kIsAligned;
    uint64_t length = readVarInt(file, cursor);
    uint64_t alignment = isAligned ? readVarInt(file, cursor) : 1;
    if (llvm::isPowerOf2_64(alignment))
      cursor.seek(llvm::alignTo(cursor.tell(), alignment));
    file.skip(cursor, length);
  }
  return llvm::errorToBool(cursor.takeError());
}
