//===- TensorMap.h - Descriptors of tensors for copy engines --------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef TILE_LIB_RUNTIME_TENSORMAP_H
#define TILE_LIB_RUNTIME_TENSORMAP_H

#include <array>
#include <cstdint>

namespace mlir::tile::runtime {

/// What a kernel receives. Only the device that has encoded it can read it.
struct alignas(64) TensorMap {
  std::array<uint8_t, 128> bytes;
};

/// A strided tensor, and the box of it that one copy moves. Dimensions come
/// fastest first. Generated code fills this in, word by word.
struct TensorMapInfo {
  static constexpr unsigned kMaxRank = 5;
  using Dimensions = std::array<uint64_t, kMaxRank>;

  uint64_t address = 0;
  uint64_t elementBytes = 0;
  uint64_t rank = 0;
  /// The span within which shared memory is swizzled, or zero.
  uint64_t swizzleBytes = 0;
  /// How much a miss of the L2 cache fetches, or zero.
  uint64_t promotionBytes = 0;
  Dimensions sizes{}, byteStrides{}, box{};
};

} // namespace mlir::tile::runtime

#endif // TILE_LIB_RUNTIME_TENSORMAP_H
