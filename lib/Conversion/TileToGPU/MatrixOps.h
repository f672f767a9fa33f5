//===- MatrixOps.h - The ops that spell a product -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef TILE_LIB_CONVERSION_TILETOGPU_MATRIXOPS_H
#define TILE_LIB_CONVERSION_TILETOGPU_MATRIXOPS_H

#include "Target/MatrixInstruction.h"

#include "mlir/IR/Builders.h"

namespace mlir::tile {

/// One thread's part of a factor, as a rank-1 vector in the order of the
/// fragment's registers. After block loads it holds their words.
struct Fragment {
  Value registers;
  bool isUnsigned = false;
};

/// Emits one `instruction` whose factors are in registers, and returns the new
/// sums. `acc` is a rank-1 vector too.
Value emitMatrixProduct(OpBuilder &builder, Location loc,
                        const MatrixInstruction &instruction, Fragment lhs,
                        Fragment rhs, Value acc);

/// Loads `blocks` blocks of 8 rows of 16 bytes from shared memory. Each lane
/// gives the position of one row, and gets one i32 of each block.
SmallVector<Value> emitBlockLoad(OpBuilder &builder, Location loc, Value view,
                                 Value position, int64_t blocks,
                                 bool transposes);

StringRef getPTXTypeName(MatrixElement element, bool isUnsigned);

/// The elements of a rank-1 vector.
SmallVector<Value> getElements(OpBuilder &builder, Location loc, Value vector);

/// The 32-bit words of a rank-1 vector, as i32.
SmallVector<Value> getWords(OpBuilder &builder, Location loc, Value vector);

/// The members of an LLVM struct.
SmallVector<Value> getMembers(OpBuilder &builder, Location loc, Value record);

} // namespace mlir::tile

#endif // TILE_LIB_CONVERSION_TILETOGPU_MATRIXOPS_H
