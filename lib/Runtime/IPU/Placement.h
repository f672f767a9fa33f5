//===- Placement.h - One program's data on its tile -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef TILE_LIB_RUNTIME_IPU_PLACEMENT_H
#define TILE_LIB_RUNTIME_IPU_PLACEMENT_H

#include "Runtime/IPU/Box.h"
#include "Runtime/IPU/MappedKernel.h"

#include <functional>
#include <map>

// `--emit=poplar` copies this header into its output, so it is plain C++17.

namespace mlir::tile::ipu {

struct Placement {
  std::array<uint32_t, 3> id{};
  /// If this is more than a tile holds, the rest is missing.
  uint64_t arenaBytes = 0;
  /// The value of each field, with zero for the arena.
  std::vector<uint32_t> state;
  /// The outputs are among the inputs, since a program need not write them all.
  std::vector<Transfer> inputs, outputs;
};

/// Returns what holds an address, or an empty span.
using AllocationFinder = std::function<Span(uint64_t)>;

/// Lays out the arena of one program. All that the kernel reaches from one
/// pointer is one window. A movable one is packed, unless it would then miss
/// what the program writes through another.
class Placer {
public:
  Placer(const MappedKernel &kernel, std::vector<uint64_t> parameters)
      : kernel(kernel), parameters(std::move(parameters)) {}

  Placement place(std::array<uint32_t, 3> id,
                  const AllocationFinder &findAllocation) && {
    placement.id = id;
    findWindows(findAllocation);
    for (auto &[pointer, window] : windows)
      window.isPacked = pointer.first >= 0 && canPack(window);
    layOut();
    if (placement.arenaBytes <= kTileBytes) {
      addTransfers();
      fillState();
    }
    return std::move(placement);
  }

private:
  struct Window {
    Span hull;
    /// Each with whether it is written. Those of a movable window are equal.
    std::vector<std::pair<Box, bool>> boxes;
    bool isWritten = false, isPacked = false;
    /// Of the hull's first byte in the arena.
    uint64_t offset = 0;
  };
  /// The number of a movable window, or -1, and the address of the buffer.
  using Pointer = std::pair<int64_t, uint64_t>;

  void findWindows(const AllocationFinder &findAllocation) {
    std::vector<Interval> values =
        evaluate(kernel.footprint.steps, parameters, placement.id);
    for (const Access &access : kernel.footprint.accesses) {
      uint64_t address = parameters[access.buffer];
      std::optional<Box> box =
          Box::find(access, values, address, findAllocation(address));
      if (!box)
        continue;
      Window &window = windows[{access.window, address}];
      Span hull = window.boxes.empty() ? box->hull : window.hull;
      window.hull = {std::min(hull.begin, box->hull.begin),
                     std::max(hull.end, box->hull.end)};
      window.isWritten |= access.isWrite;
      window.boxes.emplace_back(std::move(*box), access.isWrite);
    }
  }

  /// Says yes of a box that is too large for a tile anyway.
  static bool mayOverlap(const Box &nested, const Box &other) {
    if (nested.hull.begin >= other.hull.end ||
        other.hull.begin >= nested.hull.end)
      return false;
    if (std::max(nested.countBytes(), other.countBytes()) > kTileBytes)
      return true;
    // These come in the order of their addresses.
    std::vector<Transfer> runs = nested.getTransfers(0);
    for (Transfer run : other.getTransfers(0)) {
      auto next = std::partition_point(runs.begin(), runs.end(), [&](auto own) {
        return own.address + own.bytes <= run.address;
      });
      if (next != runs.end() && next->address < run.address + run.bytes)
        return true;
    }
    return false;
  }

  bool canPack(const Window &window) const {
    const Box &own = window.boxes.front().first;
    if (!own.isNested())
      return false;
    for (const auto &[pointer, other] : windows)
      for (const auto &[box, isWritten] : other.boxes)
        if (&other != &window && (isWritten || window.isWritten) &&
            mayOverlap(own, box))
          return false;
    return true;
  }

