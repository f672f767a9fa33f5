//===- polyc.cpp - A compiler for the poly dialect ------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Poly.h"

#include "tile/Compilation.h"
#include "tile/InitAll.h"

#include "mlir/IR/Diagnostics.h"
#include "mlir/Parser/Parser.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/InitLLVM.h"
#include "llvm/Support/SourceMgr.h"

using namespace mlir;
namespace cl = llvm::cl;

int main(int argc, char **argv) {
  llvm::InitLLVM init(argc, argv);
  cl::opt<std::string> input(cl::Positional, cl::Required, cl::desc("FILE"));
  cl::opt<std::string> target(
      "target", cl::desc("The chip; without one, print the tile IR"));
  cl::opt<std::string> kind("emit", cl::desc("As for tile-compile"));
  cl::ParseCommandLineOptions(argc, argv, "Polynomial compiler\n");

  DialectRegistry registry;
  registry.insert<poly::PolyDialect>();
  tile::registerTileDialects(registry);
  MLIRContext context(registry);
  llvm::SourceMgr sources;
  SourceMgrDiagnosticHandler handler(sources, &context);
  OwningOpRef<ModuleOp> module =
      parseSourceFile<ModuleOp>(input, sources, &context);
  if (!module)
    return 1;

  poly::lowerToTile(*module);
  if (target.empty()) {
    module->print(llvm::outs());
    return 0;
  }
  FailureOr<tile::Compilation> compilation =
      tile::compile(*module, {.target = target, .kind = kind});
  if (failed(compilation))
    return 1;
  FailureOr<std::string> code = compilation->emit();
  if (failed(code))
    return 1;
  llvm::outs() << *code;
  return 0;
}
