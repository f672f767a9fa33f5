//===- Copies.cpp - cp.async and tensor copies ----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Emulator/SIMT/NVVM/TensorMaps.h"
#include "Emulator/SIMT/NVVM/UnitState.h"
#include "llvm/Support/FormatVariadic.h"

#include <cstring>

using namespace llvm;
using namespace mlir::tile::simt;
using namespace mlir::tile::simt::nvvm;
using mlir::tile::runtime::TensorMap;
using mlir::tile::runtime::TensorMapInfo;

static AccessSite &addCopySite(Emitter &emitter, Pointer pointer,
                               StringRef what, Space space, uint64_t alignment,
                               bool writes) {
  pointer.space = space;
  pointer.alignment = alignment;
  return emitter.addAccessSite(pointer, what, alignment, !writes, writes);
}

void nvvm::copyAsynchronously(Emitter &emitter, Pointer target, Pointer source,
                              uint64_t bytes, Value *sourceBytes) {
  StringRef what = "cp.async";
  const AccessSite &write =
      addCopySite(emitter, target, what, Space::Shared, bytes, /*writes=*/true);
  const AccessSite &read = addCopySite(emitter, source, what, Space::Global,
                                       bytes, /*writes=*/false);
  auto copy = [&write, &read, bytes](const Command &command) {
    uint64_t sourceBytes = command.values[2];
    if (sourceBytes > bytes)
      return command.fail(formatv("invalid copy: a cp.async of {0} bytes has a "
                                  "source of {1}",
                                  bytes, sourceBytes));
    AsyncOperation operation = command.getState<UnitState>()
                                   .threads[command.thread.index]
                                   .copies.start(command);
    char *to = command.access(write, command.values[0], bytes, operation);
    if (!to)
      return;
    std::memset(to, 0, bytes);
    if (sourceBytes > 0)
      if (const char *from =
              command.access(read, command.values[1], sourceBytes, operation))
        std::memcpy(to, from, sourceBytes);
  };
  emitter.command(what, copy, {target.address, source.address, sourceBytes},
                  target.guard);
}

void nvvm::fenceProxy(Emitter &emitter, bool shared, bool global,
                      Value *guard) {
  requireHopper(emitter, "fence.proxy.async");
  auto fence = [=](const Command &command) {
    Order &order = command.launch.getOrder();
    if (shared)
      order.fenceProxy(command.thread.index, /*shared=*/true);
    if (global)
      order.fenceProxy(command.thread.index, /*shared=*/false);
  };
  emitter.command("proxy fence", fence, {}, guard);
}

//===----------------------------------------------------------------------===//
// Tensor copies
//===----------------------------------------------------------------------===//

static const AccessSite &addMapSite(Emitter &emitter, const Pointer &map) {
  requireHopper(emitter, "tensor maps");
  return addCopySite(emitter, map, "read of a tensor map", Space::Constant,
                     alignof(TensorMap), /*writes=*/false);
}

static std::optional<TensorMapInfo>
readMap(const Command &command, const AccessSite &site, uint64_t address) {
  const char *bytes = command.access(site, address, sizeof(TensorMap));
  std::optional<TensorMapInfo> info =
      bytes ? decodeTensorMap(bytes) : std::nullopt;
  if (!info)
    command.fail("invalid copy: the device has not encoded its tensor map");
  return info;
}

void nvvm::prefetchTensorMap(Emitter &emitter, Pointer map) {
  const AccessSite &site = addMapSite(emitter, map);
  emitter.command(
      "prefetch",
      [&site](const Command &command) {
        readMap(command, site, command.values[0]);
      },
      map.address, map.guard);
}

namespace {
/// The operands of its command are the addresses of the box in shared memory
/// and of the map, the coordinates, and for a load the mbarrier.
class TensorCopy {
public:
  TensorCopy(Emitter &emitter, const Pointer &box, const Pointer &map,
             unsigned rank, bool loads);

  /// Returns the bytes of the box, or nothing after failing.
  std::optional<uint64_t> run(const Command &command, AsyncOperation read,
                              AsyncOperation write) const;

private:
  std::optional<std::string> check(const TensorMapInfo &map,
                                   const uint64_t *operands) const;

  unsigned rank;
  bool loads;
  const AccessSite *mapSite;
  AccessSite *sharedSite, *globalSite;
};
} // namespace

static StringRef getName(bool loads) {
  return loads ? "tensor load" : "tensor store";
}

static int64_t getCoordinate(const uint64_t *operands, unsigned axis) {
  return static_cast<int32_t>(operands[2 + axis]);
}

TensorCopy::TensorCopy(Emitter &emitter, const Pointer &box, const Pointer &map,
                       unsigned rank, bool loads)
    : rank(rank), loads(loads), mapSite(&addMapSite(emitter, map)),
      sharedSite(&addCopySite(emitter, box, getName(loads), Space::Shared,
                              kChunkBytes, /*writes=*/loads)),
      globalSite(&addCopySite(emitter, {}, getName(loads), Space::Global,
                              kChunkBytes, /*writes=*/!loads)) {
  sharedSite->unit = globalSite->unit = Unit::AsyncProxy;
}

