//===- IPUEngine.cpp - Runs an entry in the IPU simulator -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Emulator/IPU/Simulator.h"
#include "Runner/Engines.h"

#include "llvm/Support/WithColor.h"

using namespace mlir;
using namespace mlir::tile;

FailureOr<llvm::json::Value> tile::runOnIPU(func::FuncOp entry,
                                            ArrayRef<Argument> arguments,
                                            const RunOptions &options) {
  FailureOr<CompiledProgram> program = compileProgram(
      entry->getParentOfType<ModuleOp>(), getCompileOptions(entry, options));
  if (failed(program))
    return failure();
  FailureOr<std::string> assembly = emitAssembly(*program);
  if (failed(assembly))
    return failure();
  std::unique_ptr<ipu::sim::Simulator> simulator = ipu::sim::createSimulator(
      program->mappedKernels, options.ipuTiles.value_or(ipu::kTiles));
  FailureOr<std::unique_ptr<Executable>> executable =
      Executable::create(*program);
  if (failed(executable))
    return failure();

  llvm::WithColor::note() << "emulating " << options.target << " on "
                          << simulator->getDescription() << '\n';
  runtime::Status status = (*executable)->load(*simulator, *assembly);
  if (!status.failed())
    status = execute(**executable, *simulator, entry, arguments);
  if (status.failed())
    return emitError(UnknownLoc::get(entry.getContext())) << status.message;
  return simulator->getStatistics();
}
