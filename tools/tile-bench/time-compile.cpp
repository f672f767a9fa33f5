//===- time-compile.cpp - Times compiles for tile-bench -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

// Compiles one entry again and again in one process, as a JIT would, and prints
// the seconds that each compile took from source text to assembly text.

#include "Target/Compiler.h"
#include "tile/InitAll.h"

#include "mlir/IR/DialectRegistry.h"
#include "mlir/Parser/Parser.h"
#include "mlir/Support/FileUtilities.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/Format.h"
#include "llvm/Support/InitLLVM.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/WithColor.h"

#include <chrono>

using namespace mlir;
using namespace mlir::tile;
namespace cl = llvm::cl;

/// Keeps nothing from one call to the next, not even the context.
static LogicalResult compileAfresh(const llvm::MemoryBuffer &source,
                                   const CompileOptions &options) {
  DialectRegistry registry;
  registerTileDialects(registry);
  MLIRContext context(registry, MLIRContext::Threading::DISABLED);
  OwningOpRef<ModuleOp> module = parseSourceString<ModuleOp>(
      source.getBuffer(), &context, source.getBufferIdentifier());
  if (!module)
    return failure();
  FailureOr<CompiledProgram> program = compileProgram(*module, options);
  if (failed(program))
    return failure();
  return emitAssembly(*program);
}

int main(int argc, char **argv) {
  llvm::InitLLVM init(argc, argv);
  cl::opt<std::string> file(cl::Positional, cl::Required, cl::desc("FILE"));
  cl::opt<std::string> target("target", cl::Required, cl::desc("The chip"));
  cl::opt<std::string> entry("entry", cl::Required, cl::desc("The entry"));
  cl::opt<unsigned> repeat("repeat", cl::init(1), cl::desc("How many times"));
  cl::ParseCommandLineOptions(argc, argv, "Times compiles for tile-bench\n");

  std::string error;
  std::unique_ptr<llvm::MemoryBuffer> source = openInputFile(file, &error);
  if (!source) {
    llvm::WithColor::error() << error << "\n";
    return 1;
  }

  CompileOptions options{
      .chip = target, .entry = entry, .pipelineOptions = "versions=fast"};
  for (unsigned i = 0; i < repeat; ++i) {
    auto start = std::chrono::steady_clock::now();
    if (failed(compileAfresh(*source, options)))
      return 1;
    std::chrono::duration<double> seconds =
        std::chrono::steady_clock::now() - start;
    llvm::outs() << llvm::format("%.6f\n", seconds.count());
  }
  return 0;
}
