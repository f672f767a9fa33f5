//===- Simulator.cpp - An IPU in software ---------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Emulator/IPU/Simulator.h"

#include "Emulator/IPU/Worker.h"
#include "Emulator/SIMT/Engine/DeviceMemory.h"

#include "llvm/ADT/SmallPtrSet.h"
#include "llvm/Support/Endian.h"
#include "llvm/Support/FormatVariadic.h"

#include <cstring>

using namespace mlir::tile;
using namespace mlir::tile::ipu;
using namespace mlir::tile::ipu::sim;
using llvm::formatv;
using llvm::support::endian::read32le;
using llvm::support::endian::write32le;
using runtime::DeviceAddress;
using runtime::Status;
using runtime::StatusCode;
using runtime::Stream;
using Permission = TileMemory::Permission;

namespace {
/// The arrays, which lie spread over the tiles, and the counts.
class Chip final : public Simulator {
public:
  Chip(std::vector<MappedKernel> kernels, uint32_t tiles)
      : kernels(std::move(kernels)), tiles(tiles) {}

  std::string getDescription() const override {
    return formatv("a simulated IPU with {0} tiles", tiles);
  }
  int64_t getPrintLogCapacity() const override { return kPrintLogWords; }
  Status load(std::string_view text, const std::vector<runtime::KernelInfo> &,
              std::unique_ptr<runtime::LoadedModule> &module) override;
  Status allocate(uint64_t bytes, Stream, DeviceAddress &address) override;
  Status deallocate(DeviceAddress address, Stream) override;
  Status copyToDevice(DeviceAddress target, const void *source, uint64_t bytes,
                      Stream) override;
  Status copyToHost(void *target, DeviceAddress source, uint64_t bytes,
                    Stream) override;
  Status synchronize(Stream) override { return {}; }

  llvm::json::Value getStatistics() const override {
    return llvm::json::Object{{"launches", launches},
                              {"barriers", barriers},
                              {"cycles", turns * kClocksPerTurn},
                              {"rounds", rounds},
                              {"tiles", mostTiles},
                              {"exchange_bytes", exchangeBytes}};
  }

  /// Empty unless `address` is in or near a live allocation.
  Span findAllocation(DeviceAddress address) {
    simt::Buffer *buffer = memory.find(address);
    if (!buffer || buffer->freed)
      return {};
    return {buffer->address, buffer->address + buffer->bytes};
  }
  char *getData(DeviceAddress address) {
    simt::Buffer *buffer = memory.find(address);
    return buffer->getData() + (address - buffer->address);
  }

  const std::vector<MappedKernel> kernels;
  const uint32_t tiles;
  uint64_t arrayBytes = 0;
  uint64_t launches = 0, barriers = 0, turns = 0, rounds = 0, mostTiles = 0,
           exchangeBytes = 0;

private:
  Status checkCopy(DeviceAddress address, uint64_t bytes);

  simt::DeviceMemory memory;
};

/// One tile stands for each in turn, since they share nothing within a round.
class LoadedCodelets final : public runtime::LoadedModule {
public:
  LoadedCodelets(Chip &chip, llvm::StringMap<Image> images)
      : chip(chip), images(std::move(images)) {}

  Status launch(uint32_t number, std::array<uint32_t, 3> grid, void **arguments,
                Stream) override;

private:
  /// What the programs of a round leave behind.
  struct RoundResult {
    /// Of the slowest worker, for each phase.
    std::vector<uint64_t> turns;
    /// The bytes of all outputs, in order.
    std::vector<uint8_t> outputs;
    uint32_t status = 0;
  };

  Status loadCodelet(const MappedKernel &kernel);
  llvm::Error runProgram(const VertexInfo &vertex, const Placement &placement,
                         RoundResult &result);
  llvm::Error runPhases(const VertexInfo &vertex, uint32_t state,
                        std::vector<uint64_t> &turns);
  void finishRound(const std::vector<Placement> &round,
                   const RoundResult &result);

  Chip &chip;
  llvm::StringMap<Image> images;
  /// That of the current launch.
  const Image *image = nullptr;
  /// A tile would hold the code of all that has been launched.
  llvm::SmallPtrSet<const Image *, 8> launched;
  uint32_t codeBytes = 0;
  TileMemory tile;
};
} // namespace

static std::string getSymbol(const VertexInfo &vertex) {
  return "__runCodelet_" + vertex.name;
}

