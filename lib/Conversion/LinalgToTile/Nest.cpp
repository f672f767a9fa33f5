//===- Nest.cpp - A linalg op as a nest of loops --------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Conversion/LinalgToTile/Nest.h"

#include "tile/Dialect/Tile/IR/Tile.h"

#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Affine/Utils.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "llvm/Support/FormatVariadic.h"

using namespace mlir;
using namespace mlir::tile;
using llvm::formatv;

using Reason = std::optional<std::string>;

/// The most axes that a tile can have.
static constexpr int64_t kMaxRank = 8;

SmallVector<unsigned> Place::getDims() const {
  SmallVector<unsigned> dims;
  for (AffineExpr index : indices)
    if (auto dim = dyn_cast<AffineDimExpr>(index))
      dims.push_back(dim.getPosition());
  return dims;
}

SmallVector<const Operand *> Nest::getOperands() const {
  SmallVector<const Operand *> operands(llvm::make_pointer_range(inputs));
  llvm::append_range(operands, llvm::make_pointer_range(outputs));
  return operands;
}

Value tile::getViewedBuffer(Value memref) {
  while (isa_and_present<ViewLikeOpInterface, memref::TransposeOp>(
      memref.getDefiningOp()))
    memref = memref.getDefiningOp()->getOperand(0);
  return memref;
}

/// Whether a `Place` can spell `map`.
static bool isPlace(AffineMap map) {
  llvm::SmallDenseSet<AffineExpr> seen;
  return llvm::all_of(map.getResults(), [&](AffineExpr index) {
    return isa<AffineConstantExpr>(index) ||
           (isa<AffineDimExpr>(index) && seen.insert(index).second);
  });
}

static Reason checkType(Type type) {
  if (!isScalarType(getElementTypeOrSelf(type)))
    return formatv("tiles cannot hold {0}", getElementTypeOrSelf(type));
  if (!isa<ShapedType>(type))
    return std::nullopt;
  auto tensor = dyn_cast<RankedTensorType>(type);
  if (tensor ? static_cast<bool>(tensor.getEncoding()) : !isBufferType(type))
    return formatv("{0} is neither a dense tensor nor a strided memref", type);
  if (cast<ShapedType>(type).getRank() > kMaxRank)
    return formatv("{0} has more than {1} dimensions", type, kMaxRank);
  return std::nullopt;
}

/// Whether a map of `op` divides by what upstream cannot lower.
static bool hasBadDivisor(Operation *op) {
  bool isBad = false;
  op->getAttrDictionary().walk([&](AffineMapAttr map) {
    map.getValue().walkExprs([&](AffineExpr expr) {
      using enum AffineExprKind;
      if (!llvm::is_contained({CeilDiv, FloorDiv, Mod}, expr.getKind()))
        return;
      auto divisor =
          dyn_cast<AffineConstantExpr>(cast<AffineBinaryOpExpr>(expr).getRHS());
      isBad |= divisor && divisor.getValue() <= 0;
    });
  });
  return isBad;
}

static bool worksOnTiles(Operation *op, Operation *structured) {
  if (auto query = dyn_cast<ShapedDimOpInterface>(op)) {
    auto type = cast<ShapedType>(query.getShapedValue().getType());
    int64_t dim = getConstantIntValue(query.getDimension()).value_or(-1);
    return type.hasRank() && dim >= 0 && dim < type.getRank();
  }
  if (isa<tensor::ExtractOp, memref::LoadOp>(op))
    return !structured->isAncestor(
        op->getOperand(0).getParentBlock()->getParentOp());
  if (isa<cf::AssertOp>(op))
    return op->getParentOp() == structured;
  if (llvm::any_of(op->getResultTypes(), llvm::IsaPred<ShapedType>))
    return false;
  if (isa_and_present<arith::ArithDialect, math::MathDialect>(op->getDialect()))
    return isa<arith::ConstantOp>(op) ||
           OpTrait::hasElementwiseMappableTraits(op);
  return isa<affine::AffineApplyOp, affine::AffineMaxOp, affine::AffineMinOp,
             linalg::IndexOp, linalg::YieldOp, scf::IfOp, scf::YieldOp>(op);
}

static Reason checkBody(linalg::LinalgOp structured) {
  Reason reason;
  structured.getBlock()->walk<WalkOrder::PreOrder>([&](Operation *op) {
    if (!worksOnTiles(op, structured))
      reason = formatv("its body has '{0}'", op->getName());
    if (hasBadDivisor(op))
      reason = "a map in its body has a divisor that is not positive";
    for (Value value : llvm::concat<Value>(ValueRange(op->getOperands()),
                                           ValueRange(op->getResults())))
      if (!reason)
        reason = checkType(value.getType());
    return reason ? WalkResult::interrupt() : WalkResult::advance();
  });
  return reason;
}

