//===- BFloat16.h - Rounding to bf16 on the host --------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef TILE_LIB_RUNTIME_BFLOAT16_H
#define TILE_LIB_RUNTIME_BFLOAT16_H

#include <bit>
#include <cmath>
#include <cstdint>

namespace mlir::tile::runtime {

/// Rounds to nearest, ties to even. LLVM leaves this to `__truncsfbf2` and
/// `__truncdfbf2`, which libgcc has only from version 13.
inline __bf16 roundToBFloat16(double value) {
  auto narrow = static_cast<float>(value);
  auto bits = std::bit_cast<uint32_t>(narrow);
  if (std::isnan(value))
    return std::bit_cast<__bf16>(static_cast<uint16_t>(bits >> 16 | 0x40));
  // Rounding to odd first keeps the second rounding from seeing a false tie.
  if (narrow != value)
    bits = (bits - (std::abs(narrow) > std::abs(value))) | 1;
  bits += 0x7fff + (bits >> 16 & 1);
  return std::bit_cast<__bf16>(static_cast<uint16_t>(bits >> 16));
}

} // namespace mlir::tile::runtime

#endif // TILE_LIB_RUNTIME_BFLOAT16_H
