//===- Host.h - Host code in upstream dialects ----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef TILE_LIB_CONVERSION_TILETOGPU_HOST_H
#define TILE_LIB_CONVERSION_TILETOGPU_HOST_H

#include "Dialect/Tile/Transforms/IndexBuilder.h"

#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"

namespace mlir::tile {

/// The assertion's message, after its file, line and column.
std::string getLocatedMessage(cf::AssertOp assertion);
std::string getLocatedMessage(Location where, StringRef message);

/// The type in which a kernel takes a buffer.
MemRefType getFlatType(MemRefType type);

/// `memref` in that type.
Value buildFlatView(const IndexBuilder &build, Value memref);

/// Lowers views, allocations and the tests of versions, and locates messages.
void lowerHostOps(func::FuncOp entry);

/// The type of a descriptor of boxes whose rows are swizzled as a whole.
Type getDescriptorType(ArrayRef<int64_t> box, Type element);

/// Describes `memref`, with its dimensions in `order`, to the tensor unit.
Value buildDescriptor(const IndexBuilder &build, Value memref,
                      ArrayRef<unsigned> order, Type type);

} // namespace mlir::tile

#endif // TILE_LIB_CONVERSION_TILETOGPU_HOST_H
