//===- Prepare.cpp - The form that passes expect --------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Conversion/GPUForm.h"
#include "Dialect/Tile/Transforms/Entries.h"
#include "Dialect/Tile/Transforms/IndexBuilder.h"
#include "Dialect/Tile/Transforms/Params.h"
#include "Dialect/Tile/Transforms/Transforms.h"
#include "Dialect/Tile/Transforms/Utils.h"

#include "mlir/Dialect/SCF/IR/SCF.h"

using namespace mlir;
using namespace mlir::tile;

static void nameKernels(func::FuncOp entry) {
  for (auto [number, launch] : llvm::enumerate(getLaunches(entry))) {
    std::string name = entry.getName().str();
    if (number > 0)
      name += "__" + std::to_string(number);
    launch.setKernel(launch.getGeneral() ? name + "__general" : name);
  }
}

/// Leaves `scf.if` as the only branch that later passes meet.
static void replaceSwitch(RewriterBase &rewriter, scf::IndexSwitchOp op) {
  rewriter.setInsertionPoint(op);
  IndexBuilder build(rewriter, op.getLoc());
  auto createExecute = [&](Region &body) {
    auto execute = scf::ExecuteRegionOp::create(rewriter, op.getLoc(),
                                                op.getResultTypes());
    execute.getRegion().takeBody(body);
    return execute.getResults();
  };
  ValueRange results;
  auto emit = [&, isOutermost = true](ValueRange values) mutable {
    if (std::exchange(isOutermost, false))
      results = values;
    else
      scf::YieldOp::create(rewriter, op.getLoc(), values);
  };
  for (auto [number, body] : llvm::zip(op.getCases(), op.getCaseRegions())) {
    auto branch = scf::IfOp::create(rewriter, op.getLoc(), op.getResultTypes(),
                                    build.eq(op.getArg(), number));
    emit(branch.getResults());
    branch.getThenRegion().takeBody(body);
    rewriter.createBlock(&branch.getElseRegion());
  }
  emit(createExecute(op.getDefaultRegion()));
  rewriter.replaceOp(op, results);
}

static void replaceByBody(RewriterBase &rewriter, scf::ExecuteRegionOp op) {
  Block *body = &op.getRegion().front();
  Operation *yield = body->getTerminator();
  rewriter.inlineBlockBefore(body, op);
  rewriter.replaceOp(op, yield->getOperands());
  rewriter.eraseOp(yield);
}

/// Narrow sums accumulate in f32, and lanes exchange whole words anyway.
static void widenReduction(RewriterBase &rewriter, ReduceOp op) {
  using vector::CombiningKind;
  Type element = op.getSource().getType().getElementType();
  if (!element.isIndex() && element.getIntOrFloatBitWidth() >= 32)
    return;
  rewriter.setInsertionPoint(op);
  auto wrap = [&]<typename WidenT, typename NarrowT>(Type wide) {
    auto convert = [&]<typename CastT>(Value value, Type type) -> Value {
      return CastT::create(rewriter, op.getLoc(), TypeRange(type),
                           ValueRange(value));
    };
    Value source = convert.template operator()<WidenT>(
        op.getSource(), withElementType(op.getSource().getType(), wide));
    Value result = ReduceOp::create(rewriter, op.getLoc(),
                                    withElementType(op.getType(), wide),
                                    op.getKind(), source, op.getAxis());
    rewriter.replaceOp(
        op, convert.template operator()<NarrowT>(result, op.getType()));
  };
  if (element.isIndex())
    wrap.operator()<arith::IndexCastOp, arith::IndexCastOp>(
        rewriter.getI64Type());
  else if (isa<FloatType>(element))
    wrap.operator()<arith::ExtFOp, arith::TruncFOp>(rewriter.getF32Type());
  else if (llvm::is_contained({CombiningKind::MINSI, CombiningKind::MAXSI},
                              op.getKind()))
    wrap.operator()<arith::ExtSIOp, arith::TruncIOp>(rewriter.getI32Type());
  else
    wrap.operator()<arith::ExtUIOp, arith::TruncIOp>(rewriter.getI32Type());
}

LogicalResult tile::prepareEntries(ModuleOp module, int64_t printLogCapacity) {
  SmallVector<func::FuncOp> entries = getProgramEntries(module);
  llvm::erase_if(entries, [](func::FuncOp entry) {
    return entry->hasAttr(kEntryAttrName);
  });
  if (entries.empty())
    return success();

  // An entry may call another, so none changes until all have been inlined.
  SymbolTable symbols(module);
  DenseSet<Operation *> called;
  for (func::FuncOp entry : entries)
    called.insert_range(getPrivateCallees(entry, symbols));
  for (func::FuncOp entry : entries)
    if (failed(inlineCalls(entry, symbols)) || failed(checkLegality(entry)))
      return failure();
  eraseUnusedOps(module, [&](Operation *op) {
    auto function = dyn_cast<func::FuncOp>(op);
    return function && !function.isPublic() &&
           (called.contains(op) || hasTileOps(op));
  });
  if (failed(declareParams(module)))
    return failure();

  IRRewriter rewriter(module.getContext());
  Simplifier simplify(module.getContext());
  for (func::FuncOp entry : entries) {
    nameKernels(entry);
    entry.walk([&](scf::IndexSwitchOp op) { replaceSwitch(rewriter, op); });
    entry.walk([&](scf::ExecuteRegionOp op) { replaceByBody(rewriter, op); });
    entry.walk([&](ReduceOp op) { widenReduction(rewriter, op); });
    guardArithmetic(entry);
    resolveViews(entry);
    hoistParams(entry);
    if (failed(expandPrints(entry, printLogCapacity)))
      return failure();
    simplify(entry);
    decomposeOps(entry);
    simplify(entry);
    entry->setAttr(kEntryAttrName, rewriter.getUnitAttr());
  }
  return success();
}