Status Chip::load(std::string_view text,
                  const std::vector<runtime::KernelInfo> &,
                  std::unique_ptr<runtime::LoadedModule> &module) {
  llvm::Expected<llvm::StringMap<Image>> images =
      assembleApart(text, "ipu-asm");
  if (!images)
    return {StatusCode::DeviceError, toString(images.takeError())};
  module = std::make_unique<LoadedCodelets>(*this, std::move(*images));
  return {};
}

Status Chip::allocate(uint64_t bytes, Stream, DeviceAddress &address) {
  uint64_t room = uint64_t{tiles} * kTileBytes - arrayBytes;
  if (bytes > room)
    return {StatusCode::OutOfMemory,
            formatv("an array of {0} bytes does not fit the IPU: {1} of {2} "
                    "KiB {3} {4} bytes left",
                    bytes,
                    tiles == 1 ? "1 tile" : llvm::utostr(tiles) + " tiles",
                    kTileBytes / 1024, tiles == 1 ? "has" : "have", room)};
  std::optional<uint64_t> allocated = memory.allocate(bytes);
  if (!allocated)
    return {StatusCode::OutOfMemory,
            formatv("the host cannot allocate {0} bytes", bytes)};
  address = *allocated;
  arrayBytes += bytes;
  return {};
}

Status Chip::deallocate(DeviceAddress address, Stream) {
  if (!address || findAllocation(address).begin != address)
    return {StatusCode::DeviceError, "a dealloc of what is not allocated"};
  simt::Buffer &buffer = *memory.find(address);
  arrayBytes -= buffer.bytes;
  memory.free(buffer);
  return {};
}

Status Chip::checkCopy(DeviceAddress address, uint64_t bytes) {
  Span span = findAllocation(address);
  if (!address || address < span.begin || address > span.end ||
      bytes > span.end - address)
    return {StatusCode::DeviceError, "a copy leaves its allocation"};
  return {};
}

Status Chip::copyToDevice(DeviceAddress target, const void *source,
                          uint64_t bytes, Stream) {
  TILE_RETURN_IF_FAILED(checkCopy(target, bytes));
  std::copy_n(static_cast<const char *>(source), bytes, getData(target));
  return {};
}

Status Chip::copyToHost(void *target, DeviceAddress source, uint64_t bytes,
                        Stream) {
  TILE_RETURN_IF_FAILED(checkCopy(source, bytes));
  std::copy_n(getData(source), bytes, static_cast<char *>(target));
  return {};
}

Status LoadedCodelets::loadCodelet(const MappedKernel &kernel) {
  auto found = images.find(getSymbol(kernel.vertex));
  if (found == images.end())
    return {StatusCode::DeviceError,
            "the assembly lacks " + getSymbol(kernel.vertex)};
  image = &found->second;
  if (launched.insert(image).second)
    codeBytes += 4 * image->code.size();
  if (codeBytes > kInterleavedBase - kMemoryBase)
    return {StatusCode::OutOfMemory,
            formatv("{0}: the code of the launches up to this one takes {1} "
                    "bytes, but a tile has room for {2}",
                    kernel.location, codeBytes,
                    kInterleavedBase - kMemoryBase)};
  if (TileMemory::getReservedBytes(*image) > kTileBytes)
    return {StatusCode::OutOfMemory,
            kernel.location + ": code and stacks do not fit a tile"};
  tile.load(*image);
  return {};
}

llvm::Error LoadedCodelets::runPhases(const VertexInfo &vertex, uint32_t state,
                                      std::vector<uint64_t> &turns) {
  uint32_t entry = image->symbols.lookup(getSymbol(vertex));
  PhaseResult result;
  auto runOnce = [&] {
    return runPhase(*image, tile, vertex.workers, entry, state)
        .moveInto(result);
  };
  for (size_t phase = 0; !result.status; ++phase) {
    if (llvm::Error error = runOnce())
      return error;
    if (!result.status && !vertex.hasPhases)
      return llvm::createStringError("a worker exits with status false");
    turns.resize(std::max(turns.size(), phase + 1));
    turns[phase] = std::max(turns[phase], result.turns);
    chip.barriers += !result.status;
  }
  if (!vertex.hasPhases)
    return llvm::Error::success();
  // A vertex that is done starts again for as long as others are not.
  if (llvm::Error error = runOnce())
    return error;
  return result.status
             ? llvm::Error::success()
             : llvm::createStringError("the vertex does not stay done");
}

