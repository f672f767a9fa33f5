//===- Prepare.cpp - Ops around linalg, in the forms that convert ---------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Conversion/LinalgToTile/LinalgToTile.h"
#include "Conversion/LinalgToTile/Stages.h"
#include "tile/Dialect/Tile/IR/Tile.h"
#include "tile/SCFUtils.h"

#include "mlir/Dialect/Arith/Utils/Utils.h"
#include "mlir/Dialect/Linalg/Transforms/Transforms.h"
#include "mlir/Transforms/RegionUtils.h"

using namespace mlir;
using namespace mlir::tile;

static bool onlyRearrangesTensors(func::FuncOp function) {
  auto isOther = [](Operation &op) {
    using namespace tensor;
    return !isa<CastOp, CollapseShapeOp, ConcatOp, DimOp, EmptyOp,
                ExpandShapeOp, ExtractSliceOp, InsertSliceOp, PadOp,
                tensor::ReshapeOp, FromElementsOp, SplatOp, arith::ConstantOp>(
               op) &&
           (!isPure(&op) || op.getNumRegions() != 0 ||
            llvm::any_of(op.getResultTypes(), llvm::IsaPred<ShapedType>));
  };
  return function.getBody().hasOneBlock() &&
         llvm::none_of(function.front().without_terminator(), isOther);
}

void tile::copyRearrangedResults(ModuleOp module) {
  module.getContext()
      ->loadDialect<linalg::LinalgDialect, tensor::TensorDialect>();
  for (auto function : module.getOps<func::FuncOp>()) {
    if (!function.isPublic() || !onlyRearrangesTensors(function) ||
        !function.symbolKnownUseEmpty(module))
      continue;
    Operation *exit = function.front().getTerminator();
    OpBuilder builder(exit);
    for (OpOperand &result : exit->getOpOperands()) {
      Value value = result.get();
      if (auto type = dyn_cast<RankedTensorType>(value.getType());
          type && isScalarType(type.getElementType()))
        result.set(linalg::CopyOp::create(builder, value.getLoc(), value, value)
                       .getResult(0));
    }
  }
}

void tile::hoistSizeQueries(func::FuncOp function) {
  for (Operation *op : findHostOps(function, isConvertible)) {
    OpBuilder builder(op);
    op->walk([&](ShapedDimOpInterface query) {
      query->getResult(0).replaceAllUsesWith(linalg::createOrFoldDimOp(
          builder, query.getLoc(), query.getShapedValue(),
          *getConstantIntValue(query.getDimension())));
      query.erase();
    });
  }
}

/// A `memref.reshape` would read its shape from memory.
static void replaceByViews(tensor::ReshapeOp op) {
  auto from = dyn_cast<RankedTensorType>(op.getSource().getType());
  auto to = dyn_cast<RankedTensorType>(op.getType());
  if (!from || !to || from.getRank() == 0 || to.getRank() == 0)
    return;
  IRRewriter rewriter(op);
  Location loc = op.getLoc();
  SmallVector<OpFoldResult> sizes;
  for (auto [dim, size] : llvm::enumerate(to.getShape())) {
    if (ShapedType::isStatic(size)) {
      sizes.push_back(rewriter.getIndexAttr(size));
      continue;
    }
    Value at = arith::ConstantIndexOp::create(rewriter, loc,
                                              static_cast<int64_t>(dim));
    sizes.push_back(getValueOrCreateCastToIndexLike(
        rewriter, loc, rewriter.getIndexType(),
        rewriter.createOrFold<tensor::ExtractOp>(loc, op.getShape(), at)));
  }
  auto getAllDims = [](RankedTensorType type) {
    return llvm::to_vector<2>(llvm::seq(type.getRank()));
  };
  Value flat = rewriter.createOrFold<tensor::CollapseShapeOp>(
      loc, op.getSource(), getAllDims(from));
  flat = rewriter.createOrFold<tensor::CastOp>(
      loc,
      to.clone(to.hasStaticShape() ? to.getNumElements()
                                   : ShapedType::kDynamic),
      flat);
  rewriter.replaceOpWithNewOp<tensor::ExpandShapeOp>(op, to, flat,
                                                     getAllDims(to), sizes);
}

