//===- LowerControlFlow.cpp - Branches and loops --------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Conversion/TileToGPU/Distributor.h"

#include "Analysis/Hazards.h"
#include "Conversion/GPUForm.h"

// Control flow is the same for all threads, and keeps its shape. Scalars pass
// through it as values, and tiles through private arrays.

using namespace mlir;
using namespace mlir::tile;

static SmallVector<Value> getScalarsAmong(ValueRange values) {
  return llvm::filter_to_vector(
      values, [](Value value) { return !isTileType(value.getType()); });
}

static SmallVector<Type> getScalarTypes(ValueRange values) {
  return llvm::to_vector(ValueRange(getScalarsAmong(values)).getTypes());
}

void Distributor::setScalars(ValueRange values, ValueRange lowered) {
  for (auto [value, scalar] : llvm::zip_equal(getScalarsAmong(values), lowered))
    scalars[value] = scalar;
}

void Distributor::shareArrays(ValueRange values, ValueRange twins) {
  for (auto [position, value] : llvm::enumerate(values)) {
    if (!isTileType(value.getType()))
      continue;
    Value array =
        twins.empty() ? allocateArray(value) : arrays.at(twins[position]);
    arrays[value] = array;
  }
}

SmallVector<Value> Distributor::pass(ValueRange from, ValueRange to) {
  // Only tiles of one type can swap places, so all of one type are read before
  // any is written.
  llvm::MapVector<Type, SmallVector<std::pair<Value, Value>>> copies;
  for (auto [source, target] : llvm::zip_equal(from, to))
    if (isTileType(source.getType()) &&
        arrays.lookup(source) != arrays.at(target))
      copies[source.getType()].emplace_back(source, arrays.at(target));
  for (auto &[type, pairs] : copies) {
    enterLoop(pairs.front().first);
    for (Value &source : llvm::make_first_range(pairs))
      source = getChunk(source);
    for (auto [chunk, array] : pairs)
      writeArray(array, getFirstRegister(), chunk);
  }
  leaveLoop();
  return llvm::map_to_vector(getScalarsAmong(from),
                             [&](Value value) { return getScalar(value); });
}

LogicalResult Distributor::lower(scf::IfOp op) {
  leaveLoop();
  shareArrays(op.getResults());
  auto lowered =
      scf::IfOp::create(builder, loc, getScalarTypes(op.getResults()),
                        getScalar(op.getCondition()));
  for (auto [from, to] :
       llvm::zip_equal(op->getRegions(), lowered->getRegions())) {
    if (from.empty())
      continue;
    builder.createBlock(&to);
    if (failed(lowerBlock(from.front())))
      return failure();
    SmallVector<Value> yielded =
        pass(from.front().getTerminator()->getOperands(), op.getResults());
    scf::YieldOp::create(builder, loc, yielded);
  }
  builder.setInsertionPointAfter(lowered);
  setScalars(op.getResults(), lowered.getResults());
  return success();
}

LogicalResult Distributor::lower(scf::ForOp op) {
  shareArrays(op.getResults());
  shareArrays(op.getRegionIterArgs(), op.getResults());
  SmallVector<Value> inits = pass(op.getInitArgs(), op.getRegionIterArgs());
  Value lowerBound = getScalar(op.getLowerBound()),
        upperBound = getScalar(op.getUpperBound()),
        step = getScalar(op.getStep());
  auto lowered = scf::ForOp::create(
      builder, loc, lowerBound, upperBound, step, inits,
      [](OpBuilder &, Location, Value, ValueRange) {}, op.getUnsignedCmp());
  if (hasIndependentTrips(analysis.at(launch), op))
    lowered->setAttr(kIndependentAttrName, builder.getUnitAttr());
  if (op->hasAttr(kResidualAttrName))
    lowered->setAttr(kResidualAttrName, builder.getUnitAttr());

  builder.setInsertionPointToStart(lowered.getBody());
  setScalars(op.getBody()->getArguments(), lowered.getBody()->getArguments());
  if (failed(lowerBlock(*op.getBody())))
    return failure();
  SmallVector<Value> yielded =
      pass(op.getYieldedValues(), op.getRegionIterArgs());
  scf::YieldOp::create(builder, loc, yielded);
  builder.setInsertionPointAfter(lowered);
  setScalars(op.getResults(), lowered.getResults());
  return success();
}

LogicalResult Distributor::lower(scf::WhileOp op) {
  shareArrays(op.getBeforeArguments());
  shareArrays(op.getResults());
  shareArrays(op.getAfterArguments(), op.getResults());
  SmallVector<Value> inits = pass(op.getInits(), op.getBeforeArguments());
  auto lowered =
      scf::WhileOp::create(builder, loc, getScalarTypes(op.getResults()), inits,
                           /*beforeBuilder=*/nullptr,
                           /*afterBuilder=*/nullptr);

  builder.setInsertionPointToStart(lowered.getBeforeBody());
  setScalars(op.getBeforeArguments(), lowered.getBeforeArguments());
  if (failed(lowerBlock(*op.getBeforeBody())))
    return failure();
  scf::ConditionOp test = op.getConditionOp();
  SmallVector<Value> forwarded = pass(test.getArgs(), op.getResults());
  scf::ConditionOp::create(builder, loc, getScalar(test.getCondition()),
                           forwarded);

  builder.setInsertionPointToStart(lowered.getAfterBody());
  setScalars(op.getAfterArguments(), lowered.getAfterArguments());
  if (failed(lowerBlock(*op.getAfterBody())))
    return failure();
  SmallVector<Value> yielded =
      pass(op.getYieldOp().getOperands(), op.getBeforeArguments());
  scf::YieldOp::create(builder, loc, yielded);
  builder.setInsertionPointAfter(lowered);
  setScalars(op.getResults(), lowered.getResults());
  return success();
}
