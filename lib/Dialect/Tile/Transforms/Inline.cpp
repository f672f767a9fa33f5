//===- Inline.cpp - Inlining of every call --------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Dialect/Tile/Transforms/Entries.h"
#include "Dialect/Tile/Transforms/Transforms.h"

#include "mlir/Transforms/Inliner.h"
#include "mlir/Transforms/InliningUtils.h"

using namespace mlir;
using namespace mlir::tile;

static constexpr int64_t kMaxOps = 200'000;
static constexpr size_t kMaxCallDepth = 256;

namespace {

/// Sizes up a function as if its calls were inlined, without inlining any: a
/// few lines of calls can stand for billions of ops.
class CallChecker {
public:
  CallChecker(SymbolTable &symbols, function_ref<bool(func::CallOp)> isWanted)
      : symbols(symbols), isWanted(isWanted) {}

  FailureOr<int64_t> countOps(func::FuncOp function) {
    if (auto known = sizes.find(function); known != sizes.end())
      return known->second;
    if (!function.getBody().hasOneBlock())
      return function.emitError()
             << "@" << function.getName()
             << " has several blocks; write its control flow with scf";
    callers.insert(function);
    int64_t size = 0;
    WalkResult walk = function.walk([&](Operation *op) -> WalkResult {
      auto call = dyn_cast<func::CallOp>(op);
      FailureOr<int64_t> added = call && isWanted(call) ? countOps(call) : 1;
      if (failed(added))
        return failure();
      size += *added;
      if (size <= kMaxOps)
        return success();
      return function.emitError()
             << "@" << function.getName() << " has more than " << kMaxOps
             << " ops once its calls are inlined";
    });
    callers.pop_back();
    if (walk.wasInterrupted())
      return failure();
    return sizes[function] = size;
  }

private:
  FailureOr<int64_t> countOps(func::CallOp call) {
    auto callee = symbols.lookup<func::FuncOp>(call.getCallee());
    if (!callee || callee.isExternal())
      return call.emitError() << "cannot call @" << call.getCallee()
                              << ", which has no body to inline";
    if (callers.contains(callee))
      return call.emitError()
             << "cannot inline the recursive call of @" << call.getCallee();
    if (callers.size() >= kMaxCallDepth)
      return call.emitError()
             << "calls are nested more than " << kMaxCallDepth << " deep";
    return countOps(callee);
  }

  SymbolTable &symbols;
  function_ref<bool(func::CallOp)> isWanted;
  SetVector<Operation *> callers;
  DenseMap<Operation *, int64_t> sizes;
};

/// Inlines any op, so that the check of legality gets to name a foreign one.
struct EagerInliner : InlinerInterface {
  using InlinerInterface::InlinerInterface;

  bool isLegalToInline(Operation *, Operation *, bool) const final {
    return true;
  }
  bool isLegalToInline(Region *, Region *, bool, IRMapping &) const final {
    return true;
  }
  bool isLegalToInline(Operation *, Region *, bool, IRMapping &) const final {
    return true;
  }
  bool
  allowSingleBlockOptimization(iterator_range<Region::iterator>) const final {
    return true;
  }
  void processInlinedBlocks(iterator_range<Region::iterator> blocks) final {
    for (Block &block : blocks)
      block.walk([&](func::CallOp call) { calls.push_back(call); });
  }

  SmallVector<func::CallOp> calls;
};

} // namespace

LogicalResult tile::inlineCalls(func::FuncOp entry, SymbolTable &symbols) {
  return inlineCallsIf(entry, symbols, [](func::CallOp) { return true; });
}

LogicalResult tile::inlineCallsIf(func::FuncOp function, SymbolTable &symbols,
                                  function_ref<bool(func::CallOp)> isWanted) {
  if (failed(CallChecker(symbols, isWanted).countOps(function)))
    return failure();
  EagerInliner inliner(function.getContext());
  InlinerConfig config;
  inliner.processInlinedBlocks(function.getBody().getBlocks());
  while (!inliner.calls.empty()) {
    func::CallOp call = inliner.calls.pop_back_val();
    if (!isWanted(call))
      continue;
    auto callee = symbols.lookup<func::FuncOp>(call.getCallee());
    if (failed(inlineCall(inliner, config.getCloneCallback(), call, callee,
                          &callee.getBody())))
      return call.emitError() << "cannot inline @" << call.getCallee();
    call.erase();
  }
  return success();
}
