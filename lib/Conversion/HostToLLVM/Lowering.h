//===- Lowering.h - The steps of host lowering ----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef TILE_LIB_CONVERSION_HOSTTOLLVM_LOWERING_H
#define TILE_LIB_CONVERSION_HOSTTOLLVM_LOWERING_H

#include "Conversion/HostToLLVM/RuntimeCalls.h"

#include "mlir/Conversion/LLVMCommon/TypeConverter.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"

namespace mlir::tile {

/// Gives `entry` the name and signature of a `runtime::HostFunction`, and a
/// prologue that checks its parameters and rebuilds its arguments from them.
LogicalResult lowerEntrySignature(func::FuncOp entry,
                                  const LLVMTypeConverter &converter,
                                  RuntimeCalls &runtime);

/// Expands the ops that neither LLVM nor libm gets right on its own.
void expandWhatLibmLacks(func::FuncOp entry);

/// Gives each of the module's params a word that starts as its default.
void defineParamWords(ModuleOp module);

/// Lowers launches, allocations, assertions, params and the runtime's buffers.
void populateRuntimePatterns(const LLVMTypeConverter &converter,
                             RuntimeCalls &runtime,
                             const llvm::StringMap<unsigned> &kernelNumbers,
                             RewritePatternSet &patterns);

/// Makes each descriptor take the memref itself, whose unranked form would live
/// on the stack. The ops no longer verify.
LogicalResult uncastDescribedTensors(ModuleOp module);

/// Lowers such descriptors, each to the address of its tensor map.
void populateTensorMapPatterns(LLVMTypeConverter &converter,
                               RuntimeCalls &runtime,
                               RewritePatternSet &patterns);

/// Rewrites the LLVM-dialect ops in `root` that could trap or give poison. The
/// source's arithmetic is guarded already, but not what passes have added, and
/// a trap here would end the caller's process.
void makeArithmeticTotal(Operation *root);

} // namespace mlir::tile

#endif // TILE_LIB_CONVERSION_HOSTTOLLVM_LOWERING_H