static void fillUniformTensors(func::FuncOp function) {
  IRRewriter rewriter(function.getContext());
  for (Operation *op : findHostOps(
           function, llvm::IsaPred<tensor::FromElementsOp, tensor::SplatOp>)) {
    auto splat = dyn_cast<tensor::SplatOp>(op);
    if (!splat &&
        (op->getNumOperands() == 0 || !llvm::all_equal(op->getOperands())))
      continue;
    rewriter.setInsertionPoint(op);
    Value empty = tensor::EmptyOp::create(
        rewriter, op->getLoc(), op->getResult(0).getType(),
        splat ? ValueRange(splat.getDynamicSizes()) : ValueRange());
    rewriter.replaceOpWithNewOp<linalg::FillOp>(op, op->getOperand(0), empty);
  }
}

/// The host's reads of elements, and its arithmetic on those, in order.
static SetVector<Operation *> findElementOps(func::FuncOp function) {
  SetVector<Operation *> found;
  auto isFound = [&](Value value) {
    return found.contains(value.getDefiningOp());
  };
  for (Operation *op : findHostOps(function, [](Operation *op) {
         return !op->getParentOfType<linalg::LinalgOp>();
       }))
    if (isa<tensor::ExtractOp>(op) ||
        (OpTrait::hasElementwiseMappableTraits(op) &&
         llvm::all_of(op->getResultTypes(), isScalarType) &&
         llvm::any_of(op->getOperands(), isFound)))
      found.insert(op);
  return found;
}

/// Makes the body of `op` compute for itself what it needs of `elementOps`.
static void copyIntoBody(const SetVector<Operation *> &elementOps,
                         linalg::LinalgOp op) {
  auto isElement = [&](Value value) {
    return elementOps.contains(value.getDefiningOp());
  };
  SetVector<Value> needed(llvm::from_range, op.getDpsInputs());
  getUsedValuesDefinedAbove(op->getRegions(), needed);
  if (llvm::none_of(needed, isElement))
    return;
  IRRewriter rewriter(op);
  if (FailureOr<linalg::GenericOp> generic =
          linalg::generalizeNamedOp(rewriter, op);
      succeeded(generic))
    op = *generic;
  if (!isa<linalg::GenericOp>(op))
    return;

  rewriter.setInsertionPoint(op);
  for (OpOperand *input : op.getDpsInputOperands()) {
    Value value = input->get();
    if (!isElement(value))
      continue;
    op.getMatchingBlockArgument(input).replaceAllUsesWith(value);
    input->set(arith::ConstantOp::create(
        rewriter, op.getLoc(), rewriter.getZeroAttr(value.getType())));
  }
  auto isInBody = [&](Operation *user) { return op->isProperAncestor(user); };
  for (Operation *elementOp : llvm::reverse(elementOps)) {
    if (llvm::none_of(elementOp->getUsers(), isInBody))
      continue;
    rewriter.setInsertionPointToStart(op.getBlock());
    elementOp->replaceUsesWithIf(
        rewriter.clone(*elementOp)->getResults(),
        [&](OpOperand &use) { return isInBody(use.getOwner()); });
  }
}

void tile::moveElementAccessesToDevice(func::FuncOp function) {
  for (Operation *op : findHostOps(function, llvm::IsaPred<tensor::ReshapeOp>))
    replaceByViews(cast<tensor::ReshapeOp>(op));
  fillUniformTensors(function);
  SetVector<Operation *> elementOps = findElementOps(function);
  for (Operation *op : findHostOps(function, isConvertible))
    if (auto structured = dyn_cast<linalg::LinalgOp>(op))
      copyIntoBody(elementOps, structured);
  for (Operation *op : llvm::reverse(elementOps))
    if (isOpTriviallyDead(op))
      op->erase();
}
