//===- SizeChecks.cpp - Asserts that operands agree in size ---------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Conversion/LinalgToTile/Stages.h"
#include "Dialect/Tile/Transforms/IndexBuilder.h"

#include "mlir/Dialect/Affine/Utils.h"
#include "mlir/Dialect/Arith/Utils/Utils.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"

using namespace mlir;
using namespace mlir::tile;

static void require(const IndexBuilder &build, Value condition,
                    const Twine &message) {
  if (!matchPattern(condition, m_One()))
    cf::AssertOp::create(build.builder, build.loc, condition, message.str());
}

static Value getSize(const IndexBuilder &build, Value shaped, int64_t dim) {
  return linalg::createOrFoldDimOp(build.builder, build.loc, shaped, dim);
}

static Value haveSameSize(const IndexBuilder &build, Value lhs, Value rhs) {
  return lhs == rhs ? build.getTrue() : build.eq(lhs, rhs);
}

void tile::checkSameSizes(OpBuilder &builder, Location loc,
                          ArrayRef<OpFoldResult> sizes, Value shaped,
                          const Twine &message) {
  IndexBuilder build(builder, loc);
  Value agree = build.getTrue();
  for (auto [dim, size] : llvm::enumerate(sizes)) {
    Value wanted = getValueOrCreateConstantIndexOp(builder, loc, size);
    agree = build.both(
        agree, haveSameSize(build, wanted, getSize(build, shaped, dim)));
  }
  require(build, agree, message);
}

static std::string describe(OpOperand &operand, size_t dim) {
  return ("dimension " + Twine(dim) + " of operand " +
          Twine(operand.getOperandNumber()))
      .str();
}

/// Tests the first and the last iteration, as upstream's verifier does. Any
/// other read outside the operand gives zero.
static Value staysInside(const IndexBuilder &build, AffineExpr index,
                         ArrayRef<Value> loopSizes, Value size) {
  SmallVector<Value> first(loopSizes.size(), build.get(0)), last;
  Value isEmpty = build.negate(build.getTrue()), isInside = build.getTrue();
  for (Value loopSize : loopSizes) {
    last.push_back(build.sub(loopSize, 1));
    isEmpty = build.either(isEmpty, build.eq(loopSize, 0));
  }
  for (ArrayRef<Value> point : {ArrayRef(first), ArrayRef(last)}) {
    Value at =
        affine::expandAffineExpr(build.builder, build.loc, index, point, {});
    isInside = build.both(isInside, build.isBelow(at, size));
  }
  return build.either(isEmpty, isInside);
}

static void checkLoopSizes(const IndexBuilder &build, linalg::LinalgOp op) {
  std::string name = op->getName().getStringRef().str() + ": ";
  SmallVector<Value> loopSizes(op.getNumLoops());
  SmallVector<std::string> origins(op.getNumLoops());
  auto forEachIndex = [&](auto &&visit) {
    for (OpOperand &operand : op->getOpOperands())
      for (auto [dim, index] :
           llvm::enumerate(op.getMatchingIndexingMap(&operand).getResults()))
        visit(index, getSize(build, operand.get(), dim),
              describe(operand, dim));
  };
  forEachIndex([&](AffineExpr index, Value size, const std::string &where) {
    auto dim = dyn_cast<AffineDimExpr>(index);
    if (!dim)
      return;
    unsigned loop = dim.getPosition();
    if (loopSizes[loop])
      return require(build, haveSameSize(build, size, loopSizes[loop]),
                     name + where + " must have the size of " + origins[loop]);
    loopSizes[loop] = size;
    origins[loop] = where;
  });
  forEachIndex([&](AffineExpr index, Value size, const std::string &where) {
    if (!isa<AffineDimExpr>(index))
      require(build, staysInside(build, index, loopSizes, size),
              name + where + " is too small for its indexing map");
  });
}

void tile::checkSizes(Operation *op) {
  OpBuilder builder(op);
  IndexBuilder build(builder, op->getLoc());
  auto softmax = dyn_cast<linalg::SoftmaxOp>(op);
  if (!softmax)
    return checkLoopSizes(build, cast<linalg::LinalgOp>(op));
  SmallVector<OpFoldResult> sizes;
  for (int64_t dim : llvm::seq(softmax.getInputOperandRank()))
    sizes.push_back(getSize(build, softmax.getInput(), dim));
  checkSameSizes(builder, op->getLoc(), sizes, softmax.getOutput(),
                 "linalg.softmax: the output must have the shape of the input");
}
