//===- MatrixProduct.h - The arithmetic of matrix units -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef TILE_LIB_EMULATOR_SIMT_ENGINE_MATRIXPRODUCT_H
#define TILE_LIB_EMULATOR_SIMT_ENGINE_MATRIXPRODUCT_H

#include "llvm/ADT/ArrayRef.h"

#include <cstdint>

namespace mlir::tile::simt {

/// TF32 is an f32 whose low 13 bits are ignored.
enum class MatrixElement : uint8_t { F16, BF16, TF32, F32, S8, U8 };

unsigned getBitWidth(MatrixElement element);

struct MatrixProduct {
  unsigned rows, columns, depth;
  MatrixElement a, b;
  /// Whether an integer sum clamps instead of wrapping.
  bool saturates = false;

  bool isInteger() const {
    return a == MatrixElement::S8 || a == MatrixElement::U8;
  }
};

/// `c[row][column] += a[row][k] * b[column][k]`, on bit patterns of which only
/// the element's low bits count. `c` is f32 or i32. A float sum is formed in
/// f64 and rounded once.
void multiplyAccumulate(const MatrixProduct &product,
                        llvm::ArrayRef<uint32_t> a, llvm::ArrayRef<uint32_t> b,
                        llvm::MutableArrayRef<uint32_t> c);

} // namespace mlir::tile::simt

#endif // TILE_LIB_EMULATOR_SIMT_ENGINE_MATRIXPRODUCT_H
