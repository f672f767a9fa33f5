//===- UnorderedStores.h - Their mark in LLVM IR --------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef TILE_LIB_CONVERSION_UNORDEREDSTORES_H
#define TILE_LIB_CONVERSION_UNORDEREDSTORES_H

#include "Conversion/GPUForm.h"

#include "llvm/IR/Instruction.h"
#include "llvm/IR/Metadata.h"

namespace mlir::tile {

/// Whether `access` is in the alias scope that marks a store whose race with
/// others is meant.
inline bool isUnordered(const llvm::Instruction &access) {
  const llvm::MDNode *scopes =
      access.getMetadata(llvm::LLVMContext::MD_alias_scope);
  return scopes &&
         llvm::any_of(scopes->operands(), [](const llvm::MDOperand &scope) {
           return llvm::cast<llvm::MDNode>(scope)->getOperand(0).equalsStr(
               kUnorderedAttrName);
         });
}

} // namespace mlir::tile

#endif // TILE_LIB_CONVERSION_UNORDEREDSTORES_H