std::optional<std::string> TensorCopy::check(const TensorMapInfo &map,
                                             const uint64_t *operands) const {
  if (map.rank != rank)
    return formatv("has {0} coordinates, but its map has rank {1}", rank,
                   map.rank);
  // A swizzle repeats after eight rows.
  if (uint64_t alignment = 8 * std::max(map.swizzleBytes, kChunkBytes);
      operands[0] % alignment != 0)
    return formatv("needs shared memory that is aligned to {0} bytes",
                   alignment);
  if (uint64_t rowBytes = map.box[0] * map.elementBytes;
      rowBytes < map.swizzleBytes)
    return formatv("has rows of {0} bytes in a swizzle of {1}, which is not "
                   "modelled",
                   rowBytes, map.swizzleBytes);
  if (int64_t start = getCoordinate(operands, 0);
      start * map.elementBytes % kChunkBytes != 0)
    return formatv("starts at element {0} of a row, which is not aligned to "
                   "{1} bytes",
                   start, kChunkBytes);
  for (unsigned axis = 0; axis < rank && !loads; ++axis)
    if (getCoordinate(operands, axis) < 0)
      return formatv("has the negative coordinate {0}",
                     getCoordinate(operands, axis));
  return std::nullopt;
}

/// Where the `row`th row of a box lies in its tensor, if it does.
static std::optional<uint64_t> findRow(const TensorMapInfo &map,
                                       const uint64_t *operands, uint64_t row) {
  uint64_t address = map.address;
  for (unsigned axis = 1; axis < map.rank; row /= map.box[axis++]) {
    uint64_t index = getCoordinate(operands, axis) + row % map.box[axis];
    if (index >= map.sizes[axis])
      return std::nullopt;
    address += index * map.byteStrides[axis];
  }
  return address;
}

std::optional<uint64_t> TensorCopy::run(const Command &command,
                                        AsyncOperation read,
                                        AsyncOperation write) const {
  const uint64_t *operands = command.values;
  std::optional<TensorMapInfo> map = readMap(command, *mapSite, operands[1]);
  if (!map)
    return std::nullopt;
  if (std::optional<std::string> fault = check(*map, operands)) {
    command.fail("invalid copy: a " + getName(loads) + " " + *fault);
    return std::nullopt;
  }

  uint64_t rowBytes = map->box[0] * map->elementBytes;
  uint64_t rows = product_of(ArrayRef(map->box).slice(1, rank - 1));
  uint64_t boxAddress = operands[0];
  char *box = command.access(*sharedSite, boxAddress, rows * rowBytes,
                             loads ? write : read);
  if (!box)
    return std::nullopt;
  if (loads)
    std::memset(box, 0, rows * rowBytes);

  // A store writes whole chunks, even past the end of a row of the tensor.
  int64_t start = getCoordinate(operands, 0) * map->elementBytes;
  int64_t limit =
      alignTo(map->sizes[0] * map->elementBytes, loads ? 1 : kChunkBytes);
  int64_t begin = std::max<int64_t>(start, 0);
  int64_t bytes = std::min<int64_t>(start + rowBytes, limit) - begin;
  for (uint64_t row = 0; row < rows && bytes > 0; ++row) {
    std::optional<uint64_t> address = findRow(*map, operands, row);
    if (!address)
      continue;
    char *global = command.access(*globalSite, *address + begin, bytes,
                                  loads ? read : write);
    if (!global)
      return std::nullopt;
    for (int64_t done = 0; done < bytes; done += kChunkBytes) {
      char *shared = box + swizzle(row * rowBytes + begin - start + done,
                                   map->swizzleBytes);
      std::memcpy(loads ? shared : global + done,
                  loads ? global + done : shared,
                  std::min<int64_t>(kChunkBytes, bytes - done));
    }
  }
  return rows * rowBytes;
}

void nvvm::loadTensor(Emitter &emitter, Pointer target, Pointer map,
                      ArrayRef<Value *> coordinates, Pointer mbarrier) {
  unsigned rank = coordinates.size();
  TensorCopy copy(emitter, target, map, rank, /*loads=*/true);
  StringRef what = getName(/*loads=*/true);
  const AccessSite &site = addMbarrierSite(emitter, mbarrier, what);
  auto load = [copy, rank, &site](const Command &command) {
    Mbarrier *mbarrier = command.getState<UnitState>().findMbarrier(
        command, site, command.values[2 + rank]);
    if (!mbarrier)
      return;
    AsyncOperation operation = command.launch.getOrder().startOperation();
    mbarrier->track({operation, &command.site, command.thread.index});
    if (std::optional<uint64_t> bytes = copy.run(command, operation, operation))
      mbarrier->deliver(command, *bytes);
  };
  Scalars operands = {target.address, map.address};
  append_range(operands, coordinates);
  operands.push_back(mbarrier.address);
  emitter.command(what, load, operands, target.guard);
}

void nvvm::storeTensor(Emitter &emitter, Pointer source, Pointer map,
                       ArrayRef<Value *> coordinates) {
  TensorCopy copy(emitter, source, map, coordinates.size(), /*loads=*/false);
  auto store = [copy](const Command &command) {
    auto &thread = command.getState<UnitState>().threads[command.thread.index];
    copy.run(command, thread.bulkReads.start(command),
             thread.bulkWrites.start(command));
  };
  Scalars operands = {source.address, map.address};
  append_range(operands, coordinates);
  emitter.command(getName(/*loads=*/false), store, operands, source.guard);
}
