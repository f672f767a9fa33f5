//===- SubgroupSizes.h - Chips that have several subgroup sizes -----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef TILE_LIB_TARGET_SUBGROUPSIZES_H
#define TILE_LIB_TARGET_SUBGROUPSIZES_H

#include "Target/Compiler.h"

namespace mlir::tile {

/// Whether the options choose a size, themselves or in those of the pipeline.
bool namesSubgroupSize(const CompileOptions &options);

struct ProgramVariant {
  CompiledProgram program;
  /// What `emitAssembly` made of it.
  std::string assembly;
};

/// Compiles for each of the chip's sizes but its usual one, unless the options
/// name a size. One for which the program does not compile is left out, without
/// a diagnostic.
std::vector<ProgramVariant> compileOtherSubgroupSizes(ModuleOp source,
                                                      CompileOptions options);

} // namespace mlir::tile

#endif // TILE_LIB_TARGET_SUBGROUPSIZES_H
