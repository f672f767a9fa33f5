//===- Compiler.cpp - From tile IR to device and host code ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Target/Compiler.h"

#include "Conversion/GPUForm.h"
#include "Dialect/Tile/Transforms/Entries.h"
#include "Support/LLVMTargets.h"
#include "Support/Source.h"
#include "Target/AIR/AIRBackend.h"
#include "Target/IPU/IPUBackend.h"
#include "Target/InputLanguages.h"
#include "Target/MSL/MSLBackend.h"
#include "Target/NVVM/NVVMBackend.h"
#include "Target/ROCDL/ROCDLBackend.h"
#include "Target/SPIRV/SPIRVBackend.h"
#include "Target/Signatures.h"

#include "mlir/Transforms/Passes.h"

using namespace mlir;
using namespace mlir::tile;

static const Backend &getBackend(const TargetInfo &target) {
  listLLVMTargets();
  switch (target.architecture) {
  case Architecture::NVPTX:
    return getNVVMBackend();
  case Architecture::AMDGCN:
    return getROCDLBackend();
  case Architecture::SPIRV:
    return getSPIRVBackend();
  case Architecture::AIR:
    return getAIRBackend();
  case Architecture::IPU:
    return getIPUBackend();
  }
  llvm_unreachable("unknown architecture");
}

static const Backend &getBackend(const TargetInfo &target, OutputKind output) {
  return output == OutputKind::MSL ? getMSLBackend() : getBackend(target);
}

static const Backend &getBackend(const CompiledProgram &program) {
  return getBackend(*program.target, program.output);
}

/// For an error that is about the command rather than the program.
static InFlightDiagnostic emitUnlocatedError(MLIRContext *context) {
  return emitError(UnknownLoc::get(context));
}

static LogicalResult parsePipelineOptions(MLIRContext *context,
                                          const CompileOptions &options,
                                          CommonPipelineOptions &parsed) {
  std::string problem;
  llvm::raw_string_ostream os(problem);
  if (failed(parsed.parseFromString(options.pipelineOptions, os)))
    return emitUnlocatedError(context)
           << "invalid pipeline options '" << options.pipelineOptions << "'"
           << (problem.empty() ? "" : ": ")
           << StringRef(problem).rsplit(": ").second.rtrim();
  if (parsed.chip.hasValue() && parsed.chip != options.chip)
    return emitUnlocatedError(context)
           << "the pipeline options name chip '" << parsed.chip
           << "', but the target is '" << options.chip << "'";
  parsed.chip = options.chip;
  if (options.subgroupSize)
    parsed.subgroupSize = *options.subgroupSize;
  if (options.remarks)
    parsed.remarks = true;
  return success();
}

/// Lists the entries to compile, and makes the others private.
static LogicalResult selectEntries(CompiledProgram &program, StringRef name) {
  ModuleOp module = *program.host;
  func::FuncOp chosen = name.empty() ? nullptr : lookupEntry(module, name);
  if (!name.empty() && !chosen)
    return failure();
  for (func::FuncOp entry : getEntries(module)) {
    if (chosen && entry != chosen) {
      entry.setPrivate();
      continue;
    }
    program.entries.push_back({entry.getName().str(), entry.getFunctionType()});
    program.interface.entries.push_back(getSignature(entry));
  }
  return success();
}

/// The strings of the array `name` on `op`, either of which may be absent.
static std::vector<std::string> getStrings(Operation *op, StringRef name) {
  std::vector<std::string> strings;
  if (auto array = op ? op->getAttrOfType<ArrayAttr>(name) : nullptr)
    for (StringRef text : array.getAsValueRange<StringAttr>())
      strings.push_back(text.str());
  return strings;
}

LogicalResult tile::buildTargetPipeline(OpPassManager &pm,
                                        const CompileOptions &options,
                                        MLIRContext *context) {
  CommonPipelineOptions pipelineOptions;
  if (failed(parsePipelineOptions(context, options, pipelineOptions)))
    return failure();
  const TargetInfo *target =
      lookupTarget(pipelineOptions.getTarget(), UnknownLoc::get(context));
  if (!target)
    return failure();
  getBackend(*target, options.output).buildPipeline(pm, pipelineOptions);
  return success();
}

FailureOr<CompiledProgram> tile::compileProgram(ModuleOp source,
                                                const CompileOptions &options) {
  MLIRContext *context = source.getContext();
  CompiledProgram program;
  program.toolkit = options.toolkit;
  program.output = options.output;
  CommonPipelineOptions pipelineOptions;
  if (failed(parsePipelineOptions(context, options, pipelineOptions)))
    return failure();
  program.target =
      lookupTarget(pipelineOptions.getTarget(), UnknownLoc::get(context));
  if (!program.target)
    return failure();
  program.host = source.clone();
  if (failed(raiseToTile(*program.host, {pipelineOptions.getTarget(),
                                         options.pipelineOptions})) ||
      failed(isolateEntries(*program.host, options.entry)) ||
      failed(selectEntries(program, options.entry)))
    return failure();

  const Backend &backend = getBackend(program);
  PassManager pm(context);
  pm.addPass(createSymbolDCEPass());
  backend.buildPipeline(pm, pipelineOptions);
  if (options.configurePassManager)
    options.configurePassManager(pm);
  if (failed(pm.run(*program.host)) || failed(backend.finishKernels(program)))
    return failure();
  program.interface.target = program.target->chip;
  program.interface.params = describeParams(*program.host);
  program.deviceAssertions =
      getStrings(program.getKernelModule(), kAssertionsAttrName);
  program.printFormats = getStrings(*program.host, kPrintsAttrName);
  return program;
}

ArrayRef<OutputFormat> tile::getOutputFormats(const TargetInfo &target) {
  return getBackend(target).getFormats();
}

FailureOr<std::string> tile::emitAssembly(const CompiledProgram &program) {
  return getBackend(program).emitAssembly(program);
}

std::string tile::emitFinalIR(const CompiledProgram &program) {
  return getBackend(program).emitFinalIR(program);
}

bool tile::canEmitBinary(const CompiledProgram &program) {
  return whyNoBinary(program).empty();
}

StringRef tile::whyNoBinary(const CompiledProgram &program) {
  return getBackend(program).whyNoAssembler(program.toolkit);
}

FailureOr<DeviceBinary> tile::emitBinary(const CompiledProgram &program,
                                         StringRef assembly) {
  return getBackend(program).assemble(program, assembly);
}
