//===- AMDGPU.h - The parts of the model of AMD GPUs ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef TILE_LIB_EMULATOR_SIMT_AMDGPU_AMDGPU_H
#define TILE_LIB_EMULATOR_SIMT_AMDGPU_AMDGPU_H

#include "Emulator/SIMT/Translation/Emitter.h"

namespace mlir::tile::simt::amdgpu {

struct Chip {
  llvm::StringRef name;
  unsigned waveSize;
  /// Whether it is of generation 10 or later, where encodings differ.
  bool isRDNA;
};

void addBufferIntrinsics(IntrinsicTable &table, const Chip &chip);
void addLaneIntrinsics(IntrinsicTable &table, const Chip &chip);
void addMathIntrinsics(IntrinsicTable &table);
void addMatrixIntrinsics(IntrinsicTable &table, const Chip &chip);

/// `fdiv`, which `afn` turns into a product with the native reciprocal.
Scalars lowerDivision(Emitter &emitter, const Operation &operation);

/// An operand that the verifier has checked to be a constant.
inline uint64_t getImmediate(const Operation &call, unsigned operand) {
  return llvm::cast<llvm::ConstantInt>(call.getScalar(operand))->getZExtValue();
}

} // namespace mlir::tile::simt::amdgpu

#endif // TILE_LIB_EMULATOR_SIMT_AMDGPU_AMDGPU_H
