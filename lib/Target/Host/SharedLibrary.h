//===- SharedLibrary.h - A program as a C library -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef TILE_LIB_TARGET_HOST_SHAREDLIBRARY_H
#define TILE_LIB_TARGET_HOST_SHAREDLIBRARY_H

#include "Support/OutputFiles.h"
#include "Target/SubgroupSizes.h"

namespace mlir::tile {

/// Adds the library at `path` to `files`, and its header beside it; see
/// docs/libraries.md. The library loads `binary`; if that is empty or does not
/// load, then `assembly`, where the driver can. Of `variants`, it holds those
/// that have the same host code. Errors go to the context's diagnostics.
LogicalResult addSharedLibrary(const CompiledProgram &program,
                               StringRef assembly, StringRef binary,
                               ArrayRef<ProgramVariant> variants,
                               StringRef path, OutputFiles &files);

} // namespace mlir::tile

#endif // TILE_LIB_TARGET_HOST_SHAREDLIBRARY_H
