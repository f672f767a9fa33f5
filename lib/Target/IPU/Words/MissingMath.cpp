//===- MissingMath.cpp - Math that is no instruction ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Conversion/ExpandMath/ExpandMath.h"
#include "Conversion/ExpandMath/PortableFunctions.h"
#include "Target/IPU/Stages.h"

#include "mlir/Dialect/Utils/StructuredOpsUtils.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"

using namespace mlir;
using namespace mlir::tile;

static bool hasInstructions(Operation *op) {
  return isa<math::AbsFOp, math::CeilOp, math::CopySignOp, math::ExpOp,
             math::Exp2Op, math::FloorOp, math::FmaOp, math::LogOp,
             math::Log2Op, math::Log10Op, math::RoundOp, math::RoundEvenOp,
             math::RsqrtOp, math::SqrtOp, math::TanhOp, math::TruncOp>(op);
}

/// Computes one lane of `op`, in f32. What has no expansion stays an op.
static Value expandLane(Operation *op, std::optional<int64_t> lane) {
  ImplicitLocOpBuilder builder(op->getLoc(), op);
  Type real = builder.getF32Type(),
       element = getElementTypeOrSelf(op->getResult(0));
  SmallVector<Value> operands(op->getOperands());
  for (Value &operand : operands) {
    if (lane)
      operand = vector::ExtractOp::create(builder, operand, *lane);
    if (element != real)
      operand = arith::ExtFOp::create(builder, real, operand);
  }
  Operation *scalar = clone(builder, op, real, operands);
  ElementwiseBuilder formulas(scalar);
  Value result = expandExponential(formulas, scalar);
  if (!result)
    result = expandPeriodic(formulas, scalar);
  if (result)
    scalar->erase();
  else
    result = scalar->getResult(0);
  return element == real ? result
                         : arith::TruncFOp::create(builder, element, result);
}

static void expandPortably(Operation *op) {
  IRRewriter rewriter(op);
  auto type = dyn_cast<VectorType>(op->getResult(0).getType());
  if (!type)
    return rewriter.replaceOp(op, expandLane(op, std::nullopt));
  SmallVector<Value> lanes;
  for (int64_t lane : llvm::seq(type.getNumElements()))
    lanes.push_back(expandLane(op, lane));
  rewriter.replaceOpWithNewOp<vector::FromElementsOp>(op, type, lanes);
}

void ipu::expandMissingMath(gpu::GPUFuncOp kernel) {
  // A division is as fast as a reciprocal, unless that is a constant.
  kernel.walk([](Operation *op) {
    if (op->getNumRegions() == 0 && !hasInstructions(op) &&
        (!isa<arith::DivFOp>(op) ||
         matchPattern(op->getOperand(1), m_Constant())))
      expandMath(op);
  });
  kernel.walk([](Operation *op) {
    bool isFunction = isa_and_present<math::MathDialect>(op->getDialect()) &&
                      isa<FloatType>(getElementTypeOrSelf(op->getResult(0)));
    if ((isFunction && !hasInstructions(op)) || isa<arith::RemFOp>(op))
      expandPortably(op);
  });
}
