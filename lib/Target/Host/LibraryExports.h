//===- LibraryExports.h - A library's functions and data ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef TILE_LIB_TARGET_HOST_LIBRARYEXPORTS_H
#define TILE_LIB_TARGET_HOST_LIBRARYEXPORTS_H

#include "Target/Host/CHeader.h"

namespace mlir::tile {

/// Defines the functions that the header declares, and `tile__contents`, in
/// terms of Runtime/Library.h and the host code.
std::unique_ptr<llvm::Module>
buildLibraryExports(const CompiledProgram &program, const LibraryNames &names,
                    ArrayRef<LibraryImage> images, llvm::LLVMContext &context);

} // namespace mlir::tile

#endif // TILE_LIB_TARGET_HOST_LIBRARYEXPORTS_H
