//===- Approximations.h - Math as one instruction -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef TILE_LIB_CONVERSION_KERNELSTOLLVM_APPROXIMATIONS_H
#define TILE_LIB_CONVERSION_KERNELSTOLLVM_APPROXIMATIONS_H

#include "Conversion/ExpandMath/ExpandMath.h"

#include "mlir/Conversion/LLVMCommon/Pattern.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/IR/Matchers.h"

namespace mlir::tile {

/// Applies `function` to scalars, or to the elements at each position of
/// vectors. The result has the type of the first operand.
inline Value zipElements(OpBuilder &builder, Location loc, ValueRange operands,
                         function_ref<Value(ValueRange)> function) {
  auto type = dyn_cast<VectorType>(operands.front().getType());
  if (!type)
    return function(operands);
  Value result = LLVM::PoisonOp::create(builder, loc, type);
  for (int64_t i = 0; i < type.getNumElements(); ++i) {
    Value at = LLVM::ConstantOp::create(builder, loc, builder.getI32Type(), i);
    SmallVector<Value, 2> elements;
    for (Value operand : operands)
      elements.push_back(
          LLVM::ExtractElementOp::create(builder, loc, operand, at));
    result = LLVM::InsertElementOp::create(builder, loc, result,
                                           function(elements), at);
  }
  return result;
}

/// Applies `function` to a scalar, or to each element of a vector.
inline Value mapElements(OpBuilder &builder, Location loc, Value operand,
                         function_ref<Value(Value)> function) {
  return zipElements(builder, loc, operand, [&](ValueRange elements) {
    return function(elements.front());
  });
}

/// Turns an f32 op with `afn` into a call of `intrinsic` on its operand times
/// `scale`. A division is one only as a reciprocal.
template <typename OpT>
class ApproximationLowering : public ConvertOpToLLVMPattern<OpT> {
public:
  ApproximationLowering(const LLVMTypeConverter &converter, StringRef intrinsic,
                        float scale = 1)
      : ConvertOpToLLVMPattern<OpT>(converter, /*benefit=*/2),
        intrinsic(intrinsic), scale(scale) {}

  LogicalResult
  matchAndRewrite(OpT op, typename OpT::Adaptor adaptor,
                  ConversionPatternRewriter &rewriter) const override {
    if (!isApproximate(op))
      return failure();
    if constexpr (std::is_same_v<OpT, arith::DivFOp>)
      if (!matchPattern(adaptor.getLhs(), m_OneFloat()))
        return failure();
    Location loc = op.getLoc();
    auto call = [&](Value x) {
      if (scale != 1)
        x = LLVM::FMulOp::create(
            rewriter, loc, x,
            LLVM::ConstantOp::create(rewriter, loc,
                                     rewriter.getF32FloatAttr(scale)));
      return LLVM::CallIntrinsicOp::create(rewriter, loc, x.getType(),
                                           rewriter.getStringAttr(intrinsic), x)
          .getResult(0);
    };
    rewriter.replaceOp(
        op, mapElements(rewriter, loc, adaptor.getOperands().back(), call));
    return success();
  }

private:
  StringRef intrinsic;
  float scale;
};

} // namespace mlir::tile

#endif // TILE_LIB_CONVERSION_KERNELSTOLLVM_APPROXIMATIONS_H
