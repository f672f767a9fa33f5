//===- MatrixProduct.cpp - The arithmetic of matrix units -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Emulator/SIMT/Engine/MatrixProduct.h"

#include "Emulator/SIMT/Engine/Float.h"

#include <bit>
#include <cmath>

using namespace mlir::tile;
using namespace mlir::tile::simt;

unsigned simt::getBitWidth(MatrixElement element) {
  static constexpr unsigned widths[] = {16, 16, 32, 32, 8, 8};
  return widths[static_cast<int>(element)];
}

static const float *getHalfValues() {
  static const std::vector<float> values = [] {
    std::vector<float> all;
    for (uint32_t bits = 0; bits <= UINT16_MAX; ++bits)
      all.push_back(std::bit_cast<float>(static_cast<uint32_t>(
          evaluate({FloatOpcode::Convert, FloatFormat::F16}, bits, 0, 0))));
    return all;
  }();
  return values.data();
}

static double decode(MatrixElement element, uint32_t bits) {
  switch (element) {
  case MatrixElement::F16:
    return getHalfValues()[bits & UINT16_MAX];
  case MatrixElement::BF16:
    return std::bit_cast<float>(bits << 16);
  case MatrixElement::TF32:
    return std::bit_cast<float>(bits >> 13 << 13);
  case MatrixElement::F32:
    return std::bit_cast<float>(bits);
  case MatrixElement::S8:
    return static_cast<int8_t>(bits);
  case MatrixElement::U8:
    return static_cast<uint8_t>(bits);
  }
  llvm_unreachable("unknown element");
}

static std::vector<double> decode(MatrixElement element,
                                  llvm::ArrayRef<uint32_t> matrix) {
  std::vector<double> values(matrix.size());
  double *value = values.data();
  for (uint32_t bits : matrix)
    *value++ = decode(element, bits);
  return values;
}

static uint32_t accumulate(const MatrixProduct &product, uint32_t bits,
                           double sum) {
  if (product.isInteger()) {
    int64_t total = static_cast<int32_t>(bits) + static_cast<int64_t>(sum);
    return product.saturates ? std::clamp<int64_t>(total, INT32_MIN, INT32_MAX)
                             : total;
  }
  auto total = static_cast<float>(std::bit_cast<float>(bits) + sum);
  return std::isnan(total) ? INT32_MAX : std::bit_cast<uint32_t>(total);
}

void simt::multiplyAccumulate(const MatrixProduct &product,
                              llvm::ArrayRef<uint32_t> a,
                              llvm::ArrayRef<uint32_t> b,
                              llvm::MutableArrayRef<uint32_t> c) {
  size_t depth = product.depth;
  assert(a.size() == product.rows * depth &&
         b.size() == product.columns * depth &&
         c.size() == size_t{product.rows} * product.columns);
  std::vector<double> left = decode(product.a, a), right = decode(product.b, b);
  uint32_t *result = c.data();
  for (size_t row = 0; row < product.rows; ++row) {
    const double *x = &left[row * depth], *y = right.data();
    for (size_t column = 0; column < product.columns; ++column, ++result) {
      // Each product is exact, so it makes no difference if the host fuses.
      double sum = -0.0;
      for (size_t k = 0; k < depth; ++k)
        sum += x[k] * *y++;
      *result = accumulate(product, *result, sum);
    }
  }
}
