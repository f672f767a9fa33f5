//===- Decompose.cpp - Leaves only structured ops to convert --------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Conversion/LinalgToTile/Stages.h"
#include "tile/Dialect/Tile/IR/Tile.h"

#include "mlir/Conversion/AffineToStandard/AffineToStandard.h"
#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/IR/DialectResourceBlobManager.h"
#include "mlir/Transforms/GreedyPatternRewriteDriver.h"

using namespace mlir;
using namespace mlir::tile;

/// Upstream's decomposition takes only tensors. This one also keeps no
/// exponentials in memory, and works in f32 at least.
static void decompose(linalg::SoftmaxOp op) {
  OpBuilder builder(op);
  Location loc = op.getLoc();
  Type element = op.getInputOperandType().getElementType();
  auto wide = cast<FloatType>(element.isF64() ? element : builder.getF32Type());
  int64_t rank = op.getInputOperandRank(), axis = op.getDimension();
  AffineMap all = builder.getMultiDimIdentityMap(rank);
  SmallVector<OpFoldResult> rows =
      memref::getMixedSizes(builder, loc, op.getInput());
  rows.erase(rows.begin() + axis);

  auto createTotals = [&](const APFloat &initial) -> Value {
    Value totals = memref::AllocOp::create(builder, loc, rows, wide);
    Value scalar = arith::ConstantFloatOp::create(builder, loc, wide, initial);
    linalg::FillOp::create(builder, loc, scalar, totals);
    return totals;
  };
  // The operands between the input and `output` hold a total for each row.
  auto createPass = [&](ValueRange inputs, Value output,
                        function_ref<Value(Value, ValueRange)> compute) {
    SmallVector<AffineMap> maps(inputs.size() + 1, all.dropResult(axis));
    SmallVector<utils::IteratorType> loops(rank, utils::IteratorType::parallel);
    maps.front() = all;
    if (output == op.getOutput())
      maps.back() = all;
    else
      loops[axis] = utils::IteratorType::reduction;
    linalg::GenericOp::create(
        builder, loc, inputs, output, maps, loops,
        [&](OpBuilder &, Location, ValueRange values) {
          Value x = values.front();
          if (element != wide)
            x = arith::ExtFOp::create(builder, loc, wide, x);
          linalg::YieldOp::create(builder, loc,
                                  compute(x, values.drop_front()));
        });
  };
  auto exponentiate = [&](Value x, Value max) -> Value {
    Value difference = arith::SubFOp::create(builder, loc, x, max);
    return math::ExpOp::create(builder, loc, difference);
  };

  const llvm::fltSemantics &format = wide.getFloatSemantics();
  Value maxima = createTotals(APFloat::getInf(format, /*Negative=*/true));
  createPass(op.getInput(), maxima, [&](Value x, ValueRange totals) {
    return arith::MaxNumFOp::create(builder, loc, x, totals[0]);
  });
  Value sums = createTotals(APFloat::getZero(format));
  createPass({op.getInput(), maxima}, sums, [&](Value x, ValueRange totals) {
    return arith::AddFOp::create(builder, loc, exponentiate(x, totals[0]),
                                 totals[1]);
  });
  createPass({op.getInput(), maxima, sums}, op.getOutput(),
             [&](Value x, ValueRange totals) {
               Value share = arith::DivFOp::create(
                   builder, loc, exponentiate(x, totals[0]), totals[1]);
               if (element != wide)
                 share = arith::TruncFOp::create(builder, loc, element, share);
               return share;
             });
  for (Value totals : {maxima, sums})
    memref::DeallocOp::create(builder, loc, totals);
  op.erase();
}

static void decompose(memref::CopyOp op) {
  if (!isBufferType(op.getSource().getType()) ||
      !isBufferType(op.getTarget().getType()))
    return;
  OpBuilder builder(op);
  auto copy = linalg::CopyOp::create(builder, op.getLoc(), op.getSource(),
                                     op.getTarget());
  if (!isConvertible(copy))
    return copy.erase();
  builder.setInsertionPoint(copy);
  checkSameSizes(builder, op.getLoc(),
                 memref::getMixedSizes(builder, op.getLoc(), op.getSource()),
                 op.getTarget(),
                 "the target of a copy must have the shape of its source");
  op.erase();
}

/// Null unless `global` is a constant whose elements are known.
static DenseElementsAttr getElements(memref::GlobalOp global) {
  Attribute value = global.getConstantInitValue();
  auto resource = dyn_cast_if_present<DenseResourceElementsAttr>(value);
  if (!resource)
    return dyn_cast_if_present<DenseElementsAttr>(value);
  bool isSplat = false;
  if (!DenseElementsAttr::isValidRawBuffer(resource.getType(),
                                           resource.getData(), isSplat) ||
      resource.getElementType().isInteger(1))
    return nullptr;
  return DenseElementsAttr::getFromRawBuffer(resource.getType(),
                                             resource.getData());
}

/// Tile programs have no globals, so a launch writes the constant to a
/// temporary.
static void decompose(memref::GetGlobalOp op, func::FuncOp function) {
  auto global = SymbolTable::lookupNearestSymbolFrom<memref::GlobalOp>(
      op, op.getNameAttr());
  MemRefType type = op.getType();
  DenseElementsAttr elements = getElements(global);
  if (!elements || !isBufferType(type) || !type.getLayout().isIdentity() ||
      !function.getBody().hasOneBlock())
    return;
  auto builder = OpBuilder::atBlockBegin(&function.front());
  Location loc = op.getLoc();
  Value buffer = memref::AllocOp::create(builder, loc, type);
  if (!elements.empty()) {
    Value one = arith::ConstantIndexOp::create(builder, loc, 1);
    auto launch = LaunchOp::create(builder, loc, one, /*threads=*/IntegerAttr(),
                                   /*kernel=*/StringAttr());
    builder.createBlock(&launch.getRegion(), {}, one.getType(), loc);
    SmallVector<Value> origin(type.getRank(),
                              arith::ConstantIndexOp::create(builder, loc, 0));
    Value tile = arith::ConstantOp::create(
        builder, loc,
        type.getRank() == 0 ? elements.getSplatValue<TypedAttr>() : elements);
    StoreOp::create(builder, loc, tile, buffer, origin,
                    /*in_bounds=*/DenseBoolArrayAttr());
  }
  builder.setInsertionPoint(function.front().getTerminator());
  memref::DeallocOp::create(builder, loc, buffer);
  op.replaceAllUsesWith(buffer);
  op.erase();
}

void tile::decomposeBufferOps(func::FuncOp function) {
  for (Operation *op :
       findHostOps(function, llvm::IsaPred<linalg::SoftmaxOp, memref::CopyOp,
                                           memref::GetGlobalOp>)) {
    if (auto copy = dyn_cast<memref::CopyOp>(op))
      decompose(copy);
    else if (auto global = dyn_cast<memref::GetGlobalOp>(op))
      decompose(global, function);
    else if (op->getNumResults() == 0 && isConvertible(op))
      decompose(cast<linalg::SoftmaxOp>(op));
  }

  RewritePatternSet patterns(function.getContext());
  populateAffineToStdConversionPatterns(patterns);
  GreedyRewriteConfig config;
  config.setStrictness(GreedyRewriteStrictness::ExistingOps);
  (void)applyOpPatternsGreedily(
      findHostOps(function,
                  llvm::IsaPred<affine::AffineApplyOp, affine::AffineMaxOp,
                                affine::AffineMinOp, memref::DimOp>),
      std::move(patterns), config);
}
