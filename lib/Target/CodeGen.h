//===- CodeGen.h - LLVM's part in compiling kernels -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef TILE_LIB_TARGET_CODEGEN_H
#define TILE_LIB_TARGET_CODEGEN_H

#include "mlir/Support/LLVM.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/Error.h"
#include "llvm/Target/TargetMachine.h"

#include <string>

namespace mlir::tile {

/// Runs `pipeline`, which is written as `opt` takes it. `machine` is null for a
/// target that LLVM does not know.
void runPasses(llvm::Module &module, llvm::TargetMachine *machine,
               StringRef pipeline);

/// Defines the functions that `module` calls from the bitcode file at `path`,
/// calls `configure`, and inlines them.
llvm::Error linkLibrary(llvm::Module &module, llvm::TargetMachine &machine,
                        StringRef path, function_ref<void()> configure);

/// Moves private arrays to registers and cleans up. Loops keep their shape, and
/// are marked so that the vendor's assembler keeps it too.
void optimizeKernels(llvm::Module &module, llvm::TargetMachine &machine);

/// Returns assembly text, and leaves `module` as it is.
llvm::Expected<std::string> generateAssembly(const llvm::Module &module,
                                             llvm::TargetMachine &machine);

} // namespace mlir::tile

#endif // TILE_LIB_TARGET_CODEGEN_H
