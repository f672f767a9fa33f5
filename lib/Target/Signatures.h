//===- Signatures.h - Describes entries to their callers ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef TILE_LIB_TARGET_SIGNATURES_H
#define TILE_LIB_TARGET_SIGNATURES_H

#include "Runtime/Interface.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"

namespace mlir::tile {

/// `entry` is tile IR that no pass has seen. If its types are illegal, which a
/// later pass reports, the result means nothing.
runtime::EntrySignature getSignature(func::FuncOp entry);

/// The params that `declareParams` has listed in `module`.
std::vector<runtime::ArgumentInfo> describeParams(ModuleOp module);

} // namespace mlir::tile

#endif // TILE_LIB_TARGET_SIGNATURES_H
