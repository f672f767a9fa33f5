//===- ElementwiseBuilder.h - Terse arithmetic ----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef TILE_LIB_CONVERSION_EXPANDMATH_ELEMENTWISEBUILDER_H
#define TILE_LIB_CONVERSION_EXPANDMATH_ELEMENTWISEBUILDER_H

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/IR/TypeUtilities.h"

namespace mlir::tile {

/// Builds arithmetic on scalars, or on vectors of one shape.
class ElementwiseBuilder : public ImplicitLocOpBuilder {
public:
  /// Inserts before `op`, in the shape of its first operand.
  explicit ElementwiseBuilder(Operation *op)
      : ImplicitLocOpBuilder(op->getLoc(), op),
        shape(dyn_cast<VectorType>(op->getOperand(0).getType())) {}

  Type getShaped(Type element) {
    return shape ? shape.clone(element) : element;
  }

  template <typename OpT, typename... Args>
  Value make(Args &&...args) {
    return OpT::create(*this, std::forward<Args>(args)...);
  }

  Value constant(TypedAttr element) {
    if (!shape)
      return make<arith::ConstantOp>(element);
    return make<arith::ConstantOp>(
        DenseElementsAttr::get(shape.clone(element.getType()), element));
  }
  Value f32(float value) { return constant(getF32FloatAttr(value)); }
  Value i32(int32_t value) { return constant(getI32IntegerAttr(value)); }
  Value floatLike(Value model, double value) {
    return constant(getFloatAttr(getElementTypeOrSelf(model), value));
  }
  Value integerLike(Value model, int64_t value) {
    return constant(getIntegerAttr(getElementTypeOrSelf(model), value));
  }

  /// Applies `OpT` to an integer and a constant.
  template <typename OpT>
  Value with(Value x, int64_t constant) {
    return make<OpT>(x, integerLike(x, constant));
  }

  /// Converts a scalar between integer types, `index` among them.
  Value resize(Value x, Type type, bool isSigned = false) {
    if (x.getType() == type)
      return x;
    if (x.getType().isIndex() || type.isIndex())
      return isSigned ? make<arith::IndexCastOp>(type, x)
                      : make<arith::IndexCastUIOp>(type, x);
    if (x.getType().getIntOrFloatBitWidth() > type.getIntOrFloatBitWidth())
      return make<arith::TruncIOp>(type, x);
    return isSigned ? make<arith::ExtSIOp>(type, x)
                    : make<arith::ExtUIOp>(type, x);
  }

  Value add(Value x, Value y) { return make<arith::AddFOp>(x, y); }
  Value sub(Value x, Value y) { return make<arith::SubFOp>(x, y); }
  Value mul(Value x, Value y) { return make<arith::MulFOp>(x, y); }
  Value fma(Value x, Value y, Value z) { return make<math::FmaOp>(x, y, z); }
  Value abs(Value x) { return make<math::AbsFOp>(x); }
  Value less(Value x, Value y) {
    return make<arith::CmpFOp>(arith::CmpFPredicate::OLT, x, y);
  }
  Value both(Value x, Value y) { return make<arith::AndIOp>(x, y); }
  Value select(Value condition, Value x, Value y) {
    return make<arith::SelectOp>(condition, x, y);
  }
  Value toBits(Value x) {
    return make<arith::BitcastOp>(getShaped(getI32Type()), x);
  }
  Value fromBits(Value x) {
    return make<arith::BitcastOp>(getShaped(getF32Type()), x);
  }

  /// The target's approximating instruction for `OpT`.
  template <typename OpT, typename... Operands>
  Value native(Operands... x) {
    return make<OpT>(x..., arith::FastMathFlags::afn);
  }
  Value nativeReciprocal(Value x) { return native<arith::DivFOp>(f32(1), x); }

private:
  VectorType shape;
};

} // namespace mlir::tile

#endif // TILE_LIB_CONVERSION_EXPANDMATH_ELEMENTWISEBUILDER_H
