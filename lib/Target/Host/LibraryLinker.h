//===- LibraryLinker.h - Links objects with the runtime -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef TILE_LIB_TARGET_HOST_LIBRARYLINKER_H
#define TILE_LIB_TARGET_HOST_LIBRARYLINKER_H

#include "mlir/Support/LLVM.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/MemoryBuffer.h"

namespace mlir::tile {

/// The symbols that `object` and the runtime use, but do not define.
llvm::Expected<llvm::StringSet<>> getImports(llvm::MemoryBufferRef object);

/// Returns a shared library that hides all but the C identifiers in `exported`.
llvm::Expected<std::unique_ptr<llvm::MemoryBuffer>>
linkSharedLibrary(ArrayRef<llvm::MemoryBufferRef> objects,
                  ArrayRef<std::string> exported);

} // namespace mlir::tile

#endif // TILE_LIB_TARGET_HOST_LIBRARYLINKER_H
