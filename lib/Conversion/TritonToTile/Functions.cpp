//===- Functions.cpp - Triton's functions, made plain ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Conversion/TritonToTile/Functions.h"

#include "Dialect/Tile/Transforms/Transforms.h"
#include "Dialect/Triton/Triton.h"

#include "mlir/Conversion/ControlFlowToSCF/ControlFlowToSCF.h"
#include "mlir/IR/Verifier.h"
#include "mlir/Transforms/GreedyPatternRewriteDriver.h"
#include "mlir/Transforms/RegionUtils.h"

using namespace mlir;
using namespace mlir::tile;

static func::FuncOp replaceFunction(RewriterBase &rewriter, tt::FuncOp source) {
  rewriter.setInsertionPoint(source);
  auto function = func::FuncOp::create(
      rewriter, source.getLoc(), source.getSymName(), source.getFunctionType(),
      source.getSymVisibilityAttr(), source.getArgAttrsAttr(), ArrayAttr());
  function.getBody().takeBody(source.getBody());
  rewriter.eraseOp(source);
  function.walk([&](Operation *op) {
    rewriter.setInsertionPoint(op);
    if (auto call = dyn_cast<tt::CallOp>(op))
      rewriter.replaceOpWithNewOp<func::CallOp>(
          op, call.getCalleeAttr(), call.getResultTypes(), call.getInputs());
    else if (isa<tt::ReturnOp>(op))
      rewriter.replaceOpWithNewOp<func::ReturnOp>(op, op->getOperands());
  });
  return function;
}

/// Early returns leave functions, and combiners, with several blocks.
static LogicalResult structureControlFlow(RewriterBase &rewriter,
                                          func::FuncOp function) {
  (void)eraseUnreachableBlocks(rewriter, function->getRegions());
  SmallVector<Region *> regions;
  function.walk([&](Region *region) {
    if (!region->empty() && !region->hasOneBlock())
      regions.push_back(region);
  });
  ControlFlowToSCFTransformation transformation;
  for (Region *region : regions) {
    DominanceInfo dominance;
    if (failed(transformCFGToSCF(*region, transformation, dominance)))
      return failure();
  }
  return success();
}

FailureOr<SmallVector<func::FuncOp>>
tile::flattenTritonFunctions(ModuleOp module) {
  IRRewriter rewriter(module.getContext());
  SmallVector<func::FuncOp> functions;
  for (tt::FuncOp source : llvm::to_vector(module.getOps<tt::FuncOp>())) {
    functions.push_back(replaceFunction(rewriter, source));
    if (failed(verify(functions.back())) ||
        failed(structureControlFlow(rewriter, functions.back())))
      return failure();
  }

  SymbolTable symbols(module);
  for (func::FuncOp function : functions) {
    if (!function.isPublic())
      continue;
    if (failed(inlineCalls(function, symbols)))
      return failure();
    // Triton's front end leaves dead code, which may use any op.
    (void)applyPatternsGreedily(
        function, FrozenRewritePatternSet(),
        GreedyRewriteConfig().setRegionSimplificationLevel(
            GreedySimplifyRegionLevel::Disabled));
  }
  return functions;
}

BufferSets tile::findBuffers(func::FuncOp kernel) {
  RegionBranchSuccessorMapping forwarded;
  kernel.walk([&](RegionBranchOpInterface branch) {
    branch.getSuccessorOperandInputMapping(forwarded);
  });

  BufferSets sets;
  for (BlockArgument argument : kernel.getArguments()) {
    SmallVector<Value> reached = {argument};
    while (!reached.empty()) {
      Value value = reached.pop_back_val();
      if (!tt::isAddress(value.getType()) ||
          llvm::is_contained(sets[value], argument.getArgNumber()))
        continue;
      sets[value].push_back(argument.getArgNumber());
      for (OpOperand &use : value.getUses()) {
        reached.append(forwarded.lookup(&use));
        if (use.getOwner()->getNumRegions() == 0)
          llvm::append_range(reached, use.getOwner()->getResults());
      }
    }
  }
  return sets;
}
