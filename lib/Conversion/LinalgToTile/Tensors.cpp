//===- Tensors.cpp - From linalg on tensors to memrefs --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Conversion/LinalgToTile/Nest.h"
#include "Conversion/LinalgToTile/Stages.h"
#include "tile/Dialect/Tile/IR/Tile.h"
#include "tile/Dialect/Tile/Transforms/OpFilter.h"
#include "tile/SCFUtils.h"

#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/Dialect/Bufferization/Transforms/OneShotAnalysis.h"
#include "mlir/Dialect/Bufferization/Transforms/Transforms.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Dialect/Linalg/Transforms/Transforms.h"
#include "mlir/Dialect/MemRef/Transforms/Transforms.h"
#include "mlir/Transforms/GreedyPatternRewriteDriver.h"

using namespace mlir;
using namespace mlir::tile;

static MemRefType getBufferType(Type tensor) {
  auto type = cast<RankedTensorType>(tensor);
  return MemRefType::get(type.getShape(), type.getElementType());
}

TensorArguments tile::convertSignature(func::FuncOp function) {
  TensorArguments arguments;
  auto builder = OpBuilder::atBlockBegin(&function.front());
  for (BlockArgument argument : function.getArguments()) {
    Type type = argument.getType();
    if (!isa<TensorType>(type))
      continue;
    argument.setType(getBufferType(type));
    auto tensor = bufferization::ToTensorOp::create(
        builder, argument.getLoc(), type, argument, /*restrict=*/true);
    argument.replaceAllUsesExcept(tensor, tensor);
    arguments.inputs.push_back(argument);
  }
  function.setType(builder.getFunctionType(function.front().getArgumentTypes(),
                                           function.getResultTypes()));

  Operation *exit = function.front().getTerminator();
  builder.setInsertionPoint(exit);
  BitVector moved(function.getNumResults());
  for (auto [number, result] : llvm::enumerate(exit->getOperands())) {
    if (!isa<TensorType>(result.getType()))
      continue;
    moved.set(number);
    // Neither this nor the next change of type can fail on a func.func.
    (void)function.insertArgument(function.getNumArguments(),
                                  getBufferType(result.getType()), {},
                                  exit->getLoc());
    arguments.results.push_back(function.getArguments().back());
    bufferization::MaterializeInDestinationOp::create(
        builder, exit->getLoc(), Type(), result, arguments.results.back(),
        /*restrict=*/false, /*writable=*/true);
  }
  exit->eraseOperands(moved);
  (void)function.eraseResults(moved);
  return arguments;
}

/// Rewrites only `ops` and what they become. Stopping short of a fixed point
/// leaves valid IR.
static void rewrite(ArrayRef<Operation *> ops, RewritePatternSet patterns) {
  GreedyRewriteConfig config;
  config.setStrictness(GreedyRewriteStrictness::ExistingAndNewOps);
  (void)applyOpPatternsGreedily(ops, std::move(patterns), config);
}

void tile::convertElementwiseOps(ArrayRef<Operation *> ops) {
  SmallVector<Operation *> elementwise =
      llvm::filter_to_vector(ops, [](Operation *op) {
        return OpTrait::hasElementwiseMappableTraits(op) &&
               llvm::any_of(op->getOperandTypes(), llvm::IsaPred<TensorType>);
      });
  if (elementwise.empty())
    return;
  RewritePatternSet patterns(ops.front()->getContext());
  linalg::populateElementwiseToLinalgConversionPatterns(patterns);
  rewrite(elementwise, std::move(patterns));
}

/// Whether each element of the result is an element of the input, or a widened
/// one.
static bool onlyMovesElements(linalg::LinalgOp op) {
  return op.getNumDpsInputs() == 1 &&
         llvm::all_of(
             op.getBlock()->without_terminator(), [](Operation &inner) {
               return isa<arith::ExtFOp, arith::ExtSIOp, arith::ExtUIOp>(inner);
             });
}

/// The tensors that `op` may leave partly as they are, without reading them.
/// Upstream's fusion and bufferisation would take those for mere shapes.
static SmallVector<OpOperand *> getPartlyKeptOutputs(Operation *op) {
  SmallVector<OpOperand *> kept;
  auto structured = dyn_cast<linalg::LinalgOp>(op);
  if (!structured || !structured.hasPureTensorSemantics())
    return kept;
  for (OpOperand &output : structured.getDpsInitsMutable()) {
    if (structured.payloadUsesValueFromOperand(&output) ||
        output.get().getDefiningOp<tensor::EmptyOp>())
      continue;
    AffineMap map = structured.getMatchingIndexingMap(&output);
    llvm::SmallBitVector units(map.getNumResults());
    for (auto [dim, size] : llvm::enumerate(structured.getShape(&output)))
      units[dim] = size == 1 && isa<AffineConstantExpr>(map.getResult(dim));
    if (!map.dropResults(units).isPermutation())
      kept.push_back(&output);
  }
  return kept;
}

