//===- Translate.h - From a kernel to host code ---------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef TILE_LIB_EMULATOR_SIMT_TRANSLATION_TRANSLATE_H
#define TILE_LIB_EMULATOR_SIMT_TRANSLATION_TRANSLATE_H

#include "Emulator/SIMT/Translation/TargetModel.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/Error.h"

namespace mlir::tile::simt {

/// Adds a function named `symbol` to `host` that runs one thread of `kernel`,
/// and describes it in `program`, whose name, threads and dynamic shared memory
/// must be set. Rewrites `kernel` and what it calls into an equivalent form.
llvm::Error translate(llvm::Function &kernel, const TargetModel &model,
                      Program &program, llvm::Module &host,
                      llvm::StringRef symbol);

} // namespace mlir::tile::simt

#endif // TILE_LIB_EMULATOR_SIMT_TRANSLATION_TRANSLATE_H
