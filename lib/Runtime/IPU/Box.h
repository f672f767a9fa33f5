//===- Box.h - The bytes that one access may touch ------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef TILE_LIB_RUNTIME_IPU_BOX_H
#define TILE_LIB_RUNTIME_IPU_BOX_H

#include "Runtime/IPU/Footprint.h"
#include "Runtime/IPU/Vertex.h"

#include <optional>

// `--emit=poplar` copies this header into its output, so it is plain C++17.

namespace mlir::tile::ipu {

/// The device addresses from `begin` to below `end`.
struct Span {
  uint64_t begin = 0, end = 0;

  uint64_t getBytes() const { return end - begin; }
  bool operator<(const Span &other) const { return begin < other.begin; }
};

/// Bytes that are copied between an array and an arena.
struct Transfer {
  uint64_t address;
  uint32_t offset, bytes;
};

struct Box {
  /// The indices of one dimension. Strides count bytes.
  struct Side {
    uint64_t first, count;
    int64_t stride;
    /// The stride on the tile.
    int64_t pitch;
  };

  /// Nothing if the access touches nothing. `address` is that of its buffer,
  /// which lies in `allocation`.
  static std::optional<Box> find(const Access &access,
                                 const std::vector<Interval> &values,
                                 uint64_t address, Span allocation) {
    if (values[access.condition].min == 0)
      return std::nullopt;
    auto combine = [](Step::Kind kind, Interval a, Interval b) {
      return apply(kind, 64, a, b, {}, 64);
    };
    Box box{{}, static_cast<uint64_t>(access.elementBytes), {}};
    Interval elements = values[access.offset];
    bool isExact = elements.isPoint();
    for (const Access::Dimension &dimension : access.dimensions) {
      Interval index = values[dimension.index];
      Interval stride = values[dimension.stride];
      Wide first = std::max<Wide>(index.min, 0);
      Wide end = std::min<Wide>(Wide{index.max} + dimension.extent,
                                values[dimension.size].max);
      if (first >= end)
        return std::nullopt;
      Interval within = detail::wrap(first, end - 1, 64);
      elements = combine(Step::Kind::Add, elements,
                         combine(Step::Kind::Mul, within, stride));
      isExact &= stride.isPoint();
      auto bytes = static_cast<int64_t>(stride.min * box.runBytes);
      box.sides.push_back({static_cast<uint64_t>(first),
                           static_cast<uint64_t>(end - first), bytes, bytes});
    }

    Wide begin = address + Wide{elements.min} * box.runBytes;
    Wide end = address + (Wide{elements.max} + 1) * box.runBytes;
    auto clip = [&](Wide bound) {
      return static_cast<uint64_t>(
          std::clamp<Wide>(bound, allocation.begin, allocation.end));
    };
    box.hull = {clip(begin), clip(end)};
    if (box.hull.getBytes() == 0)
      return std::nullopt;
    // The hull stands in for a box that is vague, or that overlaps itself.
    if (!isExact || box.hull.getBytes() != end - begin ||
        box.countBytes() > box.hull.getBytes())
      return Box{box.hull, box.hull.getBytes(), {}};
    return box;
  }

  /// Stops counting far beyond any memory.
  uint64_t countBytes() const {
    Wide bytes = runBytes;
    for (const Side &side : sides)
      if (side.stride != 0)
        bytes = std::min(bytes * side.count, Wide{INT64_MAX});
    return static_cast<uint64_t>(bytes);
  }

  /// The bytes from the first to the last element, on the tile.
  uint64_t getReach() const {
    uint64_t reach = runBytes;
    for (const Side &side : sides)
      reach += (side.count - 1) * getMagnitude(side.pitch);
    return reach;
  }

  /// Whether `pack` may be called: each side steps over all of those after it.
  bool isNested() const {
    uint64_t reach = runBytes;
    // NOLINTNEXTLINE(modernize-loop-convert): Poplar hosts have only C++17.
    for (auto side = sides.rbegin(); side != sides.rend(); ++side) {
      if (side->count > 1 && side->stride < static_cast<int64_t>(reach))
        return false;
      reach += (side->count - 1) * side->stride;
    }
    return !sides.empty();
  }

  /// Shrinks all pitches but the last. Each keeps the alignment of its stride.
  void pack() {
    uint64_t reach = runBytes;
    // NOLINTNEXTLINE(modernize-loop-convert): Poplar hosts have only C++17.
    for (auto side = sides.rbegin(); side != sides.rend(); ++side) {
      if (side != sides.rbegin() && side->count > 1)
        side->pitch = reach + (side->stride - reach) % kArenaAlignment;
      reach += (side->count - 1) * side->pitch;
    }
  }

  /// How much nearer to element zero packing has brought the box.
  uint64_t getShift() const {
    uint64_t shift = 0;
    for (const Side &side : sides)
      shift += side.first * (side.stride - side.pitch);
    return shift;
  }

  /// The runs of bytes, for a box that starts at `offset` in an arena.
  std::vector<Transfer> getTransfers(uint32_t offset) const {
    std::vector<Transfer> runs{
        {hull.begin, offset, static_cast<uint32_t>(runBytes)}};
    // NOLINTNEXTLINE(modernize-loop-convert): Poplar hosts have only C++17.
    for (auto side = sides.rbegin(); side != sides.rend(); ++side) {
      uint64_t stride = getMagnitude(side->stride);
      auto pitch = static_cast<uint32_t>(getMagnitude(side->pitch));
      size_t size = runs.size();
      if (size == 1 && stride == runs[0].bytes && pitch == stride) {
        runs[0].bytes *= side->count;
        continue;
      }
      for (uint32_t i = 1; i < side->count && stride != 0; ++i)
        for (size_t j = 0; j < size; ++j)
          runs.push_back({runs[j].address + i * stride,
                          runs[j].offset + i * pitch, runs[j].bytes});
    }
    return runs;
  }

  static uint64_t getMagnitude(int64_t distance) {
    return distance < 0 ? -static_cast<uint64_t>(distance) : distance;
  }

  Span hull;
  /// An element, or all of the hull if there are no sides.
  uint64_t runBytes;
  std::vector<Side> sides;
};

} // namespace mlir::tile::ipu

#endif // TILE_LIB_RUNTIME_IPU_BOX_H
