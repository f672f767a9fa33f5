//===- PrintLog.cpp - The log of tile.print -------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Runtime/PrintLog.h"

#include <algorithm>
#include <array>
#include <bit>
#include <charconv>
#include <cmath>
#include <string_view>
#include <vector>

using namespace mlir::tile;
using Words = std::span<const uint32_t>;

template <typename Float>
static std::string formatFloat(Float value) {
  if (std::isnan(value))
    return "nan";
  std::array<char, 32> text{};
  return {text.data(),
          std::to_chars(text.data(), text.data() + text.size(), value).ptr};
}

static std::string formatElement(std::string_view type, uint64_t bits) {
  if (type == "i1")
    return bits ? "true" : "false";
  if (type == "f32")
    return formatFloat(std::bit_cast<float>(static_cast<uint32_t>(bits)));
  if (type == "f64")
    return formatFloat(std::bit_cast<double>(bits));
  return std::to_string(type == "i64" ? static_cast<int64_t>(bits)
                                      : static_cast<int32_t>(bits));
}

/// Takes a value of `type`, such as "4x2xi32", from `words`, unless they end.
static bool appendValue(std::string_view type, Words &words,
                        std::string &line) {
  // The elements in each level of brackets, from the innermost.
  std::vector<size_t> groups;
  size_t count = 1, lastX = type.rfind('x');
  std::string_view element = type.substr(lastX + 1);
  for (std::string_view rest = type; lastX != std::string_view::npos;) {
    rest = rest.substr(0, lastX);
    lastX = rest.rfind('x');
    size_t size = 0;
    std::from_chars(rest.data() + (lastX + 1), rest.data() + rest.size(), size);
    if (size == 0 || size > words.size() / count)
      return false;
    groups.push_back(count *= size);
  }
  bool isWide = element.ends_with("64");
  size_t length = isWide ? 2 * count : count;
  if (length > words.size())
    return false;

  auto countBrackets = [&](size_t position) {
    return std::ranges::count_if(
        groups, [&](size_t group) { return position % group == 0; });
  };
  for (size_t i = 0; i < count; ++i) {
    uint64_t upper = isWide ? words[count + i] : 0;
    line.append(i == 0 ? "" : ", ").append(countBrackets(i), '[');
    line += formatElement(element, upper << 32 | words[i]);
    line.append(countBrackets(i + 1), ']');
  }
  words = words.subspan(length);
  return true;
}

static bool formatLine(std::string_view format, Words &words,
                       std::string &line) {
  while (!format.empty()) {
    size_t last = 0;
    if (format.starts_with("{{")) {
      line += '{';
      last = 1;
    } else if (format.starts_with('{')) {
      last = format.find('}');
      if (last == std::string_view::npos ||
          !appendValue(format.substr(1, last - 1), words, line))
        return false;
    } else {
      line += format.front();
    }
    format.remove_prefix(last + 1);
  }
  return true;
}

std::string runtime::formatPrintLog(std::span<const std::string> formats,
                                    Words words) {
  std::string text;
  while (!words.empty() && words.front() < formats.size()) {
    std::string_view format = formats[words.front()];
    words = words.subspan(1);
    std::string line;
    if (!formatLine(format, words, line))
      break;
    text += line + '\n';
  }
  return text;
}
