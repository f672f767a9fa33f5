//===- PrintLog.h - The log of tile.print ---------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef TILE_LIB_RUNTIME_PRINTLOG_H
#define TILE_LIB_RUNTIME_PRINTLOG_H

#include <cstdint>
#include <span>
#include <string>

// The log is an array of 32-bit words. The first counts the words that lines
// have reserved, and exceeds the capacity once one has been dropped. A line is
// the number of its format, then each value in row-major order; of a value with
// 64-bit elements, all lower halves and then all upper ones.
//
// A format is text in which `{{` is a brace, and `{4x2xi32}` stands for a value
// of that shape. Its elements are i1, i32, i64, f32 or f64.

namespace mlir::tile::runtime {

/// The words that follow the count.
constexpr int64_t kPrintLogCapacity = int64_t{1} << 18;

/// The text of the whole lines at the start of `words`, which follow the count.
std::string formatPrintLog(std::span<const std::string> formats,
                           std::span<const uint32_t> words);

} // namespace mlir::tile::runtime

#endif // TILE_LIB_RUNTIME_PRINTLOG_H
