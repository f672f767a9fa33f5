//===- OpFilter.cpp - Tells device code from host code --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "tile/Dialect/Tile/Transforms/OpFilter.h"

#include "tile/Dialect/Tile/IR/Tile.h"

#include "mlir/Interfaces/CallInterfaces.h"

using namespace mlir;
using namespace mlir::tile;

std::function<bool(Operation *)> tile::createDeviceOpFilter(Operation *root) {
  SmallVector<Operation *> pending;
  root->walk([&](LaunchOp launch) { pending.push_back(launch); });
  SymbolTableCollection symbols;
  DenseSet<Operation *> functions;
  while (!pending.empty())
    pending.pop_back_val()->walk([&](CallOpInterface call) {
      if (Operation *callee = call.resolveCallableInTable(&symbols);
          callee && functions.insert(callee).second)
        pending.push_back(callee);
    });

  return [functions = std::move(functions)](Operation *op) {
    for (Operation *outer = op; outer; outer = outer->getParentOp())
      if (isa<LaunchOp>(outer) || functions.contains(outer))
        return true;
    return op->hasTrait<OpTrait::ConstantLike>() &&
           llvm::any_of(op->getUsers(), [](Operation *user) {
             return user->getParentOfType<LaunchOp>();
           });
  };
}
