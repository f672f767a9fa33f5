//===- HostPrinter.h - Host code as C++ -----------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef TILE_LIB_TARGET_IPU_POPLAR_HOSTPRINTER_H
#define TILE_LIB_TARGET_IPU_POPLAR_HOSTPRINTER_H

#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Support/IndentedOstream.h"

namespace mlir::tile::ipu {

/// Prints `entry`, which is in the GPU-dialect form, as the function
/// `add_NAME`. It expects a `MappedKernel` called `kernel_NAME` for each
/// kernel.
LogicalResult printEntry(func::FuncOp entry, ArrayRef<std::string> assertions,
                         raw_indented_ostream &os);

} // namespace mlir::tile::ipu

#endif // TILE_LIB_TARGET_IPU_POPLAR_HOSTPRINTER_H
