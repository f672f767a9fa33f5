//===- LLVMTargets.h - Makes targets known to LLVM ------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef TILE_LIB_SUPPORT_LLVMTARGETS_H
#define TILE_LIB_SUPPORT_LLVMTARGETS_H

// Any thread may call these, any number of times.

namespace mlir::tile {

/// LLVM keeps its targets in a list without a lock, so all that we use join it
/// at once. This must precede the initialisation or the lookup of any.
void listLLVMTargets();

/// Lets LLVM generate code for this machine.
void initializeHostTarget();

} // namespace mlir::tile

#endif // TILE_LIB_SUPPORT_LLVMTARGETS_H
