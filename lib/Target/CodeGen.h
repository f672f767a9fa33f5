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

/// Defines the functions that `module` calls from the bitcode file at `path`,
/// runs `setupPasses`, a pipeline as `opt` takes it, and inlines them.
llvm::Error linkLibrary(llvm::Module &module, llvm::TargetMachine &machine,
                        StringRef path, StringRef setupPasses);

/// Moves private arrays to registers and cleans up. Loops keep their shape, and
/// are marked so that the vendor's assembler keeps it too.
void optimizeKernels(llvm::Module &module, llvm::TargetMachine &machine);

/// Returns assembly text, and leaves `module` as it is.
llvm::Expected<std::string> generateAssembly(const llvm::Module &module,
                                             llvm::TargetMachine &machine);

} // namespace mlir::tile

#endif // TILE_LIB_TARGET_CODEGEN_H
