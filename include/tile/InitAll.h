//===- InitAll.h - Registration of dialects and passes --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef TILE_INITALL_H
#define TILE_INITALL_H

namespace mlir {
class DialectRegistry;
} // namespace mlir

namespace mlir::tile {

/// Adds the tile dialect and the upstream dialects that programs and the
/// stages of the pipeline are written in.
void registerTileDialects(DialectRegistry &registry);

/// Registers every pass and named pipeline.
void registerTilePassesAndPipelines();

} // namespace mlir::tile

#endif // TILE_INITALL_H
