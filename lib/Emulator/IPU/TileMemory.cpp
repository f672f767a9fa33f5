//===- TileMemory.cpp - The memory of one tile, with its rules ------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Emulator/IPU/TileMemory.h"

#include "Runtime/IPU/Vertex.h"

#include <cstring>

using namespace mlir::tile::ipu;
using namespace mlir::tile::ipu::sim;

/// Above the top of its stack, each worker has a few words of scratch.
static constexpr uint32_t kBytesAboveStack = 16;

static size_t getWorkerBytes(const Image &image) {
  return image.stackBytes + kBytesAboveStack;
}

TileMemory::TileMemory()
    : bytes(kTileBytes, kUnwrittenByte), permissions(kTileBytes / 4),
      words(kTileBytes / 4) {}

void TileMemory::load(const Image &next) {
  assert(getReservedBytes(next) <= kTileBytes && "the image does not fit");
  if (image)
    permit(kMemoryBase, getReservedBytes(*image), Permission::None);
  image = &next;
  llvm::copy(next.bytes, bytes.begin());
  permit(kMemoryBase, next.bytes.size(), Permission::Read);
  permit(kMemoryBase + next.bytes.size(), kWorkers * getWorkerBytes(next),
         Permission::Write);
}

uint32_t TileMemory::getReservedBytes(const Image &image) {
  return image.bytes.size() + kWorkers * getWorkerBytes(image);
}

uint32_t TileMemory::getStackTop(unsigned worker) const {
  return kMemoryBase + image->bytes.size() + worker * getWorkerBytes(*image) +
         image->stackBytes;
}

void TileMemory::permit(uint32_t address, uint32_t count,
                        Permission permission) {
  uint32_t offset = address - kMemoryBase;
  if (count)
    std::memset(&permissions[offset / 4], static_cast<int>(permission),
                (offset + count + 3) / 4 - offset / 4);
}

void TileMemory::synchronize() {
  ++epoch;
  std::memset(bytes.data() + image->bytes.size(), kUnwrittenByte,
              size_t{kWorkers} * getWorkerBytes(*image));
}

const char *TileMemory::check(unsigned worker, uint32_t address, uint32_t count,
                              bool isWrite) {
  uint32_t offset = address - kMemoryBase;
  if (offset > kTileBytes - count)
    return "is outside the tile's memory";
  if (address % count)
    return "is misaligned";
  if (count == 16 && address < kInterleavedBase)
    return "is outside interleaved memory";
  uint8_t self = 1 << worker;
  for (uint32_t index = offset / 4; index * 4 < offset + count; ++index) {
    if (permissions[index] == Permission::None)
      return "is outside the vertex's memory";
    if (isWrite && permissions[index] == Permission::Read)
      return "is outside what the vertex may write";
    Word &word = words[index];
    if (word.epoch != epoch)
      word = {epoch};
    if (word.writers & ~self)
      return "touches a word that another worker writes";
    if (isWrite && word.readers & ~self)
      return "changes a word that another worker reads";
    (isWrite ? word.writers : word.readers) |= self;
  }
  return nullptr;
}
