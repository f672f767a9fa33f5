//===- MappedKernel.h - What the host knows of a kernel -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef TILE_LIB_RUNTIME_IPU_MAPPEDKERNEL_H
#define TILE_LIB_RUNTIME_IPU_MAPPEDKERNEL_H

#include "Runtime/IPU/Footprint.h"
#include "Runtime/IPU/Vertex.h"

#include <optional>

namespace mlir::tile::ipu {

/// The capacity of the log of `tile.print`, all of which a program that prints
/// has on its tile.
constexpr int64_t kPrintLogWords = int64_t{1} << 15;

struct MappedKernel {
  VertexInfo vertex;
  Footprint footprint;
  /// Of the launch, as `file:line:column`.
  std::string location;
  /// The size of each parameter.
  std::vector<uint8_t> parameterBytes;
  /// The parameter that holds the address of the status record, if any does.
  std::optional<uint32_t> statusParameter;
};

} // namespace mlir::tile::ipu

#endif // TILE_LIB_RUNTIME_IPU_MAPPEDKERNEL_H
