//===- Staging.cpp - Copies between the host and a device -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Launch/Staging.h"

#include <algorithm>
#include <cstdlib>
#include <cstring>

using namespace mlir::tile;
using namespace mlir::tile::launch;
using namespace mlir::tile::runtime;

/// The widest access of any target, and so the most alignment that matters.
static constexpr uint64_t kAlignment = 16;

namespace {
/// The bytes from an array's lowest element to its highest, gaps included.
struct Hull {
  explicit Hull(const MlirTileArray &array) {
    Reach reach = getReach(getStrides(array), getSizes(array));
    below = reach.below * (array.element.bits / 8);
    bytes = below + reach.above * (array.element.bits / 8);
    begin = reinterpret_cast<uintptr_t>(array.data) - below;
  }

  char *getData() const { return reinterpret_cast<char *>(begin); }

  uintptr_t begin = 0;
  uint64_t bytes = 0;
  /// The bytes before the first element.
  uint64_t below = 0;
};

/// Host memory for a hull, which may be too large to get.
struct Scratch {
  Status allocate(uint64_t bytes) {
    memory.reset(static_cast<char *>(std::malloc(bytes)));
    if (memory)
      return {};
    return {StatusCode::OutOfMemory,
            "cannot allocate " + std::to_string(bytes) + " bytes on the host"};
  }

  std::unique_ptr<char, void (*)(void *)> memory{nullptr, std::free};
};
} // namespace

/// As `forEachRun`, in bytes.
static void forEachByteRun(const MlirTileArray &array,
                           const std::function<void(int64_t, int64_t)> &visit) {
  int64_t size = array.element.bits / 8;
  forEachRun(getStrides(array), getSizes(array),
             [&](int64_t offset, int64_t count) {
               visit(offset * size, count * size);
             });
}

static bool isRowMajor(const MlirTileArray &array) {
  int64_t packed = 1;
  for (int32_t dim = array.rank; dim--; packed *= array.sizes[dim])
    if (array.sizes[dim] > 1 && array.strides[dim] != packed)
      return false;
  return true;
}

DeviceCopies::~DeviceCopies() {
  // This fails only on a device that has already reported an error.
  for (DeviceAddress address : allocations)
    (void)device.deallocate(address, stream);
}

Status DeviceCopies::upload(const char *data, uint64_t bytes,
                            uint64_t leadingBytes, DeviceAddress &address) {
  TILE_RETURN_IF_FAILED(device.allocate(leadingBytes + bytes, stream, address));
  allocations.push_back(address);
  if (leadingBytes)
    TILE_RETURN_IF_FAILED(device.excludeLeadingBytes(address, leadingBytes));
  address += leadingBytes;
  return bytes ? device.copyToDevice(address, data, bytes, stream) : Status();
}

Status DeviceCopies::uploadArrays(BoundArguments &bound) {
  std::vector<std::pair<Hull, BoundArguments::Argument *>> arrays;
  for (BoundArguments::Argument &argument : bound.arguments) {
    if (!argument.array)
      continue;
    // The IPU looks up the buffer of an empty array too.
    if (Hull hull(*argument.array); hull.bytes)
      arrays.emplace_back(hull, &argument);
    else
      TILE_RETURN_IF_FAILED(upload(nullptr, 0, 0, argument.word));
  }
  std::ranges::sort(arrays, {}, [](auto &array) { return array.first.begin; });

  for (auto first = arrays.begin(); first != arrays.end();) {
    Hull all = first->first;
    auto last = first;
    for (; last != arrays.end() && last->first.begin < all.begin + all.bytes;
         ++last)
      all.bytes = std::max(all.bytes,
                           last->first.begin - all.begin + last->first.bytes);
    DeviceAddress address = 0;
    TILE_RETURN_IF_FAILED(
        upload(all.getData(), all.bytes, all.begin % kAlignment, address));
    for (; first != last; ++first)
      first->second->word += address - all.begin;
  }
  return {};
}

Status DeviceCopies::downloadArrays(const EntrySignature &entry,
                                    const BoundArguments &bound) {
  for (size_t position = 0; position < bound.arguments.size(); ++position) {
    const auto &[address, array, strides] = bound.arguments[position];
    if (!entry.arguments[position].isWritten)
      continue;
    Hull hull(*array);
    if (!hull.bytes)
      continue;
    if (isRowMajor(*array)) {
      TILE_RETURN_IF_FAILED(
          device.copyToHost(array->data, address, hull.bytes, stream));
      continue;
    }
    // The gaps are not ours: another thread may be writing to them.
    Scratch scratch;
    TILE_RETURN_IF_FAILED(scratch.allocate(hull.bytes));
    TILE_RETURN_IF_FAILED(device.copyToHost(
        scratch.memory.get(), address - hull.below, hull.bytes, stream));
    forEachByteRun(*array, [&](int64_t offset, int64_t bytes) {
      std::memcpy(static_cast<char *>(array->data) + offset,
                  scratch.memory.get() + hull.below + offset, bytes);
    });
  }
  return {};
}

/// Gives `use` the first element of the array, or of a copy of it on the host.
static Status withHostCopy(const MlirTileArray &array, Stream stream,
                           bool copiesBack,
                           const std::function<void(char *)> &use) {
  Hull hull(array);
  if (isHost(array.memory) || !hull.bytes) {
    use(static_cast<char *>(array.data));
    return {};
  }
  MemoryScope scope;
  std::unique_ptr<Device> device;
  Scratch scratch;
  TILE_RETURN_IF_FAILED(scope.enter(array.memory));
  TILE_RETURN_IF_FAILED(openDevice(*scope.getDriver(), device));
  TILE_RETURN_IF_FAILED(scratch.allocate(hull.bytes));
  char *copy = scratch.memory.get();
  TILE_RETURN_IF_FAILED(
      device->copyToHost(copy, hull.begin, hull.bytes, stream));
  use(copy + hull.below);
  return copiesBack ? device->copyToDevice(hull.begin, copy, hull.bytes, stream)
                    : Status();
}

Status launch::readArray(const MlirTileArray &array, Stream stream,
                         char *elements) {
  return withHostCopy(array, stream, /*copiesBack=*/false, [&](char *first) {
    forEachByteRun(array, [&](int64_t offset, int64_t bytes) {
      elements = std::copy_n(first + offset, bytes, elements);
    });
  });
}

Status launch::writeArray(const MlirTileArray &array, Stream stream,
                          const char *elements) {
  if (array.isReadOnly)
    return {StatusCode::InvalidArgument, "the array is read-only"};
  return withHostCopy(array, stream, /*copiesBack=*/true, [&](char *first) {
    forEachByteRun(array, [&](int64_t offset, int64_t bytes) {
      std::memmove(first + offset, elements, bytes);
      elements += bytes;
    });
  });
}
