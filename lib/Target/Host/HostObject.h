//===- HostObject.h - Machine code for the host ---------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef TILE_LIB_TARGET_HOST_HOSTOBJECT_H
#define TILE_LIB_TARGET_HOST_HOSTOBJECT_H

#include "mlir/IR/BuiltinOps.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/MemoryBuffer.h"

namespace mlir::tile {

/// Compiles `module` to position-independent code for any processor of this
/// machine's architecture. Returns null after an error.
std::unique_ptr<llvm::MemoryBuffer> emitHostObject(llvm::Module &module,
                                                   MLIRContext *context);

/// As above, for the host half of a module in the GPU-dialect form. The object
/// defines `getHostFunctionName` of each entry.
std::unique_ptr<llvm::MemoryBuffer> emitHostObject(ModuleOp host);

} // namespace mlir::tile

#endif // TILE_LIB_TARGET_HOST_HOSTOBJECT_H