  void layOut() {
    uint64_t &end = placement.arenaBytes;
    end = kScratchOffset + kernel.vertex.scratchBytes;
    auto start = [&](Window &window, uint64_t bytes) {
      end += kWindowMargin;
      window.offset = end + (window.hull.begin - end) % kArenaAlignment;
      end = window.offset + bytes;
    };
    std::multimap<Span, Window *> unpacked;
    for (auto &[pointer, window] : windows) {
      if (!window.isPacked) {
        unpacked.emplace(window.hull, &window);
        continue;
      }
      window.boxes = {{window.boxes.front().first, window.isWritten}};
      window.boxes.front().first.pack();
      start(window, window.boxes.front().first.getReach());
    }
    // Windows that overlap do so on the tile too.
    uint64_t reached = 0;
    for (auto [hull, window] : unpacked) {
      if (hull.begin >= reached) {
        start(*window, hull.getBytes());
      } else {
        window->offset = end - (reached - hull.begin);
        end = std::max(end, window->offset + hull.getBytes());
      }
      reached = std::max(reached, hull.end);
    }
    end += kWindowMargin;
    end += -end % kArenaAlignment;
  }

  /// Leaves each byte of the arena in at most one transfer.
  static void join(std::vector<Transfer> &transfers) {
    std::sort(transfers.begin(), transfers.end(),
              [](Transfer a, Transfer b) { return a.offset < b.offset; });
    std::vector<Transfer> joined;
    for (Transfer next : transfers) {
      Transfer *last = joined.empty() ? nullptr : &joined.back();
      uint32_t distance = last ? next.offset - last->offset : 0;
      if (last && distance <= last->bytes &&
          next.address == last->address + distance)
        last->bytes = std::max(last->bytes, distance + next.bytes);
      else
        joined.push_back(next);
    }
    transfers = std::move(joined);
  }

  void addTransfers() {
    for (const auto &[pointer, window] : windows) {
      for (const auto &[box, isWritten] : window.boxes) {
        uint64_t offset = window.offset + (box.hull.begin - window.hull.begin);
        for (Transfer run : box.getTransfers(static_cast<uint32_t>(offset))) {
          placement.inputs.push_back(run);
          if (isWritten)
            placement.outputs.push_back(run);
        }
      }
    }
    join(placement.inputs);
    join(placement.outputs);
  }

  /// Turns an address into a distance from the arena, and strides into pitches.
  uint64_t relocate(uint32_t parameter) {
    const std::vector<MovableWindow> &movable = kernel.footprint.windows;
    auto own = std::find_if(movable.begin(), movable.end(), [&](auto &window) {
      return window.buffer == parameter;
    });
    uint64_t address = parameters[parameter];
    auto found = windows.find(
        {own == movable.end() ? -1 : own - movable.begin(), address});
    if (found == windows.end())
      return address;
    const Window &window = found->second;
    const Box &box = window.boxes.front().first;
    for (size_t dim = 0; window.isPacked && dim < own->strides.size(); ++dim)
      if (own->strides[dim] >= 0 && box.sides[dim].count > 1)
        parameters[own->strides[dim]] = box.sides[dim].pitch / box.runBytes;
    return address - window.hull.begin + window.offset + box.getShift();
  }

  void fillState() {
    using Kind = VertexField::Kind;
    const std::vector<VertexField> &fields = kernel.vertex.fields;
    for (VertexField field : fields)
      placement.state.push_back(static_cast<uint32_t>(
          field.kind == Kind::Buffer ? relocate(field.index) : 0));
    for (size_t number = 0; number < fields.size(); ++number) {
      auto [kind, index] = fields[number];
      if (kind == Kind::ProgramId)
        placement.state[number] = placement.id[index];
      else if (kind == Kind::Low || kind == Kind::High)
        placement.state[number] = static_cast<uint32_t>(
            parameters[index] >> (kind == Kind::High ? 32 : 0));
    }
  }

  const MappedKernel &kernel;
  std::vector<uint64_t> parameters;
  std::map<Pointer, Window> windows;
  Placement placement;
};

} // namespace mlir::tile::ipu

#endif // TILE_LIB_RUNTIME_IPU_PLACEMENT_H
