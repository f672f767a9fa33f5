//===- ControlOps.cpp - Launches, calls, branches and loops ---------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Emulator/Reference/Interpreter.h"
#include "Emulator/Reference/Scalars.h"
#include "tile/Dialect/Tile/IR/Tile.h"

#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Dialect/SCF/IR/SCF.h"

using namespace mlir;
using namespace mlir::tile;
using namespace mlir::tile::reference;

static llvm::Error runLaunch(Interpreter &state, LaunchOp op) {
  SmallVector<int64_t, 4> grid = state.getAllSigned(op.getGrid());
  if (*llvm::min_element(grid) <= 0)
    return llvm::Error::success();
  ++state.statistics.launches;
  grid.resize(3, 1);
  for (uint64_t x : llvm::seq(grid[0])) {
    for (uint64_t y : llvm::seq(grid[1])) {
      for (uint64_t z : llvm::seq(grid[2])) {
        Data ids{Elements{x}, Elements{y}, Elements{z}};
        ids.truncate(op.getIds().size());
        if (llvm::Error error = state.run(op.getRegion(), ids))
          return error;
      }
    }
  }
  return llvm::Error::success();
}

/// A tuning file has already replaced the default.
static void runParam(Interpreter &state, ParamOp op) {
  auto real = dyn_cast<FloatAttr>(op.getDefaultValue());
  APInt bits = real ? real.getValue().bitcastToAPInt()
                    : cast<IntegerAttr>(op.getDefaultValue()).getValue();
  state.set(op.getResult(), Elements{bits.getZExtValue()});
}

static llvm::Error runCall(Interpreter &state, func::CallOp op) {
  auto callee = state.symbols.lookupNearestSymbolFrom<func::FuncOp>(
      op, op.getCalleeAttr());
  Data data = state.get(op.getOperands());
  if (llvm::Error error = state.call(callee, data))
    return error;
  state.set(op.getResults(), std::move(data));
  return llvm::Error::success();
}

static llvm::Error runAssert(Interpreter &state, cf::AssertOp op) {
  if (!state.getUnsigned(op.getArg()))
    return fail(op, op.getMsg());
  return llvm::Error::success();
}

/// Runs a region without arguments, which yields the results of its op.
static llvm::Error runBranch(Interpreter &state, Region &region) {
  Data data;
  if (!region.empty())
    if (llvm::Error error = state.run(region, data))
      return error;
  state.set(region.getParentOp()->getResults(), std::move(data));
  return llvm::Error::success();
}

static llvm::Error runIf(Interpreter &state, scf::IfOp op) {
  return runBranch(state, state.getUnsigned(op.getCondition())
                              ? op.getThenRegion()
                              : op.getElseRegion());
}

static llvm::Error runIndexSwitch(Interpreter &state, scf::IndexSwitchOp op) {
  for (auto [value, region] : llvm::zip(op.getCases(), op.getCaseRegions()))
    if (value == state.getSigned(op.getArg()))
      return runBranch(state, region);
  return runBranch(state, op.getDefaultRegion());
}

static llvm::Error runExecuteRegion(Interpreter &state,
                                    scf::ExecuteRegionOp op) {
  return runBranch(state, op.getRegion());
}

/// Counts in more bits than any induction variable has, so that none wraps. A
/// step of zero or less runs nothing.
static llvm::Error runFor(Interpreter &state, scf::ForOp op) {
  auto widen = [&](Value bound) -> __int128 {
    if (op.getUnsignedCmp())
      return state.getUnsigned(bound);
    return state.getSigned(bound);
  };
  __int128 upper = widen(op.getUpperBound()), step = widen(op.getStep());
  ScalarFormat format(op.getInductionVar().getType());
  Data data = state.get(op.getInitArgs());
  for (__int128 i = widen(op.getLowerBound()); step > 0 && i < upper;
       i += step) {
    data.insert(data.begin(),
                Elements{format.encode(static_cast<uint64_t>(i))});
    if (llvm::Error error = state.run(op.getRegion(), data))
      return error;
  }
  state.set(op.getResults(), std::move(data));
  return llvm::Error::success();
}

static llvm::Error runWhile(Interpreter &state, scf::WhileOp op) {
  Data data = state.get(op.getInits());
  while (true) {
    if (llvm::Error error = state.run(op.getBefore(), data))
      return error;
    data.erase(data.begin());
    if (!state.getUnsigned(op.getConditionOp().getCondition()))
      break;
    if (llvm::Error error = state.run(op.getAfter(), data))
      return error;
  }
  state.set(op.getResults(), std::move(data));
  return llvm::Error::success();
}

void reference::addControlRules(Rules &rules) {
  rules.add<LaunchOp>(runLaunch);
  rules.add<ParamOp>(runParam);
  rules.add<func::CallOp>(runCall);
  rules.add<cf::AssertOp>(runAssert);
  rules.add<scf::IfOp>(runIf);
  rules.add<scf::IndexSwitchOp>(runIndexSwitch);
  rules.add<scf::ExecuteRegionOp>(runExecuteRegion);
  rules.add<scf::ForOp>(runFor);
  rules.add<scf::WhileOp>(runWhile);
}
