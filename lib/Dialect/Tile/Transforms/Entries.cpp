//===- Entries.cpp - Which parts of a module are ours ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Dialect/Tile/Transforms/Entries.h"

#include "Conversion/GPUForm.h"
#include "Dialect/Tile/Transforms/Transforms.h"
#include "Support/Source.h"

using namespace mlir;
using namespace mlir::tile;

SetVector<Operation *> tile::getPrivateCallees(func::FuncOp function,
                                               SymbolTable &symbols) {
  SetVector<Operation *> reached;
  reached.insert(function);
  // NOLINTNEXTLINE(modernize-loop-convert): the set grows meanwhile.
  for (size_t next = 0; next < reached.size(); ++next)
    reached[next]->walk([&](func::CallOp call) {
      if (auto callee = symbols.lookup<func::FuncOp>(call.getCallee());
          callee && !callee.isPublic())
        reached.insert(callee);
    });
  return reached;
}

bool tile::hasTileOps(Operation *root) {
  return root
      ->walk([](Operation *op) {
        return isa_and_present<TileDialect>(op->getDialect())
                   ? WalkResult::interrupt()
                   : WalkResult::advance();
      })
      .wasInterrupted();
}

static bool isEntry(func::FuncOp function, SymbolTable &symbols) {
  SetVector<Operation *> reached = getPrivateCallees(function, symbols);
  if (llvm::any_of(reached, hasTileOps))
    return true;
  // It may still call other entries, but nothing that is the host's.
  // NOLINTNEXTLINE(modernize-loop-convert): the set grows meanwhile.
  for (size_t next = 0; next < reached.size(); ++next)
    reached[next]->walk([&](func::CallOp call) {
      if (auto callee = symbols.lookup<func::FuncOp>(call.getCallee());
          callee &&
          llvm::none_of(getPrivateCallees(callee, symbols), hasTileOps))
        reached.insert(callee);
    });
  return function.getNumResults() == 0 &&
         llvm::all_of(reached, [](Operation *op) {
           return hasOnlyLegalOps(cast<func::FuncOp>(op));
         });
}

SmallVector<func::FuncOp> tile::getProgramEntries(ModuleOp module) {
  SymbolTable symbols(module);
  return llvm::filter_to_vector(getEntries(module), [&](func::FuncOp function) {
    return function->hasAttr(kEntryAttrName) || isEntry(function, symbols);
  });
}

void tile::eraseUnusedOps(ModuleOp module,
                          function_ref<bool(Operation *)> mayErase) {
  SetVector<Operation *> live;
  for (Operation &op : *module.getBody())
    if (!mayErase(&op))
      live.insert(&op);
  SymbolTable symbols(module);
  // NOLINTNEXTLINE(modernize-loop-convert): the set grows meanwhile.
  for (size_t next = 0; next < live.size(); ++next)
    live[next]->walk([&](Operation *op) {
      op->getAttrDictionary().walk<WalkOrder::PreOrder>([&](SymbolRefAttr use) {
        if (Operation *used = symbols.lookup(use.getRootReference()))
          live.insert(used);
        return WalkResult::skip();
      });
    });
  for (Operation &op : llvm::make_early_inc_range(*module.getBody())) {
    if (live.contains(&op))
      continue;
    op.dropAllUses();
    op.erase();
  }
}

/// A function on tensors keeps its type when its linalg ops cannot be
/// converted, so they are to blame rather than the type.
static LogicalResult checkNoLinalgIsLeft(func::FuncOp function) {
  auto blame = [](Operation *op) -> WalkResult {
    if (op->getName().getDialectNamespace() != "linalg")
      return WalkResult::advance();
    return op->emitOpError("is not supported in a tile program");
  };
  return failure(function.walk<WalkOrder::PreOrder>(blame).wasInterrupted());
}

/// Whether `function`, which is no entry, may have been meant as one: it takes
/// arrays, and is neither a helper nor host code that calls an entry.
static bool looksLikeEntry(func::FuncOp function,
                           const DenseSet<Operation *> &entries,
                           SymbolTable &symbols) {
  auto findEntry = [&](func::CallOp call) {
    return entries.contains(symbols.lookup(call.getCallee()))
               ? WalkResult::interrupt()
               : WalkResult::advance();
  };
  return llvm::any_of(function.getArgumentTypes(), llvm::IsaPred<ShapedType>) &&
         !function.walk(findEntry).wasInterrupted() &&
         function.symbolKnownUseEmpty(symbols.getOp());
}

LogicalResult tile::requireEntry(ModuleOp module, StringRef wanted) {
  SmallVector<func::FuncOp> entries = getProgramEntries(module);
  SymbolTable symbols(module);
  for (func::FuncOp function : getEntries(module))
    if ((wanted.empty() ? entries.empty() : function.getName() == wanted) &&
        !llvm::is_contained(entries, function) &&
        (failed(inlineCalls(function, symbols)) ||
         failed(checkNoLinalgIsLeft(function)) ||
         failed(checkLegality(function))))
      return failure();
  return success();
}

LogicalResult tile::isolateEntries(ModuleOp module, StringRef wanted) {
  if (failed(requireEntry(module, wanted)))
    return failure();
  DenseSet<Operation *> kept(llvm::from_range, getProgramEntries(module));
  if (kept.empty())
    return emitError(UnknownLoc::get(module.getContext()))
           << "no entry; the program has no public function with a body"
           << (module.getBody()->empty() ? ", since it is empty" : "");
  SymbolTable symbols(module);
  for (func::FuncOp function : getEntries(module))
    if (wanted.empty() && !kept.contains(function) &&
        looksLikeEntry(function, kept, symbols))
      emitWarning(function.getLoc())
          << "@" << function.getName()
          << " is not a legal entry, and is left out; name it as the entry to "
             "see why";
  eraseUnusedOps(module, [&](Operation *op) {
    // Passes may have made the kernels' module and its globals already.
    auto symbol = dyn_cast<SymbolOpInterface>(op);
    return !kept.contains(op) && !(symbol && symbol.getNameAttr() &&
                                   symbol.getName().starts_with("tile__"));
  });
  return success();
}
