//===- IndexBuilder.h - Terse, folding integer arithmetic -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef TILE_LIB_DIALECT_TILE_TRANSFORMS_INDEXBUILDER_H
#define TILE_LIB_DIALECT_TILE_TRANSFORMS_INDEXBUILDER_H

#include "Analysis/Quantity.h"

#include "mlir/Dialect/Arith/IR/Arith.h"

namespace mlir::tile {

/// Builds `index` arithmetic and conditions at a builder's insertion point,
/// folding as it goes.
class IndexBuilder {
public:
  /// An `index` value, or a number that stands for one.
  struct Operand {
    Operand(Value value) : value(value) {}
    Operand(int64_t number) : number(number) {}
    Operand(int number) : number(number) {}

    Value value;
    int64_t number = 0;
  };

  IndexBuilder(OpBuilder &builder, Location loc) : builder(builder), loc(loc) {}

  Value get(Operand operand) const {
    return operand.value
               ? operand.value
               : arith::ConstantIndexOp::create(builder, loc, operand.number);
  }
  Value getSize(Value memref, unsigned dim) const {
    return Quantity::getSize(memref, dim).materialize(builder, loc);
  }
  Value getStride(Value memref, unsigned dim) const {
    return Quantity::getStride(memref, dim).materialize(builder, loc);
  }
  /// Extends a signed integer.
  Value toIndex(Value integer) const {
    return integer.getType().isIndex()
               ? integer
               : builder.createOrFold<arith::IndexCastOp>(
                     loc, builder.getIndexType(), integer);
  }
  Value getTrue() const {
    return arith::ConstantIntOp::create(builder, loc, 1, 1);
  }

  template <typename OpT>
  Value apply(Operand lhs, Operand rhs) const {
    Value left = get(lhs), right = get(rhs);
    return builder.createOrFold<OpT>(loc, left, right);
  }
  Value add(Operand x, Operand y) const { return apply<arith::AddIOp>(x, y); }
  Value sub(Operand x, Operand y) const { return apply<arith::SubIOp>(x, y); }
  Value mul(Operand x, Operand y) const { return apply<arith::MulIOp>(x, y); }
  Value divU(Operand x, Operand y) const { return apply<arith::DivUIOp>(x, y); }
  Value remU(Operand x, Operand y) const { return apply<arith::RemUIOp>(x, y); }
  Value min(Operand x, Operand y) const { return apply<arith::MinSIOp>(x, y); }
  Value max(Operand x, Operand y) const { return apply<arith::MaxSIOp>(x, y); }

  Value compare(arith::CmpIPredicate predicate, Operand lhs,
                Operand rhs) const {
    Value left = get(lhs), right = get(rhs);
    return builder.createOrFold<arith::CmpIOp>(loc, predicate, left, right);
  }
  Value eq(Operand x, Operand y) const {
    return compare(arith::CmpIPredicate::eq, x, y);
  }
  Value lt(Operand x, Operand y) const {
    return compare(arith::CmpIPredicate::slt, x, y);
  }
  Value le(Operand x, Operand y) const {
    return compare(arith::CmpIPredicate::sle, x, y);
  }
  /// `0 <= x < limit` and `0 <= x <= limit`, for a limit that is not negative.
  Value isBelow(Operand x, Operand limit) const {
    return compare(arith::CmpIPredicate::ult, x, limit);
  }
  Value isUpTo(Operand x, Operand limit) const {
    return compare(arith::CmpIPredicate::ule, x, limit);
  }

  Value both(Value x, Value y) const { return apply<arith::AndIOp>(x, y); }
  Value either(Value x, Value y) const { return apply<arith::OrIOp>(x, y); }
  Value negate(Value x) const { return apply<arith::XOrIOp>(x, getTrue()); }
  Value select(Value condition, Operand yes, Operand no) const {
    Value first = get(yes), second = get(no);
    return builder.createOrFold<arith::SelectOp>(loc, condition, first, second);
  }

  OpBuilder &builder;
  Location loc;
};

} // namespace mlir::tile

#endif // TILE_LIB_DIALECT_TILE_TRANSFORMS_INDEXBUILDER_H
