//===- HostMath.cpp - Math that libm does not have ------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Conversion/ExpandMath/ExpandMath.h"
#include "Conversion/HostToLLVM/Lowering.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Math/IR/Math.h"

using namespace mlir;

/// Replaces the scalar `op` by what `build` makes of its operands in f64.
static void
computeInF64(Operation *op,
             function_ref<Value(ImplicitLocOpBuilder &, ValueRange)> build) {
  ImplicitLocOpBuilder builder(op->getLoc(), op);
  Type type = op->getResult(0).getType(), f64 = builder.getF64Type();
  SmallVector<Value> operands = op->getOperands();
  if (type != f64)
    for (Value &operand : operands)
      operand = arith::ExtFOp::create(builder, f64, operand);
  Value result = build(builder, operands);
  if (type != f64)
    result = arith::TruncFOp::create(builder, type, result);
  IRRewriter(builder).replaceOp(op, result);
}

void tile::expandWhatLibmLacks(func::FuncOp entry) {
  entry.walk([](Operation *op) {
    if (isa<arith::SIToFPOp, arith::TruncFOp, arith::UIToFPOp, math::ClampFOp,
            math::FPowIOp, math::IPowIOp, math::IsFiniteOp, math::IsInfOp,
            math::IsNaNOp, math::IsNormalOp, math::SincosOp>(op))
      expandMath(op);
  });
  entry.walk([](math::RsqrtOp op) {
    computeInF64(op, [](ImplicitLocOpBuilder &builder, ValueRange x) -> Value {
      Value one =
          arith::ConstantOp::create(builder, builder.getF64FloatAttr(1));
      return arith::DivFOp::create(builder, one,
                                   math::SqrtOp::create(builder, x.front()));
    });
  });
  // Upstream would go through f32, which is too narrow to round only once.
  entry.walk([](math::FmaOp op) {
    if (op.getType().isF16() || op.getType().isBF16())
      computeInF64(op,
                   [](ImplicitLocOpBuilder &builder, ValueRange x) -> Value {
                     return math::FmaOp::create(builder, x[0], x[1], x[2]);
                   });
  });
}
