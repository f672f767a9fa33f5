//===- Report.h - What kernels use of a core ------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef TILE_LIB_TARGET_REPORT_H
#define TILE_LIB_TARGET_REPORT_H

#include "Target/Compiler.h"

namespace mlir::tile {

/// Prints a table with a row for each kernel. Without `binary`, it lacks what
/// only the assembler knows, and says so.
void printKernelReport(const CompiledProgram &program,
                       const DeviceBinary *binary, raw_ostream &os);

} // namespace mlir::tile

#endif // TILE_LIB_TARGET_REPORT_H
