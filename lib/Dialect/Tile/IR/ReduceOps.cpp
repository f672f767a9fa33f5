//===- ReduceOps.cpp - Reductions and scans -------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Dialect/Tile/IR/TileLayout.h"
#include "Dialect/Tile/IR/Verification.h"

using namespace mlir;
using namespace mlir::tile;
using vector::CombiningKind;

template <typename OpT>
static LogicalResult verifyReduction(OpT op) {
  RankedTensorType source = op.getSource().getType();
  // C1
  if (failed(verifyAxis(op, op.getAxisAttr().getInt(), source)))
    return failure();
  // C2
  return verifyKind(op, op.getKind(), source.getElementType());
}

static LogicalResult verifyReducedType(Operation *op, Type result, Type source,
                                       int64_t axis) {
  SmallVector<int64_t> shape(getShape(source));
  shape.erase(shape.begin() + axis);
  return verifyResultType(op, result, shape, getElementTypeOrSelf(source));
}

LogicalResult ReduceOp::verify() {
  if (failed(verifyReduction(*this)))
    return failure();
  // C3
  return verifyReducedType(*this, getType(), getSource().getType(), getAxis());
}

OpFoldResult ReduceOp::fold(FoldAdaptor adaptor) {
  // Combining copies of one value gives that value, if there is only one copy
  // or the kind is idempotent.
  if (getSource().getType().getDimSize(getAxis()) != 1 &&
      llvm::is_contained(
          {CombiningKind::ADD, CombiningKind::MUL, CombiningKind::XOR},
          getKind()))
    return {};
  if (auto splat =
          dyn_cast_if_present<SplatElementsAttr>(adaptor.getSource())) {
    if (auto tile = dyn_cast<RankedTensorType>(getType()))
      return splat.resizeSplat(tile);
    return splat.getSplatValue<Attribute>();
  }
  auto broadcast = getSource().getDefiningOp<BroadcastOp>();
  if (broadcast && broadcast.getSource().getType() == getType() &&
      llvm::is_sorted(broadcast.getDims()) &&
      !llvm::is_contained(broadcast.getDims(), getAxisAttr().getInt()))
    return broadcast.getSource();
  return {};
}

LogicalResult PartialReduceOp::verify() {
  if (failed(verifyReduction(*this)))
    return failure();
  // C3
  RankedTensorType source = getSource().getType();
  if (!getLayout(source))
    return emitOpError("expects a source with a layout, got ") << source;
  RankedTensorType expected = getPartialReduceType(source, getAxis());
  if (getType() != expected)
    return emitOpError("expects the result type ")
           << expected << ", got " << getType();
  return success();
}

LogicalResult ScanOp::verify() { return verifyReduction(*this); }

OpFoldResult ScanOp::fold(FoldAdaptor) {
  if (getType().getDimSize(getAxis()) == 1)
    return getSource();
  return {};
}

static WalkResult verifyInCombiner(Operation *op) {
  if (!llvm::all_of(op->getOperandTypes(), isScalarType) ||
      !llvm::all_of(op->getResultTypes(), isScalarType))
    return op->emitOpError("can work only on scalars inside a combiner");
  // The walk reaches nested ops by itself, and callees once they are inlined.
  if (op->getNumRegions() == 0 && !isa<CallOpInterface>(op) &&
      !isMemoryEffectFree(op))
    return op->emitOpError("cannot have side effects inside a combiner");
  return WalkResult::advance();
}

template <typename OpT>
static LogicalResult verifyCombiner(OpT op, TypeRange sources) {
  // C1
  if (sources.empty() || !llvm::all_equal(llvm::map_range(sources, getShape)))
    return op.emitOpError("expects one or more sources of one shape, got (")
           << sources << ')';
  // C2
  if (failed(verifyAxis(op, op.getAxisAttr().getInt(),
                        cast<RankedTensorType>(sources.front()))))
    return failure();
  // C4
  SmallVector<Type> elements = llvm::map_to_vector(
      sources, [](Type source) { return getElementTypeOrSelf(source); });
  SmallVector<Type> arguments(elements);
  arguments.append(elements);
  Block &body = op.getCombiner().front();
  if (!llvm::equal(body.getArgumentTypes(), arguments))
    return op.emitOpError("expects a combiner that takes (")
           << arguments << "), got (" << body.getArgumentTypes() << ')';
  auto yield = dyn_cast<YieldOp>(body.back());
  if (!yield)
    return op.emitOpError("expects a combiner that ends in tile.yield");
  if (!llvm::equal(yield.getOperandTypes(), elements))
    return yield.emitOpError("expects values of the types (")
           << elements << "), got (" << yield.getOperandTypes() << ')';
  // C5
  return failure(body.walk(verifyInCombiner).wasInterrupted());
}

LogicalResult ReduceByOp::verifyRegions() {
  if (failed(verifyCombiner(*this, getSources().getTypes())))
    return failure();
  // C3
  if (getNumResults() != getSources().size())
    return emitOpError("expects one result for each of its ")
           << getSources().size() << " sources, got " << getNumResults();
  for (auto [result, source] :
       llvm::zip_equal(getResultTypes(), getSources().getTypes()))
    if (failed(verifyReducedType(*this, result, source, getAxis())))
      return failure();
  return success();
}

LogicalResult ScanByOp::verifyRegions() {
  if (failed(verifyCombiner(*this, getSources().getTypes())))
    return failure();
  // C3
  if (!llvm::equal(getResultTypes(), getSources().getTypes()))
    return emitOpError("expects results of the types (")
           << getSources().getTypes() << "), got (" << getResultTypes() << ')';
  return success();
}

/// Checks that `pairs` are `tiles`, which have one layout, and their totals.
template <typename OpT>
static LogicalResult verifyScanStep(OpT op, TypeRange tiles, TypeRange pairs,
                                    bool totalsLead) {
  if (failed(verifyCombiner(op, tiles)))
    return failure();
  // C3
  if (!getLayout(tiles.front()) ||
      !llvm::all_equal(llvm::map_range(tiles, getLayout)))
    return op.emitOpError("expects tiles of one layout, got (") << tiles << ')';
  SmallVector<Type> expected = llvm::map_to_vector(tiles, [&](Type tile) {
    return Type(getTotalsType(cast<RankedTensorType>(tile), op.getAxis()));
  });
  expected.insert(totalsLead ? expected.end() : expected.begin(), tiles.begin(),
                  tiles.end());
  if (!llvm::equal(pairs, expected))
    return op.emitOpError("expects the types (")
           << expected << "), got (" << pairs << ')';
  return success();
}

LogicalResult PartialScanOp::verifyRegions() {
  return verifyScanStep(*this, getSources().getTypes(), getResultTypes(),
                        /*totalsLead=*/false);
}

LogicalResult FinishScanOp::verifyRegions() {
  return verifyScanStep(*this, getResultTypes(), getSources().getTypes(),
                        /*totalsLead=*/true);
}
