//===- GraphBuilder.h - Adds launches to a Poplar graph -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef TILE_LIB_RUNTIME_IPU_GRAPHBUILDER_H
#define TILE_LIB_RUNTIME_IPU_GRAPHBUILDER_H

#include "Runtime/IPU/Planner.h"

#include <poplar/Graph.hpp>
#include <poplar/Program.hpp>

#include <cstring>
#include <stdexcept>

// Only the output of `--emit=poplar` holds this header.

namespace mlir::tile::ipu {

/// Collects the calls of one file's entries into a program. An array is a
/// tensor of bytes, which entries know by a made-up address. Errors are thrown
/// as `std::runtime_error`.
class GraphBuilder {
public:
  /// The paths name the outputs of `--emit=poplar` and `--emit=ipu-asm`.
  GraphBuilder(poplar::Graph &graph, const std::string &vertices,
               const std::string &assembly)
      : graph(graph), tiles(graph.getTarget().getNumTiles()) {
    graph.addCodelets(vertices, poplar::CodeletFileType::CppSource);
    graph.addCodelets(assembly, poplar::CodeletFileType::AsmSource);
    zeros = graph.addConstant(poplar::UNSIGNED_CHAR, {kStatusBytes}, 0);
    isDone = graph.addVariable(poplar::BOOL, {});
    graph.setTileMapping(zeros, 0);
    graph.setTileMapping(isDone, 0);
    status = addSpreadBytes(tiles * kStatusBytes, kStatusBytes);
    program.add(poplar::program::Copy(zeros.broadcast(tiles, 0), status));
  }

  /// Adds an array that lies spread over the tiles, and returns its address.
  uint64_t allocate(Wide bytes) {
    if (bytes > Wide{tiles} * kTileBytes - arrayBytes)
      throw std::runtime_error("the arrays do not fit the IPU's tiles");
    auto size = static_cast<uint64_t>(bytes);
    nextAddress += kAddressSpacing;
    arrays.emplace(nextAddress, addSpreadBytes(size, size / tiles + 1));
    arrayBytes += size;
    return nextAddress;
  }

  void deallocate(uint64_t address) {
    arrayBytes -= getTensor(address).numElements();
    arrays.erase(address);
  }

  /// The array that `allocate` put at `address`.
  const poplar::Tensor &getTensor(uint64_t address) const {
    if (arrays.count(address) == 0)
      throw std::runtime_error("an address belongs to no live array");
    return arrays.at(address);
  }

  const poplar::program::Sequence &getProgram() const { return program; }

  /// Read this after the program has run, and give its bytes to `findFailure`.
  const poplar::Tensor &getStatus() const { return status; }

  /// The message of the device assertion that failed; empty if none did.
  std::string findFailure(const std::vector<unsigned char> &bytes) const {
    uint32_t record = 0;
    for (size_t offset = 0; offset + 4 <= bytes.size(); offset += 4) {
      uint32_t word = 0;
      std::memcpy(&word, &bytes[offset], sizeof(word));
      record = std::max(record, word);
    }
    return record ? assertions.at(~record) : std::string();
  }

  // The rest is for the entries.

  void setAssertions(std::vector<std::string> messages) {
    assertions = std::move(messages);
  }

  void launch(const MappedKernel &kernel, std::array<uint32_t, 3> grid,
              std::vector<uint64_t> parameters) {
    Planner planner(kernel, std::move(parameters), grid, tiles,
                    getArenaLimit(kernel.vertex, arrayBytes, tiles, kCodeBytes),
                    [&](uint64_t address) {
                      uint64_t begin = getStart(address);
                      return Span{begin,
                                  begin + getTensor(begin).numElements()};
                    });
    for (std::vector<Placement> round; !(round = planner.planRound()).empty();)
      addRound(kernel, round);
    if (!planner.getError().empty())
      throw std::runtime_error(planner.getError());
  }

private:
  static constexpr size_t kStatusBytes = kResumeOffset - kStatusOffset;
  /// A guess; Poplar has the last word on what fits.
  static constexpr uint32_t kCodeBytes = 32 * 1024;
  static constexpr uint64_t kAddressSpacing = uint64_t{1} << 40;

