//===- ScalarBuilder.h - Scalars, their bits and vectors of them ----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef TILE_LIB_TARGET_SPIRV_SCALARBUILDER_H
#define TILE_LIB_TARGET_SPIRV_SCALARBUILDER_H

#include "mlir/Dialect/Arith/IR/Arith.h"

namespace mlir::tile {

/// The width of a scalar type, `index` included.
unsigned getBits(Type type);

/// What SPIR-V holds a scalar as: i16 for bf16, and i64 for `index`.
Type getNativeType(Type type);

/// What buffers and shared memory hold a scalar as: also i8 for i1.
Type getStoredType(Type type);

/// The size of that, for the elements of `type` if it has any.
int64_t getStoredBytes(Type type);

/// One for a scalar.
int64_t getNumElements(Type type);

/// Builds `arith` ops on scalars, folding them as it goes.
class ScalarBuilder : public ImplicitLocOpBuilder {
public:
  using ImplicitLocOpBuilder::ImplicitLocOpBuilder;
  /// Inserts before `op`.
  explicit ScalarBuilder(Operation *op)
      : ImplicitLocOpBuilder(op->getLoc(), op) {}

  template <typename OpT, typename... Args>
  Value make(Args &&...args) {
    return createOrFold<OpT>(std::forward<Args>(args)...);
  }

  /// `value` is truncated.
  Value integer(Type type, int64_t value);
  Value i32(int64_t value) { return integer(getI32Type(), value); }
  Value i64(int64_t value) { return integer(getI64Type(), value); }

  /// Applies `OpT` to an integer and a constant.
  template <typename OpT>
  Value with(Value x, int64_t constant) {
    return make<OpT>(x, integer(x.getType(), constant));
  }

  /// The bits of `x` as a scalar of `type`: the low ones, or extended by zeros.
  Value reinterpret(Value x, Type type);

  /// The one index of an access, or zero at rank 0, as a `type`.
  Value getIndex(ValueRange indices, Type type);

  /// The bits of `values`, lowest first, as scalars of `type`.
  SmallVector<Value> repack(ValueRange values, Type type);

  /// The elements of a vector; a scalar is its own.
  SmallVector<Value> split(Value x);

  /// The inverse of `split`, for a value of `type`.
  Value join(ValueRange elements, Type type);
};

/// Gives the users of the one result of `op` another value, and erases it.
void replaceOp(Operation *op, Value replacement);

} // namespace mlir::tile

#endif // TILE_LIB_TARGET_SPIRV_SCALARBUILDER_H
