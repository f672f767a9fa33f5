//===- Mutator.cpp - Mutations that keep text well-formed -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Readers.h"

#include "llvm/ADT/StringExtras.h"

#include <random>

using namespace llvm;
using namespace mlir::tile;

static bool isInWord(char c) {
  return isAlpha(c) || StringRef("_.%$@!^").contains(c);
}

/// Splits `text` into numbers, words and single characters. The `x` of a shape
/// is a character, so `4xf32` gives a size and a type.
static SmallVector<StringRef> splitTokens(StringRef text) {
  SmallVector<StringRef> tokens;
  while (!text.empty()) {
    bool followsSize = !tokens.empty() && isDigit(tokens.back().front());
    StringRef token = text.take_front();
    if (isDigit(text.front()))
      token = text.take_while(isDigit);
    else if (isInWord(text.front()) && !(followsSize && token == "x"))
      token = text.take_while([](char c) { return isInWord(c) || isDigit(c); });
    tokens.push_back(token);
    text = text.drop_front(token.size());
  }
  return tokens;
}

/// Tokens of one kind can stand for each other.
static char getKind(StringRef token) {
  if (isDigit(token.front()))
    return '0';
  if (!isAlpha(token.front()))
    return token.front();
  if (token.contains('.'))
    return '.';
  return isDigit(token.back()) || token == "index" ? 'T' : 'a';
}

namespace {
class Mutator {
public:
  explicit Mutator(unsigned seed) : random(seed) {}

  std::string mutate(StringRef text) {
    return random() % 5 == 0 ? moveLine(text) : replaceToken(text);
  }

private:
  template <typename Range>
  auto &pick(Range &choices) {
    return choices[random() % std::size(choices)];
  }

  StringRef pickReplacement(StringRef old, ArrayRef<StringRef> tokens) {
    // The last two add axes to a shape.
    static constexpr StringRef numbers[] = {"0",
                                            "1",
                                            "2",
                                            "3",
                                            "255",
                                            "65536",
                                            "2147483647",
                                            "4294967296",
                                            "9223372036854775807",
                                            "2x2",
                                            "1x2x1x2x1x2x1x2"};
    static constexpr StringRef types[] = {"i1",  "i7",   "i8",   "i32",
                                          "i64", "ui32", "f16",  "bf16",
                                          "f32", "f64",  "index"};
    char kind = getKind(old);
    if ((kind == '0' || kind == 'T') && random() % 2)
      return kind == '0' ? pick(numbers) : pick(types);
    auto alike = filter_to_vector(
        tokens, [&](StringRef token) { return getKind(token) == kind; });
    return pick(alike);
  }

  /// Types must agree, so a replacement may span a line or the whole text.
  std::string replaceToken(StringRef text) {
    SmallVector<StringRef> tokens = splitTokens(text);
    auto words = filter_to_vector(seq(tokens.size()), [&](size_t index) {
      return isInWord(tokens[index].front()) || isDigit(tokens[index].front());
    });
    if (words.empty())
      return text.str();
    auto *chosen = &tokens[pick(words)];
    StringRef old = *chosen, replacement = pickReplacement(old, tokens);
    std::pair<StringRef *, StringRef *> spans[] = {
        {chosen, chosen + 1},
        {chosen, std::find(chosen, tokens.end(), "\n")},
        {tokens.begin(), tokens.end()}};
    auto [begin, end] = pick(spans);
    std::replace(begin, end, old, replacement);
    return join(tokens, "");
  }

  /// Drops a line, or copies it to another place.
  std::string moveLine(StringRef text) {
    SmallVector<StringRef> lines = to_vector(split(text, '\n'));
    StringRef line = pick(lines), *place = &pick(lines);
    if (random() % 2)
      lines.insert(place, line);
    else
      lines.erase(place);
    return join(lines, "\n");
  }

  std::mt19937 random;
};
} // namespace

std::string fuzz::mutateTokens(StringRef text, unsigned seed) {
  return Mutator(seed).mutate(text);
}
