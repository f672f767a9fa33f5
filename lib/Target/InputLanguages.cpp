//===- InputLanguages.cpp - Other languages that the tools take -----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Target/InputLanguages.h"

#include "mlir/Pass/PassManager.h"

using namespace mlir;

LogicalResult tile::raiseToTile(ModuleOp module, const InputOptions &options) {
  // Each language adds its passes if the module has any of its ops.
  PassManager pm(module.getContext());
  return pm.empty() ? success() : pm.run(module);
}
