//===- MatrixIntrinsics.cpp - SIMD-group matrices -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Emulator/SIMT/AIR/AIR.h"
#include "Emulator/SIMT/Translation/Fragments.h"

using namespace llvm;
using namespace mlir::tile::simt;

/// A lane holds two neighbours in a row. Each eight lanes hold a quadrant.
static MatrixPosition locate(unsigned lane, unsigned element) {
  unsigned quadrant = lane / 8;
  return {quadrant / 2 * 4 + lane / 2 % 4,
          quadrant % 2 * 4 + lane % 2 * 2 + element};
}

/// A matrix has the type of a vector of all its elements, but a thread has only
/// the first two of that vector: Metal's `thread_elements()`.
template <MatrixElement Element>
static Scalars lowerProduct(Emitter &emitter, const Operation &call) {
  constexpr unsigned kSize = 8;
  constexpr Fragment kFragment = {2, locate};
  static constexpr FragmentProduct kInstruction = {
      .product = {kSize, kSize, kSize, Element, Element},
      .lanes = air::kSIMDGroupSize,
      .a = kFragment,
      .b = kFragment,
      .c = kFragment,
      .flushesFactors = Element == MatrixElement::F32,
      .flushesSums = true};
  Scalars result = multiplyFragments(emitter, kInstruction, call.operands[0],
                                     call.operands[1], call.operands[2]);
  result.resize(size_t{kSize} * kSize, emitter.getInt32(UINT32_MAX));
  return result;
}

void air::addMatrixIntrinsics(IntrinsicTable &table) {
  constexpr StringLiteral stem =
      "air.simdgroup_matrix_8x8_multiply_accumulate.";
  table.add(stem + "v64f32.v64f16.v64f16.v64f32",
            lowerProduct<MatrixElement::F16>);
  table.add(stem + "v64f32.v64f32.v64f32.v64f32",
            lowerProduct<MatrixElement::F32>);
}
