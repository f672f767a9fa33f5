//===- Packing.h - Several programs to a workgroup ------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef TILE_LIB_DIALECT_TILE_TRANSFORMS_PACKING_H
#define TILE_LIB_DIALECT_TILE_TRANSFORMS_PACKING_H

#include "Analysis/Layout.h"
#include "Target/TargetInfo.h"

#include "tile/Dialect/Tile/IR/Tile.h"

namespace mlir::tile {

/// Marks a launch whose `threads`, one subgroup, were the compiler's choice.
constexpr llvm::StringLiteral kPackableAttrName = "tile.packable";

/// The threads that run one program of `launch`, which has its `threads`. A
/// packable program of scalars gets just one.
int64_t getProgramThreads(LaunchOp launch);

/// The layout of a scalar in a program of `threads` threads.
Layout getUniformLayout(int64_t threads, const TargetInfo &target);

/// If the programs of `launch` are packable and never meet at a barrier, makes
/// each workgroup run several. Returns the threads of one program.
int64_t packPrograms(LaunchOp launch, const TargetInfo &target);

} // namespace mlir::tile

#endif // TILE_LIB_DIALECT_TILE_TRANSFORMS_PACKING_H
