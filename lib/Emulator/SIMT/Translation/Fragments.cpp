//===- Fragments.cpp - Matrices spread over lanes -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Emulator/SIMT/Translation/Fragments.h"

#include "llvm/ADT/BitVector.h"

#include <bit>

using namespace llvm;
using namespace mlir::tile::simt;

static uint32_t flushSubnormal(uint32_t bits, MatrixElement element) {
  unsigned sign = getBitWidth(element) - 1;
  unsigned exponentBits = element == MatrixElement::F16 ? 5 : 8;
  uint32_t signMask = uint32_t{1} << sign;
  return (bits & ~signMask) >> (sign - exponentBits) ? bits : bits & signMask;
}

namespace {
/// One operand, put together from the lanes.
class Matrix {
public:
  /// `multiplyAccumulate` takes the right factor by columns.
  Matrix(const Fragment &fragment, unsigned rows, unsigned columns,
         bool byColumns = false)
      : values(size_t{rows} * columns), fragment(fragment),
        rowStride(byColumns ? 1 : columns), columnStride(byColumns ? rows : 1) {
  }

  /// Reads each lane's operands from `first` on. Returns false if two copies of
  /// an element differ.
  bool gather(Exchange &exchange, unsigned lanes, unsigned first) {
    BitVector seen(values.size());
    bool agree = true;
    for (unsigned lane = 0; lane < lanes; ++lane) {
      for (unsigned element = 0; element < fragment.elements; ++element) {
        unsigned index = getIndex(lane, element);
        uint32_t value = exchange.read(0, lane, first + element);
        agree &= !seen[index] || values[index] == value;
        values[index] = value;
        seen.set(index);
      }
    }
    return agree;
  }

  void flushSubnormals(MatrixElement element) {
    for (uint32_t &value : values)
      value = flushSubnormal(value, element);
  }

  unsigned getIndex(unsigned lane, unsigned element) const {
    auto [row, column] = fragment.locate(lane, element);
    return row * rowStride + column * columnStride;
  }

  SmallVector<uint32_t, 1024> values;

private:
  const Fragment &fragment;
  unsigned rowStride, columnStride;
};
} // namespace

/// The operands are the elements of `a`, `b` and `c`. The results are those of
/// the sum, and then whether any copies differed.
static void combineFragments(Exchange &exchange, unsigned lane) {
  if (static_cast<int>(lane) != std::countr_zero(exchange.lanes))
    return;
  const auto &instruction =
      *std::bit_cast<const FragmentProduct *>(exchange.parameter);
  const MatrixProduct &product = instruction.product;
  Matrix a(instruction.a, product.rows, product.depth);
  Matrix b(instruction.b, product.depth, product.columns, /*byColumns=*/true);
  Matrix c(instruction.c, product.rows, product.columns);
  unsigned firstB = instruction.a.elements;
  unsigned firstC = firstB + instruction.b.elements;
  bool agree = a.gather(exchange, instruction.lanes, 0) &&
               b.gather(exchange, instruction.lanes, firstB) &&
               c.gather(exchange, instruction.lanes, firstC);

  if (instruction.flushesFactors) {
    a.flushSubnormals(product.a);
    b.flushSubnormals(product.b);
  }
  if (instruction.flushesSums)
    c.flushSubnormals(MatrixElement::F32);
  multiplyAccumulate(product, a.values, b.values, c.values);
  if (instruction.flushesSums)
    c.flushSubnormals(MatrixElement::F32);

  for (LaneMask rest = exchange.lanes; rest; rest &= rest - 1) {
    unsigned member = std::countr_zero(rest);
    uint64_t *result =
        exchange.values[member] + firstC + instruction.c.elements;
    for (unsigned element = 0; element < instruction.c.elements; ++element)
      *result++ = c.values[c.getIndex(member, element)];
    *result = !agree;
  }
}

Scalars mlir::tile::simt::multiplyFragments(Emitter &emitter,
                                            const FragmentProduct &instruction,
                                            const Scalars &a, const Scalars &b,
                                            const Scalars &c) {
  Scalars operands;
  auto unpack = [&](const Scalars &packed, Fragment fragment, unsigned bits) {
    SmallVector<Field> fields(fragment.elements, {emitter.getIntNTy(bits), 0});
    operands.append(emitter.repack(packed, fields));
  };
  unpack(a, instruction.a, getBitWidth(instruction.product.a));
  unpack(b, instruction.b, getBitWidth(instruction.product.b));
  unpack(c, instruction.c, 32);
  Scalars results = emitter.collective(
      {{.what = "matrix product"},
       combineFragments,
       std::bit_cast<uint64_t>(&instruction)},
      emitter.getInt64(maskTrailingOnes<uint64_t>(instruction.lanes)), operands,
      ArrayType::get(emitter.getInt32Ty(), instruction.c.elements + 1));
  emitter.failIf(results.pop_back_val(),
                 "a matrix product whose lanes hold different copies of one "
                 "element");
  return results;
}
