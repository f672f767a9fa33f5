//===- ExpandArithmetic.cpp - Scalar ops that SPIR-V lacks ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Target/SPIRV/Lowering.h"

#include "Conversion/ExpandMath/ExpandMath.h"
#include "Conversion/ExpandMath/PortableFunctions.h"
#include "Target/SPIRV/Expansions.h"

#include "mlir/Dialect/Arith/Transforms/Passes.h"
#include "mlir/Transforms/WalkPatternRewriteDriver.h"

using namespace mlir;
using namespace mlir::tile;

Value tile::rebuild(ElementwiseBuilder &b, Operation *op, ValueRange operands,
                    Type result) {
  Operation *copy = b.clone(*op);
  copy->setOperands(operands);
  copy->getResult(0).setType(result);
  return copy->getResult(0);
}

/// Lavapipe's `ceil` and `floor` lose the sign of a zero result when a subgroup
/// is wider than the CPU's vectors.
static void restoreSign(Operation *op) {
  OpBuilder b(op->getContext());
  b.setInsertionPointAfter(op);
  Value whole = op->getResult(0);
  auto restored =
      math::CopySignOp::create(b, op->getLoc(), whole, op->getOperand(0));
  whole.replaceAllUsesExcept(restored, restored);
}

static Value expandOneResult(ElementwiseBuilder &b, Operation *op) {
  for (auto expand :
       {promoteFloats, expandFloatOp, expandIntegerOp, promoteBooleans})
    if (Value expansion = expand(b, op))
      return expansion;
  return nullptr;
}

static SmallVector<Value, 2> expandOp(ElementwiseBuilder &b, Operation *op) {
  if (isa<arith::MulSIExtendedOp, arith::MulUIExtendedOp>(op)) {
    Value x = op->getOperand(0), y = op->getOperand(1);
    return {b.make<arith::MulIOp>(x, y),
            multiplyHigh(b, x, y, isa<arith::MulSIExtendedOp>(op))};
  }
  if (Value expansion =
          op->getNumResults() == 1 ? expandOneResult(b, op) : nullptr)
    return {expansion};
  return {};
}

/// By now bf16 is only moved, selected and taken apart.
static void carryBF16AsInteger(Operation *op) {
  for (Value result : op->getResults()) {
    if (!result.getType().isBF16())
      continue;
    result.setType(getNativeType(result.getType()));
    if (auto constant = dyn_cast<arith::ConstantOp>(op))
      constant.setValueAttr(IntegerAttr::get(
          result.getType(),
          cast<FloatAttr>(constant.getValue()).getValue().bitcastToAPInt()));
  }
}

namespace {
struct Worklist : OpBuilder::Listener {
  void notifyOperationInserted(Operation *op, OpBuilder::InsertPoint) override {
    add(op);
  }
  void add(Operation *op) {
    if (isa<arith::ArithDialect, math::MathDialect>(op->getDialect()) &&
        !isa<arith::ConstantOp>(op))
      ops.push_back(op);
  }

  SmallVector<Operation *> ops;
};
} // namespace

void tile::expandArithmetic(Operation *function) {
  // These come first, since they make comparisons that need expanding.
  RewritePatternSet divisions(function->getContext());
  arith::populateCeilFloorDivExpandOpsPatterns(divisions);
  walkAndApplyPatterns(function, std::move(divisions));
  function->walk([](Operation *op) {
    if (isa<math::CeilOp, math::FloorOp>(op))
      restoreSign(op);
  });
  Worklist worklist;
  function->walk([&](Operation *op) { worklist.add(op); });
  while (!worklist.ops.empty()) {
    Operation *op = worklist.ops.pop_back_val();
    ElementwiseBuilder b(op);
    b.setListener(&worklist);
    SmallVector<Value, 2> results = expandOp(b, op);
    if (results.empty())
      continue;
    op->replaceAllUsesWith(results);
    op->erase();
  }
  function->walk(carryBF16AsInteger);
}

void tile::emulateFusion(Operation *function) {
  function->walk([](math::FmaOp op) {
    if (op.getFastmath() != arith::FastMathFlags::none)
      return;
    ElementwiseBuilder b(op);
    replaceOp(op, expandFusedMultiplyAdd(b, op));
  });
}