  /// Pairs of tensors that one exchange copies.
  struct Exchange {
    std::vector<poplar::Tensor> sources, targets;

    void add(poplar::Tensor source, poplar::Tensor target) {
      sources.push_back(std::move(source));
      targets.push_back(std::move(target));
    }
    void addTo(poplar::program::Sequence &sequence) const {
      if (!sources.empty())
        sequence.add(poplar::program::Copy(poplar::concat(sources),
                                           poplar::concat(targets)));
    }
  };

  /// A view may start a little before its array.
  static uint64_t getStart(uint64_t address) {
    return (address + kAddressSpacing / 2) / kAddressSpacing * kAddressSpacing;
  }

  poplar::Tensor addSpreadBytes(size_t bytes, size_t bytesPerTile) {
    poplar::Tensor tensor = graph.addVariable(poplar::UNSIGNED_CHAR, {bytes});
    size_t share = (bytesPerTile + 7) / 8 * 8;
    for (size_t begin = 0; begin < bytes; begin += share)
      graph.setTileMapping(tensor.slice(begin, std::min(begin + share, bytes)),
                           static_cast<unsigned>(begin / share));
    return tensor;
  }

  poplar::Tensor slice(Transfer transfer) const {
    uint64_t start = getStart(transfer.address);
    size_t offset = transfer.address - start;
    return getTensor(start).slice(offset, offset + transfer.bytes);
  }

  void addRound(const MappedKernel &kernel,
                const std::vector<Placement> &round) {
    const VertexInfo &info = kernel.vertex;
    poplar::ComputeSet vertices = graph.addComputeSet(info.name);
    Exchange before, after;
    for (unsigned tile = 0; tile < round.size(); ++tile) {
      const Placement &placement = round[tile];
      poplar::Tensor arena =
          graph.addVariable(poplar::UNSIGNED_CHAR, {placement.arenaBytes});
      graph.setTileMapping(arena, tile);
      // This lets the arenas of all rounds share memory.
      program.add(poplar::program::WriteUndef(arena));

      poplar::VertexRef vertex = graph.addVertex(vertices, info.name);
      graph.setTileMapping(vertex, tile);
      for (size_t index = 0; index < info.fields.size(); ++index) {
        poplar::FieldRef field = vertex["field" + std::to_string(index)];
        if (info.fields[index].kind == VertexField::Kind::Arena)
          graph.connect(field, arena);
        else
          graph.setInitialValue(field, placement.state[index]);
      }

      auto getPart = [&](size_t offset, size_t bytes) {
        return arena.slice(offset, offset + bytes);
      };
      for (Transfer input : placement.inputs)
        before.add(slice(input), getPart(input.offset, input.bytes));
      for (Transfer output : placement.outputs)
        after.add(getPart(output.offset, output.bytes), slice(output));
      if (info.hasPhases)
        before.add(zeros, getPart(kResumeOffset, kStatusBytes));
      if (kernel.statusParameter) {
        poplar::Tensor kept =
            status.slice(tile * kStatusBytes, (tile + 1) * kStatusBytes);
        before.add(kept, getPart(kStatusOffset, kStatusBytes));
        after.add(getPart(kStatusOffset, kStatusBytes), kept);
      }
    }

    before.addTo(program);
    if (info.hasPhases)
      program.add(poplar::program::RepeatWhileFalse(
          poplar::program::Execute(vertices, isDone), isDone,
          poplar::program::Sequence()));
    else
      program.add(poplar::program::Execute(vertices));
    after.addTo(program);
  }

  poplar::Graph &graph;
  uint32_t tiles;
  poplar::program::Sequence program;
  poplar::Tensor zeros, isDone, status;
  std::vector<std::string> assertions;

  std::map<uint64_t, poplar::Tensor> arrays;
  uint64_t nextAddress = 0, arrayBytes = 0;
};

} // namespace mlir::tile::ipu

#endif // TILE_LIB_RUNTIME_IPU_GRAPHBUILDER_H