/// An op that asserts would outlive its fusion, stripped of its outputs. It may
/// still share a launch with its neighbours.
static bool isFusable(Operation *op) {
  return isConvertible(op) && getPartlyKeptOutputs(op).empty() &&
         findHostOps(op, llvm::IsaPred<cf::AssertOp>).empty();
}

/// Whether an iteration gives the same if it runs again, or later. Fusion
/// repeats it for each use of its element, where the consumer stands.
static bool isRepeatable(linalg::LinalgOp op) {
  return llvm::all_of(op.getRegionOutputArgs(),
                      [](Value output) { return output.use_empty(); }) &&
         findHostOps(op, llvm::IsaPred<memref::LoadOp>).empty();
}

static bool shouldFuse(OpOperand *use) {
  auto producer = use->get().getDefiningOp<linalg::LinalgOp>();
  auto consumer = dyn_cast<linalg::LinalgOp>(use->getOwner());
  if (!producer || !consumer || !isFusable(producer) || !isFusable(consumer) ||
      producer->getBlock() != consumer->getBlock() || !isRepeatable(producer))
    return false;
  if (onlyMovesElements(producer))
    return true;
  // A matrix product would redo its producer's work for each tile.
  FailureOr<linalg::ContractionDimensions> dims =
      linalg::inferContractionDims(consumer);
  bool isProduct = succeeded(dims) && !dims->m.empty() && !dims->n.empty() &&
                   !dims->k.empty();
  return !isProduct && llvm::all_equal(producer->getUsers());
}

static void fuse(func::FuncOp function) {
  MLIRContext *context = function.getContext();
  IRRewriter rewriter(context);
  for (Operation *op : findHostOps(function, isConvertible)) {
    auto structured = dyn_cast<linalg::LinalgOp>(op);
    rewriter.setInsertionPoint(op);
    // A fill folds into its users best as it is.
    if (structured && structured.hasPureTensorSemantics() &&
        !isa<linalg::FillOp>(op))
      (void)linalg::generalizeNamedOp(rewriter, structured);
  }
  auto findTensorOps = [&] {
    return findHostOps(function, [](Operation *op) {
      return isa<tensor::DimOp, tensor::EmptyOp, tensor::CastOp>(op) ||
             (isFusable(op) && op->getNumResults() > 0);
    });
  };
  auto getSizePatterns = [&] {
    RewritePatternSet patterns(context);
    memref::populateResolveRankedShapedTypeResultDimsPatterns(patterns);
    tensor::DimOp::getCanonicalizationPatterns(patterns, context);
    return patterns;
  };
  // A query of its size would count as another use of a tensor.
  rewrite(findTensorOps(), getSizePatterns());
  RewritePatternSet patterns = getSizePatterns();
  linalg::populateElementwiseOpsFusionPatterns(patterns, shouldFuse);
  rewrite(findTensorOps(), std::move(patterns));
}

/// Builds again what `op` gives, if that is an empty or a uniform tensor.
static Value remakeInitialValue(OpBuilder &builder, Operation *op) {
  if (isa<tensor::EmptyOp>(op))
    return builder.clone(*op)->getResult(0);
  Value element, empty;
  if (auto fill = dyn_cast<linalg::FillOp>(op)) {
    auto old = fill.getOutputs().front().getDefiningOp<tensor::EmptyOp>();
    if (!old)
      return nullptr;
    element = fill.getInputs().front();
    empty = remakeInitialValue(builder, old);
  } else if (SplatElementsAttr splat; matchPattern(op, m_Constant(&splat)) &&
                                      isScalarType(splat.getElementType())) {
    element = arith::ConstantOp::create(builder, op->getLoc(),
                                        splat.getSplatValue<TypedAttr>());
    empty = tensor::EmptyOp::create(builder, op->getLoc(), splat.getType(),
                                    ValueRange());
  } else {
    return nullptr;
  }
  return linalg::FillOp::create(builder, op->getLoc(), element, empty)
      .getResult(0);
}

/// Gives each use of an empty or uniform tensor one of its own, right before
/// it, where it can join the user's launch.
static void separateInitialValues(func::FuncOp function) {
  SmallVector<Operation *> ops = findHostOps(function, [](Operation *op) {
    return op->getNumResults() == 1 &&
           isa<RankedTensorType>(op->getResult(0).getType());
  });
  for (Operation *op : llvm::reverse(ops)) {
    for (OpOperand &use : llvm::make_early_inc_range(op->getUses())) {
      if (use.getOwner()->getParentOfType<linalg::LinalgOp>())
        continue;
      OpBuilder builder(use.getOwner());
      if (Value own = remakeInitialValue(builder, op))
        use.set(own);
    }
    if (isOpTriviallyDead(op))
      op->erase();
  }
}

