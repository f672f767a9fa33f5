//===- PTXDialect.h - The PTX that some code needs ------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef TILE_LIB_TARGET_NVVM_PTXDIALECT_H
#define TILE_LIB_TARGET_NVVM_PTXDIALECT_H

#include "llvm/ADT/StringRef.h"

#include <string>

namespace llvm {
class Module;
} // namespace llvm

namespace mlir::tile {

struct PTXDialect {
  /// With the suffix `a` if no other chip can run the code.
  std::string chip;
  /// 78 for PTX 7.8.
  unsigned version;
};

/// The oldest and most portable PTX for `chip` that has every instruction of
/// `code`, so that the most drivers load it. `code` may be null.
PTXDialect choosePTXDialect(llvm::StringRef chip, const llvm::Module *code);

} // namespace mlir::tile

#endif // TILE_LIB_TARGET_NVVM_PTXDIALECT_H
