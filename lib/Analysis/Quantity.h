//===- Quantity.h - Integers that analyses speak of -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef TILE_LIB_ANALYSIS_QUANTITY_H
#define TILE_LIB_ANALYSIS_QUANTITY_H

#include "mlir/IR/Builders.h"
#include "mlir/IR/Value.h"

namespace mlir::tile {

/// An integer value, or a size or stride of a memref, whether or not an op
/// reads it. Each has one spelling: `memref.dim` is the size that it reads, and
/// a size of a `tile.view` is that operand.
class Quantity {
public:
  enum class Kind : uint8_t { Value, Size, Stride };

  Quantity(Value value);
  static Quantity getSize(Value memref, unsigned dim);
  static Quantity getStride(Value memref, unsigned dim);

  Kind getKind() const { return kind; }
  /// The integer, or the memref.
  Value getValue() const { return value; }
  unsigned getDim() const { return dim; }
  unsigned getBits() const;

  /// The size or stride, if the memref's type gives it.
  std::optional<int64_t> getStatic() const;

  /// Returns a value that holds the quantity. Ops that read a memref go where
  /// it is defined, so that a kernel never needs more of one than its address.
  Value materialize(OpBuilder &builder, Location loc) const;

  bool operator==(const Quantity &) const = default;

private:
  friend struct llvm::DenseMapInfo<Quantity>;
  Quantity(Value value, Kind kind, unsigned dim)
      : value(value), kind(kind), dim(dim) {}

  Value value;
  Kind kind = Kind::Value;
  unsigned dim = 0;
};

/// The memref under any `tile.view`s.
Value getRoot(Value memref);

/// Whether `value` is defined outside the regions of `op`.
bool isDefinedOutside(Value value, Operation *op);

} // namespace mlir::tile

template <>
struct llvm::DenseMapInfo<mlir::tile::Quantity> {
  using Quantity = mlir::tile::Quantity;

  static Quantity getEmptyKey() {
    return {DenseMapInfo<mlir::Value>::getEmptyKey(), Quantity::Kind::Value, 0};
  }
  static Quantity getTombstoneKey() {
    return {DenseMapInfo<mlir::Value>::getTombstoneKey(), Quantity::Kind::Value,
            0};
  }
  static unsigned getHashValue(const Quantity &quantity) {
    return hash_combine(quantity.value, quantity.kind, quantity.dim);
  }
  static bool isEqual(const Quantity &lhs, const Quantity &rhs) {
    return lhs == rhs;
  }
};

#endif // TILE_LIB_ANALYSIS_QUANTITY_H
