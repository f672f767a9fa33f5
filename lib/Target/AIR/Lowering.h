//===- Lowering.h - The parts of Apple's pass -----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef TILE_LIB_TARGET_AIR_LOWERING_H
#define TILE_LIB_TARGET_AIR_LOWERING_H

#include "mlir/Conversion/LLVMCommon/TypeConverter.h"
#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"

namespace mlir::tile {

/// On each pointer parameter of a lowered kernel: the type that it points to.
constexpr llvm::StringLiteral kPointeeAttrName = "air.pointee";

/// The slot of each of a kernel's `parameters`, among which buffers come first.
/// Each has its own if there are enough; otherwise the scalars share one.
SmallVector<unsigned> getAIRSlots(TypeRange parameters);

/// Replaces the ids of the program and the thread by two more parameters.
void addBuiltinParameters(gpu::GPUFuncOp kernel);

/// Gives `kernel` the parameters that Metal binds. `sourceTypes` are those that
/// it had before `addBuiltinParameters` and its conversion.
void bindParametersToSlots(LLVM::LLVMFuncOp kernel, TypeRange sourceTypes);

/// Expands the math functions that Metal lacks, or computes too coarsely.
void expandWhatMetalLacks(gpu::GPUFuncOp kernel);

/// Leaves the calls that `air::lowerMatrixProducts` finishes.
void callMatrixProducts(gpu::GPUFuncOp kernel);

void populateAIRPatterns(const LLVMTypeConverter &converter,
                         RewritePatternSet &patterns);

} // namespace mlir::tile

#endif // TILE_LIB_TARGET_AIR_LOWERING_H
