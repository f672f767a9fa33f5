//===- Harness.h - One simulated tile -------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef TILE_TEST_UNIT_EMULATOR_IPU_HARNESS_H
#define TILE_TEST_UNIT_EMULATOR_IPU_HARNESS_H

#include "Emulator/IPU/Worker.h"
#include "Runtime/IPU/Vertex.h"

#include "gtest/gtest.h"

#include <cstring>

namespace mlir::tile::ipu::sim {

/// A tile whose interleaved memory is all the vertex's, with its state first.
struct TestTile {
  static constexpr uint32_t kState = kInterleavedBase;

  explicit TestTile(const Image &image) : image(image), memory(image) {
    memory.permit(kState, kMemoryBase + kTileBytes - kState,
                  TileMemory::Permission::Write);
  }

  template <typename T>
  void write(uint32_t address, const std::vector<T> &values) {
    std::copy_n(reinterpret_cast<const uint8_t *>(values.data()),
                values.size() * sizeof(T), memory.getData(address));
  }

  template <typename T>
  std::vector<T> read(uint32_t address, size_t count) {
    std::vector<T> values(count);
    std::copy_n(memory.getData(address), count * sizeof(T),
                reinterpret_cast<uint8_t *>(values.data()));
    return values;
  }

  /// Runs one phase from the first instruction.
  llvm::Expected<std::vector<WorkerResult>> run(unsigned workers) {
    memory.synchronize();
    std::vector<WorkerResult> results(workers);
    for (auto [number, result] : llvm::enumerate(results))
      if (llvm::Error error =
              runWorker(image, memory, number, kMemoryBase, kState)
                  .moveInto(result))
        return error;
    return results;
  }

  const Image &image;
  TileMemory memory;
};

/// Fails the test's process with the error's message.
inline const llvm::ExitOnError orExit("unexpected error: ");

} // namespace mlir::tile::ipu::sim

#endif // TILE_TEST_UNIT_EMULATOR_IPU_HARNESS_H
