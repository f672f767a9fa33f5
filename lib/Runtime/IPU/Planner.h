//===- Planner.h - Puts programs and their data on tiles ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef TILE_LIB_RUNTIME_IPU_PLANNER_H
#define TILE_LIB_RUNTIME_IPU_PLANNER_H

#include "Runtime/IPU/MappedKernel.h"

#include <functional>
#include <map>
#include <optional>

// `--emit=poplar` copies this header into its output, so it is plain C++17.

namespace mlir::tile::ipu {

/// The most programs in one launch; each is a vertex of the graph.
constexpr uint64_t kMaxPrograms = uint64_t{1} << 24;

/// The device addresses from `begin` to below `end`.
struct Span {
  uint64_t begin = 0, end = 0;

  bool operator<(const Span &other) const { return begin < other.begin; }
};

/// Bytes that are copied between an array and an arena.
struct Transfer {
  uint64_t address;
  uint32_t offset, bytes;
};

/// One program on one tile.
struct Placement {
  std::array<uint32_t, 3> id{};
  uint32_t arenaBytes = 0;
  /// The value of each field, with zero for the arena.
  std::vector<uint32_t> state;
  /// The outputs are among the inputs, since a program need not write them all.
  std::vector<Transfer> inputs, outputs;
};

/// Deals out the programs of a launch in rounds. A round has at most one on
/// each tile, and no two that may write the same byte.
class Planner {
public:
  /// `findAllocation` returns what holds an address, or an empty span. An arena
  /// has room for `arenaLimit` bytes.
  Planner(const MappedKernel &kernel, std::vector<uint64_t> parameters,
          std::array<uint32_t, 3> grid, uint32_t tiles, uint32_t arenaLimit,
          std::function<Span(uint64_t)> findAllocation)
      : kernel(kernel), parameters(std::move(parameters)), grid(grid),
        tiles(tiles), arenaLimit(arenaLimit),
        findAllocation(std::move(findAllocation)) {}

  /// The program for each tile in use; none once all have run, or after an
  /// error.
  std::vector<Placement> planRound() {
    Wide programs = Wide{grid[0]} * grid[1] * grid[2];
    if (programs > kMaxPrograms)
      error = kernel.location + ": the grid has more than the " +
              std::to_string(kMaxPrograms) + " programs that an IPU can run";
    std::vector<Placement> round;
    written.clear();
    for (; error.empty() && next < programs && round.size() < tiles; ++next) {
      Placement placement = place(
          {next % grid[0], next / grid[0] % grid[1], next / grid[0] / grid[1]});
      if (!claim(placement.outputs))
        break;
      round.push_back(std::move(placement));
    }
    if (!error.empty())
      round.clear();
    return round;
  }

  const std::string &getError() const { return error; }

  /// The ids of a program, for a message.
  static std::string describe(std::array<uint32_t, 3> id) {
    return "program (" + std::to_string(id[0]) + ", " + std::to_string(id[1]) +
           ", " + std::to_string(id[2]) + ")";
  }

private:
  /// Runs of `bytes` bytes that start at `hull.begin` plus a multiple of each
  /// axis's stride.
  struct Box {
    struct Axis {
      uint64_t count, stride;
    };
    Span hull;
    uint64_t bytes = 0;
    std::vector<Axis> axes;
  };

  /// Sorts the spans, and joins those that meet.
  static std::vector<Span> join(std::vector<Span> spans) {
    std::sort(spans.begin(), spans.end());
    std::vector<Span> joined;
    for (Span span : spans) {
      if (joined.empty() || span.begin > joined.back().end)
        joined.push_back(span);
      joined.back().end = std::max(joined.back().end, span.end);
    }
    return joined;
  }

  static void addRuns(const Box &box, size_t axis, uint64_t begin,
                      std::vector<Span> &runs) {
    if (axis == box.axes.size())
      return runs.push_back({begin, begin + box.bytes});
    for (uint64_t i = 0; i < box.axes[axis].count; ++i)
      addRuns(box, axis + 1, begin + i * box.axes[axis].stride, runs);
  }

  std::optional<Box> findBox(const Access &access,
                             const std::vector<Interval> &values) const {
    if (values[access.condition].min == 0)
      return std::nullopt;
    auto combine = [](Step::Kind kind, Interval a, Interval b) {
      return apply(kind, 64, a, b, {}, 64);
    };
    Box box;
    box.bytes = access.elementBytes;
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
      auto distance = static_cast<uint64_t>(stride.min);
      if (end - first > 1 && distance != 0)
        box.axes.push_back(
            {static_cast<uint64_t>(end - first),
             (stride.min < 0 ? -distance : distance) * box.bytes});
    }

    uint64_t address = parameters[access.buffer];
    Span allocation = findAllocation(address);
    Wide begin = address + Wide{elements.min} * box.bytes;
    Wide end = address + (Wide{elements.max} + 1) * box.bytes;
    box.hull = {static_cast<uint64_t>(
                    std::clamp<Wide>(begin, allocation.begin, allocation.end)),
                static_cast<uint64_t>(
                    std::clamp<Wide>(end, allocation.begin, allocation.end))};
    if (box.hull.begin == box.hull.end)
      return std::nullopt;
    simplify(box, isExact && box.hull.end - box.hull.begin == end - begin);
    return box;
  }