llvm::Error LoadedCodelets::runProgram(const VertexInfo &vertex,
                                       const Placement &placement,
                                       RoundResult &result) {
  uint32_t state = kMemoryBase + TileMemory::getReservedBytes(*image);
  uint32_t arena =
      llvm::alignTo(state + 4 * placement.state.size(), kArenaAlignment);
  for (auto [index, field, value] :
       llvm::enumerate(vertex.fields, placement.state))
    write32le(tile.getData(state + 4 * index),
              field.kind == VertexField::Kind::Arena ? arena : value);
  uint8_t *data = tile.getData(arena);
  std::memset(data, kUnwrittenByte, placement.arenaBytes);
  std::memset(data, 0, kScratchOffset);
  for (Transfer input : placement.inputs) {
    std::memcpy(data + input.offset, chip.getData(input.address), input.bytes);
    chip.exchangeBytes += input.bytes;
  }

  uint32_t usedBytes = arena + placement.arenaBytes - state;
  tile.permit(state, usedBytes, Permission::Read);
  tile.permit(arena, kScratchOffset + vertex.scratchBytes, Permission::Write);
  for (Transfer output : placement.outputs)
    tile.permit(arena + output.offset, output.bytes, Permission::Write);
  llvm::Error error = runPhases(vertex, state, result.turns);
  tile.permit(state, usedBytes, Permission::None);

  for (Transfer output : placement.outputs)
    llvm::append_range(result.outputs,
                       llvm::ArrayRef(data + output.offset, output.bytes));
  for (size_t worker : llvm::seq(kWorkers))
    result.status =
        std::max(result.status, read32le(data + kStatusOffset + 4 * worker));
  return error;
}

void LoadedCodelets::finishRound(const std::vector<Placement> &round,
                                 const RoundResult &result) {
  const uint8_t *next = result.outputs.data();
  for (const Placement &placement : round) {
    for (Transfer output : placement.outputs) {
      std::memcpy(chip.getData(output.address), next, output.bytes);
      next += output.bytes;
    }
  }
  ++chip.rounds;
  chip.turns += llvm::sum_of(result.turns);
  chip.mostTiles = std::max<uint64_t>(chip.mostTiles, round.size());
  chip.exchangeBytes += result.outputs.size();
}

Status LoadedCodelets::launch(uint32_t number, std::array<uint32_t, 3> grid,
                              void **arguments, Stream) {
  const MappedKernel &kernel = chip.kernels[number];
  std::vector<uint64_t> parameters;
  for (auto [index, bytes] : llvm::enumerate(kernel.parameterBytes))
    std::memcpy(&parameters.emplace_back(), arguments[index], bytes);
  for (const Access &access : kernel.footprint.accesses)
    if (!chip.findAllocation(parameters[access.buffer]).begin)
      return {StatusCode::DeviceError,
              kernel.location + ": the launch uses freed memory"};

  TILE_RETURN_IF_FAILED(loadCodelet(kernel));
  uint32_t otherCodeBytes = codeBytes - 4 * image->code.size();
  ++chip.launches;
  Planner planner(
      kernel, parameters, grid, chip.tiles,
      getArenaLimit(kernel.vertex, chip.arrayBytes, chip.tiles,
                    TileMemory::getReservedBytes(*image) + otherCodeBytes),
      [&](uint64_t address) { return chip.findAllocation(address); });
  for (std::vector<Placement> round; !(round = planner.planRound()).empty();) {
    RoundResult result;
    for (const Placement &placement : round)
      if (llvm::Error error = runProgram(kernel.vertex, placement, result))
        return {StatusCode::DeviceError,
                formatv("{0}: in {1} of '{2}', {3}", kernel.location,
                        Planner::describe(placement.id), kernel.vertex.name,
                        toString(std::move(error)))};
    finishRound(round, result);
    if (kernel.statusParameter) {
      char *record = chip.getData(parameters[*kernel.statusParameter]);
      write32le(record, std::max(read32le(record), result.status));
    }
  }
  if (!planner.getError().empty())
    return {StatusCode::OutOfMemory, planner.getError()};
  return {};
}

std::unique_ptr<Simulator>
sim::createSimulator(std::vector<MappedKernel> kernels, uint32_t tiles) {
  return std::make_unique<Chip>(std::move(kernels), tiles);
}
