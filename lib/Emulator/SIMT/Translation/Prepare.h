//===- Prepare.h - What a back end does first -----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef TILE_LIB_EMULATOR_SIMT_TRANSLATION_PREPARE_H
#define TILE_LIB_EMULATOR_SIMT_TRANSLATION_PREPARE_H

#include "llvm/IR/Function.h"
#include "llvm/Support/Error.h"

namespace mlir::tile::simt {

/// Inlines every call to a defined function, so that an instruction and the
/// loops round it tell where a thread is. Recursion is an error.
llvm::Error inlineCalls(llvm::Function &kernel);

/// Fuses each `contract` add or subtract with a `contract` multiply of the same
/// basic block, as GPU back ends do, even if the product has other uses.
void fuseMultiplyAdds(llvm::Function &kernel);

} // namespace mlir::tile::simt

#endif // TILE_LIB_EMULATOR_SIMT_TRANSLATION_PREPARE_H