  /// Makes the runs as long as they can be. The hull stands in for a box that
  /// is not known exactly, or that may overlap itself.
  static void simplify(Box &box, bool isExact) {
    std::vector<Box::Axis> axes = std::move(box.axes);
    box.axes.clear();
    std::sort(axes.begin(), axes.end(),
              [](Box::Axis a, Box::Axis b) { return a.stride < b.stride; });
    uint64_t reach = box.bytes;
    for (Box::Axis axis : axes) {
      isExact &= axis.stride >= reach;
      reach += (axis.count - 1) * axis.stride;
      if (axis.stride == box.bytes)
        box.bytes = reach;
      else
        box.axes.push_back(axis);
    }
    if (!isExact)
      box = {box.hull, box.hull.end - box.hull.begin, {}};
  }

  Placement place(std::array<uint32_t, 3> id) {
    std::vector<Interval> values =
        evaluate(kernel.footprint.steps, parameters, id);
    std::vector<std::pair<Box, bool>> boxes;
    // A kernel reaches all that it touches of a buffer from one pointer.
    std::map<uint64_t, Span> hulls;
    for (const Access &access : kernel.footprint.accesses) {
      std::optional<Box> box = findBox(access, values);
      if (!box)
        continue;
      Span &hull =
          hulls.emplace(parameters[access.buffer], box->hull).first->second;
      hull = {std::min(hull.begin, box->hull.begin),
              std::max(hull.end, box->hull.end)};
      boxes.emplace_back(std::move(*box), access.isWrite);
    }

    // Buffers that overlap share a window. This maps its start to its offset.
    std::vector<Span> spans;
    spans.reserve(hulls.size());
    for (auto [address, hull] : hulls)
      spans.push_back(hull);
    std::map<uint64_t, uint64_t> windows;
    uint64_t bytes = kScratchOffset + kernel.vertex.scratchBytes;
    for (Span window : join(std::move(spans))) {
      bytes += kWindowMargin;
      bytes += (window.begin - bytes) % kArenaAlignment;
      windows[window.begin] = bytes;
      bytes += window.end - window.begin;
    }
    bytes += kWindowMargin;
    bytes += -bytes % kArenaAlignment;
    if (bytes > arenaLimit) {
      error =
          kernel.location + ": " + describe(id) + " needs " +
          std::to_string(bytes) + " bytes on its tile, but code and " +
          "arrays leave " + std::to_string(arenaLimit) + " of its " +
          std::to_string(kTileBytes / 1024) + " KiB; a program needs all " +
          "between the first and last element that it may touch of a buffer";
      return {};
    }
    auto getOffset = [&](uint64_t address) {
      auto [begin, offset] = *std::prev(windows.upper_bound(address));
      return static_cast<uint32_t>(offset + (address - begin));
    };

    Placement placement{id, static_cast<uint32_t>(bytes), {}, {}, {}};
    for (bool isOutput : {false, true}) {
      std::vector<Span> runs;
      for (const auto &[box, isWrite] : boxes)
        if (isWrite || !isOutput)
          addRuns(box, 0, box.hull.begin, runs);
      for (Span run : join(std::move(runs)))
        (isOutput ? placement.outputs : placement.inputs)
            .push_back({run.begin, getOffset(run.begin),
                        static_cast<uint32_t>(run.end - run.begin)});
    }
    for (VertexField field : kernel.vertex.fields) {
      uint64_t value = getField(field, id);
      auto hull = hulls.find(value);
      if (field.kind == VertexField::Kind::Buffer && hull != hulls.end())
        value += getOffset(hull->second.begin) - hull->second.begin;
      placement.state.push_back(static_cast<uint32_t>(value));
    }
    return placement;
  }

  /// A buffer is still its device address.
  uint64_t getField(VertexField field, std::array<uint32_t, 3> id) const {
    switch (field.kind) {
    case VertexField::Kind::Arena:
      return 0;
    case VertexField::Kind::ProgramId:
      return id[field.index];
    case VertexField::Kind::High:
      return parameters[field.index] >> 32;
    default:
      return parameters[field.index];
    }
  }

  /// Fails, and ends the round, if another program may write one of the bytes.
  bool claim(const std::vector<Transfer> &outputs) {
    return std::all_of(outputs.begin(), outputs.end(), [&](Transfer output) {
      uint64_t end = output.address + output.bytes;
      auto after = written.lower_bound(end);
      if (after != written.begin() && std::prev(after)->second > output.address)
        return false;
      written.emplace_hint(after, output.address, end);
      return true;
    });
  }

  const MappedKernel &kernel;
  std::vector<uint64_t> parameters;
  std::array<uint32_t, 3> grid;
  uint32_t tiles, arenaLimit;
  std::function<Span(uint64_t)> findAllocation;

  uint32_t next = 0;
  /// The end of each span that this round writes, by its start.
  std::map<uint64_t, uint64_t> written;
  std::string error;
};

/// The room for an arena on each of `tiles` tiles, over which `arrayBytes` are
/// spread evenly, if `reservedBytes` of each hold code and stacks.
inline uint32_t getArenaLimit(const VertexInfo &vertex, uint64_t arrayBytes,
                              uint32_t tiles, uint32_t reservedBytes) {
  uint64_t used = reservedBytes + 4 * vertex.fields.size() + kArenaAlignment +
                  (arrayBytes + tiles - 1) / tiles;
  return static_cast<uint32_t>(kTileBytes -
                               std::min<uint64_t>(used, kTileBytes));
}

} // namespace mlir::tile::ipu

#endif // TILE_LIB_RUNTIME_IPU_PLANNER_H
