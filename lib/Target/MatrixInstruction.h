//===- MatrixInstruction.h - Matrix instructions, as data -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef TILE_LIB_TARGET_MATRIXINSTRUCTION_H
#define TILE_LIB_TARGET_MATRIXINSTRUCTION_H

#include "Analysis/Layout.h"
#include "Target/TargetInfo.h"

namespace mlir::tile {

/// Selects the ops that spell an instruction.
enum class MatrixFamily { MMASync, WGMMA, MFMA, WMMA, Simdgroup };

/// What the factors hold. Floats are summed in f32, and integers in i32.
enum class MatrixElement { F16, BF16, TF32, F32, I8 };

/// How an instruction gets a factor that lies in shared memory.
enum class FactorAccess {
  /// Each thread loads its fragment, in runs of neighbouring registers.
  Loads,
  /// The subgroup loads 8x8 blocks of 16 bits together, and can transpose them.
  BlockLoads,
  /// The instruction reads it there, asynchronously, and can transpose elements
  /// of 16 bits.
  Direct,
};

/// One subgroup's `acc (m x n) += lhs (m x k) * rhs (k x n)`.
struct MatrixInstruction {
  /// How `tile.mma` names it.
  StringRef name;
  MatrixFamily family;
  MatrixElement element;
  int64_t m, n, k;
  /// The registers and lanes of each fragment, over its own two dimensions.
  Layout lhs, rhs, acc;
  FactorAccess access = FactorAccess::Loads;
  /// Whether each integer factor can also be unsigned.
  bool takesUnsigned = false;
  /// It stands for so many of the hardware's, each of which takes the next part
  /// of both factors' registers. That lets a thread read longer runs.
  int64_t steps = 1;
  /// So many subgroups run it together, each on the next `m` rows.
  int64_t subgroups = 1;
  /// If not zero, one instruction takes any multiple of `n` columns up to this.
  int64_t maxColumns = 0;
  /// The pieces in which a swizzle must spread rows over the banks, so that
  /// reading a fragment has no conflicts.
  int64_t swizzleBytes = 16;

  int64_t getElementBytes() const;
};

/// Of two that suit a dot equally, the earlier is better.
ArrayRef<MatrixInstruction> getMatrixInstructions(const TargetInfo &target);

} // namespace mlir::tile

#endif // TILE_LIB_TARGET_MATRIXINSTRUCTION_H
