//===- Fragments.h - Matrices spread over lanes ---------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef TILE_LIB_EMULATOR_SIMT_TRANSLATION_FRAGMENTS_H
#define TILE_LIB_EMULATOR_SIMT_TRANSLATION_FRAGMENTS_H

#include "Emulator/SIMT/Engine/MatrixProduct.h"
#include "Emulator/SIMT/Translation/Emitter.h"

namespace mlir::tile::simt {

struct MatrixPosition {
  unsigned row, column;
};

/// Which part of a matrix each lane holds.
struct Fragment {
  unsigned elements;
  MatrixPosition (*locate)(unsigned lane, unsigned element);
};

/// An instruction by which a whole subgroup computes `a * b + c` in registers.
/// The result lies as `c` does.
struct FragmentProduct {
  MatrixProduct product;
  unsigned lanes;
  Fragment a, b, c;
  /// Whether subnormals in `a` and `b` count as zero.
  bool flushesFactors = false;
  /// The same for `c` and the result.
  bool flushesSums = false;
};

/// Returns the lane's elements of the result, as 32 bits each. The operands may
/// be packed in any way, and anything past a fragment's end is ignored. Lanes
/// that hold the same element must agree on it. `instruction` must outlive the
/// kernel.
Scalars multiplyFragments(Emitter &emitter, const FragmentProduct &instruction,
                          const Scalars &a, const Scalars &b, const Scalars &c);

} // namespace mlir::tile::simt

#endif // TILE_LIB_EMULATOR_SIMT_TRANSLATION_FRAGMENTS_H