/// The last op of its block that uses `buffer` or a view of it. Null if the
/// buffer leaves the block.
static Operation *findLastUse(memref::AllocOp buffer) {
  Operation *last = buffer;
  SmallVector<Value> views = {buffer};
  while (!views.empty()) {
    for (Operation *user : views.pop_back_val().getUsers()) {
      Operation *outer = buffer->getBlock()->findAncestorOpInBlock(*user);
      if (!outer || outer->hasTrait<OpTrait::IsTerminator>() ||
          isa<memref::DeallocOp>(user))
        return nullptr;
      if (last->isBeforeInBlock(outer))
        last = outer;
      Operation *maker =
          user->hasTrait<OpTrait::IsTerminator>() ? user->getParentOp() : user;
      for (Value result : maker->getResults())
        if (isa<ShapedType>(result.getType()))
          views.push_back(result);
    }
  }
  return last;
}

/// Checks the shape of the argument that receives a result. If that was to be
/// copied from a temporary, builds it in the argument instead.
static void placeResult(BlockArgument result) {
  auto copies = llvm::make_filter_range(result.getUsers(), [&](Operation *op) {
    auto copy = dyn_cast<memref::CopyOp>(op);
    return copy && copy.getTarget() == result;
  });
  if (copies.empty())
    return;
  auto copy = cast<memref::CopyOp>(*copies.begin());
  Value source = copy.getSource();
  while (auto view = source.getDefiningOp<memref::CastOp>())
    source = view.getSource();
  auto buffer = source.getDefiningOp<memref::AllocOp>();
  bool isInPlace = buffer && buffer->getBlock() == copy->getBlock();
  OpBuilder builder(isInPlace ? buffer.getOperation() : copy.getOperation());
  checkSameSizes(builder, copy.getLoc(),
                 isInPlace
                     ? buffer.getMixedSizes()
                     : memref::getMixedSizes(builder, copy.getLoc(), source),
                 result,
                 "argument " + Twine(result.getArgNumber()) +
                     " must have the shape of the result that it receives");
  if (!isInPlace)
    return;
  Value view = result;
  if (result.getType() != buffer.getType())
    view =
        memref::CastOp::create(builder, copy.getLoc(), buffer.getType(), view);
  copy.erase();
  buffer.replaceAllUsesWith(view);
  buffer.erase();
}

LogicalResult tile::fuseAndBufferize(func::FuncOp function,
                                     const TensorArguments &arguments) {
  fuse(function);
  IRRewriter rewriter(function.getContext());
  for (Operation *op : findHostOps(function, isConvertible)) {
    rewriter.setInsertionPoint(op);
    for (OpOperand *output : getPartlyKeptOutputs(op))
      output->set(bufferization::AllocTensorOp::create(
          rewriter, op->getLoc(),
          cast<RankedTensorType>(output->get().getType()), ValueRange(),
          /*copy=*/output->get()));
  }
  separateInitialValues(function);
  for (Operation *op : findHostOps(function, llvm::IsaPred<tensor::EmptyOp>)) {
    auto empty = cast<tensor::EmptyOp>(op);
    rewriter.setInsertionPoint(op);
    rewriter.replaceOpWithNewOp<bufferization::AllocTensorOp>(
        op, empty.getType(), empty.getDynamicSizes());
  }

  auto findAllocations = [&] {
    return findHostOps(function, llvm::IsaPred<memref::AllocOp>);
  };
  DenseSet<Operation *> usersAllocations(llvm::from_range, findAllocations());
  bufferization::OneShotBufferizationOptions options;
  options.opFilter.denyOperation(createDeviceOpFilter(function));
  options.allowUnknownOps = true;
  options.allowReturnAllocsFromLoops = true;
  options.bufferAlignment = 0;
  bufferization::BufferizationState state;
  if (failed(bufferization::runOneShotBufferize(function, options, state)))
    return failure();

  // Nothing may refer to a temporary only for its size.
  rewrite(findHostOps(function,
                      llvm::IsaPred<memref::DimOp, bufferization::ToTensorOp>),
          RewritePatternSet(function.getContext()));
  llvm::for_each(arguments.results, placeResult);
  // The runtime frees those that leave their block when the entry returns.
  for (Operation *op : findAllocations()) {
    Operation *last = usersAllocations.contains(op)
                          ? nullptr
                          : findLastUse(cast<memref::AllocOp>(op));
    if (!last)
      continue;
    rewriter.setInsertionPointAfter(last);
    memref::DeallocOp::create(rewriter, op->getLoc(), op->getResult(0));
  }
  return success();
}
