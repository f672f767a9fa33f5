//===- Vertex.h - How the host starts a codelet ---------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef TILE_LIB_RUNTIME_IPU_VERTEX_H
#define TILE_LIB_RUNTIME_IPU_VERTEX_H

#include <cstdint>
#include <string>
#include <vector>

// One program of a launch is one vertex. All the memory that it uses lies in
// one 16-byte aligned array on its tile, the arena:
//
//   status words | resume words | scratch | a window on each buffer
//
// docs/ipu.md describes the whole contract.

namespace mlir::tile::ipu {

constexpr uint32_t kWorkers = 6;
constexpr uint32_t kTiles = 1472;
constexpr uint32_t kTileBytes = 624 * 1024;

constexpr uint32_t kArenaAlignment = 16;
/// One word for each worker. A failed assertion raises it to its code, as an
/// unsigned maximum.
constexpr uint32_t kStatusOffset = 0;
/// One word for each worker, zero when a program starts, in which the codelet
/// notes where its next phase begins.
constexpr uint32_t kResumeOffset = 4 * kWorkers;
/// Undefined when a program starts, and kept from phase to phase.
constexpr uint32_t kScratchOffset = 8 * kWorkers;
/// What a pipelined loop may read, and must discard, past either end of a
/// window.
constexpr uint32_t kWindowMargin = 128;

/// One 32-bit word of the vertex state.
struct VertexField {
  enum class Kind : uint8_t {
    /// The address of the arena.
    Arena,
    /// What to add to that address, modulo 2^32, to get the address of element
    /// zero of a buffer. The sum has the buffer's alignment, up to 16 bytes.
    Buffer,
    /// The low and high word of a scalar's bits, extended with zeros.
    Low,
    High,
    ProgramId,
  };
  Kind kind;
  /// The kernel's parameter; for `ProgramId`, the axis.
  uint32_t index = 0;
};

/// What the host must know of the codelet `__runCodelet_NAME`.
struct VertexInfo {
  /// The kernel's name.
  std::string name;
  /// `kWorkers`, or 1 for a codelet that runs on any one worker.
  uint32_t workers = kWorkers;
  /// Field `i` lies at byte `4 * i` of the state.
  std::vector<VertexField> fields;
  uint32_t scratchBytes = 0;
  /// Whether a worker may exit with status false, to be started again once all
  /// have exited.
  bool hasPhases = false;
};

} // namespace mlir::tile::ipu

#endif // TILE_LIB_RUNTIME_IPU_VERTEX_H