Reason tile::whyNotConvertible(Operation *op) {
  Operation *parent = op->getParentOp();
  while (isa<scf::ExecuteRegionOp, scf::ForOp, scf::IfOp, scf::IndexSwitchOp,
             scf::WhileOp>(parent))
    parent = parent->getParentOp();
  if (!isa<func::FuncOp>(parent))
    return formatv("it is inside '{0}'", parent->getName());
  for (Type type : op->getOperandTypes())
    if (Reason reason = checkType(type))
      return reason;
  if (auto softmax = dyn_cast<linalg::SoftmaxOp>(op)) {
    if (!softmax.hasPureTensorSemantics() && !softmax.hasPureBufferSemantics())
      return "it takes both a tensor and a memref";
    Type element = softmax.getInputOperandType().getElementType();
    if (isa<FloatType>(element) &&
        element == softmax.getOutputOperandType().getElementType())
      return std::nullopt;
    return "its operands must hold one type of float";
  }

  auto structured = dyn_cast<linalg::LinalgOp>(op);
  if (!structured)
    return "it is not a structured op";
  if (isa<linalg::ConvolutionOpInterface>(op))
    return "there is no schedule for convolutions and pooling; as a "
           "linalg.generic it would become a direct loop";
  if (structured.getNumDpsInits() == 0)
    return "it has no output";
  if (llvm::any_of(structured.getIndexingMapsArray(),
                   [](AffineMap map) { return map.getNumSymbols() != 0; }))
    return "an indexing map has symbols";
  if (hasBadDivisor(op))
    return "an indexing map has a divisor that is not positive";
  for (OpOperand &output : structured.getDpsInitsMutable())
    if (!isPlace(structured.getMatchingIndexingMap(&output)))
      return "an output is not indexed by distinct loops and constants";
  return checkBody(structured);
}

/// Makes the body fetch `input` itself.
static void gatherInBody(linalg::LinalgOp op, OpOperand &input) {
  auto builder = OpBuilder::atBlockBegin(op.getBlock());
  SmallVector<Value> counters;
  for (unsigned loop : llvm::seq(op.getNumLoops()))
    counters.push_back(linalg::IndexOp::create(builder, op.getLoc(), loop));
  SmallVector<Value> indices;
  for (AffineExpr index : op.getMatchingIndexingMap(&input).getResults())
    indices.push_back(
        affine::expandAffineExpr(builder, op.getLoc(), index, counters, {}));
  op.getMatchingBlockArgument(&input).replaceAllUsesWith(
      memref::LoadOp::create(builder, op.getLoc(), input.get(), indices));
}

static Operand describe(linalg::LinalgOp op, OpOperand &operand) {
  AffineMap map = op.getMatchingIndexingMap(&operand);
  return {{operand.get(), llvm::to_vector<4>(map.getResults())},
          op.getMatchingBlockArgument(&operand)};
}

static void addInputs(Nest &nest, linalg::LinalgOp op) {
  for (OpOperand *input : op.getDpsInputOperands()) {
    BlockArgument argument = op.getMatchingBlockArgument(input);
    if (argument.use_empty())
      continue;
    if (op.isScalar(input))
      argument.replaceAllUsesWith(input->get());
    else if (isPlace(op.getMatchingIndexingMap(input)))
      nest.inputs.push_back(describe(op, *input));
    else
      gatherInBody(op, *input);
  }
  nest.body->walk(
      [&](linalg::IndexOp index) { nest.indexOps[index] = index.getDim(); });
  nest.body->walk(
      [&](memref::LoadOp load) { nest.gathered.push_back(load.getMemRef()); });
}

Nest tile::analyzeNest(Operation *op) {
  auto structured = cast<linalg::LinalgOp>(op);
  auto tileable = cast<TilingInterface>(op);
  Nest nest;
  nest.op = op;
  nest.body = structured.getBlock();
  OpBuilder builder(op);
  for (Range range : tileable.getIterationDomain(builder))
    nest.sizes.push_back(range.size);

  addInputs(nest, structured);
  for (OpOperand &init : structured.getDpsInitsMutable()) {
    Output output{describe(structured, init),
                  structured.getMatchingYieldValue(&init)->get()};
    output.isReduced = output.place.getDims().size() < nest.sizes.size();
    nest.outputs.push_back(output);
  }
  // Whatever the op calls it, a loop that an output lacks is not parallel.
  for (auto [loop, type] : llvm::enumerate(tileable.getLoopIteratorTypes())) {
    auto lacksLoop = [&](const Output &output) {
      return !llvm::is_contained(output.place.getDims(), loop);
    };
    if (type == utils::IteratorType::reduction ||
        llvm::any_of(nest.outputs, lacksLoop))
      nest.reductionLoops.push_back(loop);
  }
  chooseMethod(nest);
  return nest;
}
