//===- tile-opt.cpp - Runs passes on tile IR ------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Conversion/TritonToTile/Passes.h"
#include "Dialect/Triton/Reader.h"
#include "Support/OutputFiles.h"
#include "Support/Source.h"
#include "tile/InitAll.h"

#include "mlir/IR/DialectRegistry.h"
#include "mlir/Tools/mlir-opt/MlirOptMain.h"
#include "mlir/Transforms/Passes.h"
#include "llvm/Support/InitLLVM.h"

using namespace mlir;
using namespace mlir::tile;

/// Upstream's driver knows no byte-order mark, and deletes an existing output
/// when it fails, so the files are opened here.
static LogicalResult run(StringRef input, StringRef output,
                         DialectRegistry &registry,
                         const MlirOptMainConfig &config) {
  MLIRContext context(MLIRContext::Threading::DISABLED);
  SourceLoader loader(context);
  FailureOr<llvm::MemoryBufferRef> source = loader.read(input);
  if (failed(source))
    return failure();
  OutputFiles files;
  LogicalResult result = failure();
  llvm::Error error = files.add(output, [&](raw_ostream &os) {
    result = MlirOptMain(os, llvm::MemoryBuffer::getMemBuffer(*source),
                         registry, config);
  });
  if (!error && succeeded(result))
    error = files.commit();
  if (error)
    return emitError(UnknownLoc::get(&context), toString(std::move(error)));
  return result;
}

int main(int argc, char **argv) {
  DialectRegistry registry;
  registerTileDialects(registry);
  registerTilePassesAndPipelines();
  registerTritonReader(registry);
  registerTritonToTilePasses();
  registerTransformsPasses();
  auto [input, output] =
      registerAndParseCLIOptions(argc, argv, "Tile optimiser\n", registry);
  MlirOptMainConfig config = MlirOptMainConfig::createFromCLOptions();
  if (config.shouldShowDialects() || config.shouldListPasses())
    return asMainReturnCode(MlirOptMain(argc, argv, input, output, registry));
  llvm::InitLLVM init(argc, argv);
  return asMainReturnCode(run(input, output, registry, config));
}
