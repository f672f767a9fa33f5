//===- Keywords.h - Names that generated code cannot use ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef TILE_LIB_SUPPORT_KEYWORDS_H
#define TILE_LIB_SUPPORT_KEYWORDS_H

#include "llvm/Support/Regex.h"

namespace mlir::tile {

/// Whether `name` is a keyword of C23 or C++26, or one of GNU's.
inline bool isKeyword(llvm::StringRef name) {
  static const llvm::Regex keywords(
      "^(alignas|alignof|and|and_eq|asm|auto|bitand|bitor|bool|break|case|"
      "catch|"
      "char|char8_t|char16_t|char32_t|class|co_await|co_return|co_yield|compl|"
      "concept|const|const_cast|consteval|constexpr|constinit|continue|"
      "contract_assert|decltype|default|delete|do|double|dynamic_cast|else|"
      "enum|"
      "explicit|export|extern|false|float|for|friend|goto|if|inline|int|long|"
      "mutable|namespace|new|noexcept|not|not_eq|nullptr|operator|or|or_eq|"
      "private|protected|public|register|reinterpret_cast|requires|restrict|"
      "return|short|signed|sizeof|static|static_assert|static_cast|struct|"
      "switch|"
      "template|this|thread_local|throw|true|try|typedef|typeid|typename|"
      "typeof|"
      "typeof_unqual|union|unsigned|using|virtual|void|volatile|wchar_t|while|"
      "xor|xor_eq)$");
  return keywords.match(name);
}

} // namespace mlir::tile

#endif // TILE_LIB_SUPPORT_KEYWORDS_H
