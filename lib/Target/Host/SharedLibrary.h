//===- SharedLibrary.h - A program as a C library -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef TILE_LIB_TARGET_HOST_SHAREDLIBRARY_H
#define TILE_LIB_TARGET_HOST_SHAREDLIBRARY_H

#include "Target/SubgroupSizes.h"

namespace mlir::tile {

/// Links a library whose functions are named after `fileName`; see
/// docs/libraries.md. The library loads `binary`; if that is empty or does not
/// load, then `assembly`, where the driver can. Of `variants`, it holds those
/// that have the same host code. Errors go to the context's diagnostics.
FailureOr<SharedLibrary> emitSharedLibrary(const CompiledProgram &program,
                                           StringRef assembly, StringRef binary,
                                           ArrayRef<ProgramVariant> variants,
                                           StringRef fileName);

/// Where the header of the library at `path` goes.
std::string getHeaderPath(StringRef path);

/// Whether a library can be written to `path`, and its header beside it.
bool canHoldLibrary(StringRef path);

} // namespace mlir::tile

#endif // TILE_LIB_TARGET_HOST_SHAREDLIBRARY_H
