//===- TileMemory.h - The memory of one tile, with its rules --------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef TILE_LIB_EMULATOR_IPU_TILEMEMORY_H
#define TILE_LIB_EMULATOR_IPU_TILEMEMORY_H

#include "Emulator/IPU/Image.h"

namespace mlir::tile::ipu::sim {

/// Holds the image and the workers' stacks; its user places the rest.
class TileMemory {
public:
  enum class Permission : uint8_t { None, Read, Write };

  TileMemory();
  explicit TileMemory(const Image &image) : TileMemory() { load(image); }

  /// Replaces the image. `next` must stay alive while it is loaded.
  void load(const Image &next);

  /// The bytes that `image` and its stacks take; a multiple of 16.
  static uint32_t getReservedBytes(const Image &image);

  /// The address from which a worker's stack grows down.
  uint32_t getStackTop(unsigned worker) const;

  /// Unchecked access for the host. It makes up its own mind what is in range.
  uint8_t *getData(uint32_t address) { return &bytes[address - kMemoryBase]; }

  /// Applies to each word that holds any of the bytes.
  void permit(uint32_t address, uint32_t count, Permission permission);

  /// Forgets who touched what, and what the stacks held.
  void synchronize();

  /// Notes an access. Returns what is wrong with it, or null.
  const char *check(unsigned worker, uint32_t address, uint32_t count,
                    bool isWrite);

private:
  struct Word {
    /// The other members count only while this is the current one.
    uint32_t epoch = 0;
    /// One bit for each worker.
    uint8_t readers = 0, writers = 0;
  };

  const Image *image = nullptr;
  std::vector<uint8_t> bytes;
  std::vector<Permission> permissions;
  std::vector<Word> words;
  uint32_t epoch = 0;
};

/// What memory holds until it is written: NaN as a float, -1 as an integer.
constexpr uint8_t kUnwrittenByte = 0xFF;

} // namespace mlir::tile::ipu::sim

#endif // TILE_LIB_EMULATOR_IPU_TILEMEMORY_H
