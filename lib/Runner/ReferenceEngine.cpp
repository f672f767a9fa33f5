//===- ReferenceEngine.cpp - Runs an entry in the interpreter -------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Emulator/Reference/Reference.h"
#include "Runner/Engines.h"
#include "Support/Source.h"
#include "tile/Dialect/Tile/Transforms/Passes.h"

#include "mlir/Pass/PassManager.h"
#include "mlir/Transforms/Passes.h"

using namespace mlir;
using namespace mlir::tile;

LogicalResult tile::checkForInterpreter(func::FuncOp entry) {
  OwningOpRef<ModuleOp> copy = entry->getParentOfType<ModuleOp>().clone();
  for (func::FuncOp other : getEntries(*copy))
    if (other.getName() != entry.getName())
      other.setPrivate();
  PassManager pm(entry.getContext());
  pm.addPass(createSymbolDCEPass());
  pm.addPass(createTileInsertChecks());
  return pm.run(*copy);
}

static reference::Datum toDatum(const Argument &argument, Type type) {
  const auto *array = std::get_if<ArrayArgument>(&argument);
  if (!array)
    return reference::Elements{std::get<uint64_t>(argument)};
  return reference::MemRef::get(cast<MemRefType>(type), array->getData(),
                                array->shape, array->strides);
}

FailureOr<llvm::json::Value>
tile::runOnReference(func::FuncOp entry, ArrayRef<Argument> arguments) {
  if (failed(checkForInterpreter(entry)))
    return failure();
  SmallVector<reference::Datum, 0> data;
  for (auto [argument, type] :
       llvm::zip_equal(arguments, entry.getArgumentTypes()))
    data.push_back(toDatum(argument, type));
  llvm::Expected<reference::Statistics> statistics =
      reference::interpret(entry, data);
  if (!statistics)
    return emitError(UnknownLoc::get(entry.getContext()))
           << llvm::toString(statistics.takeError());
  return llvm::json::Value(
      llvm::json::Object{{"launches", statistics->launches}});
}
