//===- SubgroupSizes.cpp - Chips that have several subgroup sizes ---------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Target/SubgroupSizes.h"

#include "Target/CommonPipeline.h"

using namespace mlir;
using namespace mlir::tile;

bool tile::namesSubgroupSize(const CompileOptions &options) {
  // The compiler reports options that do not parse.
  CommonPipelineOptions pipeline;
  std::ignore =
      pipeline.parseFromString(options.pipelineOptions, llvm::nulls());
  return options.subgroupSize || pipeline.subgroupSize.hasValue();
}

std::vector<ProgramVariant>
tile::compileOtherSubgroupSizes(ModuleOp source, CompileOptions options) {
  std::vector<ProgramVariant> variants;
  if (namesSubgroupSize(options))
    return variants;
  options.configurePassManager = nullptr;
  ScopedDiagnosticHandler silence(source.getContext(),
                                  [](Diagnostic &) { return success(); });
  for (int64_t size : getSubgroupSizes(options.chip)) {
    if (size == lookupTarget(options.chip)->subgroupSize)
      continue;
    options.subgroupSize = size;
    FailureOr<CompiledProgram> program = compileProgram(source, options);
    if (failed(program))
      continue;
    if (FailureOr<std::string> code = emitAssembly(*program); succeeded(code))
      variants.push_back({std::move(*program), std::move(*code)});
  }
  return variants;
}
