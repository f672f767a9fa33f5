//===- InputLanguages.cpp - Other languages that the tools take -----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Target/InputLanguages.h"

#include "Conversion/LinalgToTile/LinalgToTile.h"
#include "Conversion/TritonToTile/Passes.h"
#include "Target/CommonPipeline.h"
#include "tile/Conversion/Passes.h"

#include "mlir/Pass/PassManager.h"

using namespace mlir;

LogicalResult tile::raiseToTile(ModuleOp module, const InputOptions &options) {
  CommonPipelineOptions parsed;
  // The compiler reports what is wrong with them.
  (void)parsed.parseFromString(options.pipelineOptions, llvm::nulls());

  // Each language adds its passes if the module has any of its ops.
  PassManager pm(module.getContext());
  if (hasTritonFunctions(module))
    pm.addPass(createConvertTritonToTile(
        {.checkBounds = parsed.tritonChecks, .threads = parsed.tritonThreads}));
  if (hasLinalgInput(module)) {
    copyRearrangedResults(module);
    pm.addPass(createTileHostElementwiseToLinalg());
    pm.addPass(createConvertLinalgToTile(
        {.chip = options.chip,
         .tileSizes = llvm::to_vector(parsed.tileSizes)}));
  }
  return pm.empty() ? success() : pm.run(module);
}
