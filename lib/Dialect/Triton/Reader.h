//===- Reader.h - Lets a context parse Triton IR --------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef TILE_LIB_DIALECT_TRITON_READER_H
#define TILE_LIB_DIALECT_TRITON_READER_H

namespace mlir {
class DialectRegistry;
} // namespace mlir

namespace mlir::tile {

/// Claims the dialect names `tt` and `ttg`. A host compiler may have Triton's
/// own dialects, so call this only for a context that is wholly ours.
void registerTritonReader(DialectRegistry &registry);

} // namespace mlir::tile

#endif // TILE_LIB_DIALECT_TRITON_READER_H
