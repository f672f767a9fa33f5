//===- Compiler.cpp - From tile IR to device and host code ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Target/Compiler.h"

#include "Conversion/GPUForm.h"
#include "Conversion/KernelsToLLVM/KernelsToLLVM.h"
#include "Support/Source.h"
#include "Target/CodeGen.h"
#include "Target/NVVM/NVVMBackend.h"
#include "Target/ROCDL/ROCDLBackend.h"

#include "mlir/Target/LLVMIR/Dialect/GPU/GPUToLLVMIRTranslation.h"
#include "mlir/Target/LLVMIR/Dialect/LLVMIR/LLVMToLLVMIRTranslation.h"
#include "mlir/Target/LLVMIR/Export.h"
#include "mlir/Transforms/Passes.h"

using namespace mlir;
using namespace mlir::tile;

static const Backend &getBackend(const TargetInfo &target) {
  switch (target.architecture) {
  case Architecture::NVPTX:
    return getNVVMBackend();
  case Architecture::AMDGCN:
    return getROCDLBackend();
  }
  llvm_unreachable("unknown architecture");
}

/// For an error that is about the command rather than the program.
static InFlightDiagnostic emitUnlocatedError(ModuleOp module) {
  return emitError(UnknownLoc::get(module.getContext()));
}

static LogicalResult parsePipelineOptions(ModuleOp source,
                                          const CompileOptions &options,
                                          CommonPipelineOptions &parsed) {
  std::string problem;
  llvm::raw_string_ostream os(problem);
  if (failed(parsed.parseFromString(options.pipelineOptions, os)))
    return emitUnlocatedError(source)
           << "invalid pipeline options '" << options.pipelineOptions << "'"
           << (problem.empty() ? "" : ": ")
           << StringRef(problem).rsplit(": ").second.rtrim();
  if (parsed.chip.hasValue() && parsed.chip != options.chip)
    return emitUnlocatedError(source)
           << "the pipeline options name chip '" << parsed.chip
           << "', but the target is '" << options.chip << "'";
  parsed.chip = options.chip;
  if (options.remarks)
    parsed.remarks = true;
  return success();
}

/// Lists the entries to compile, and makes the others private.
static LogicalResult selectEntries(CompiledProgram &program, StringRef name) {
  ModuleOp module = *program.host;
  if (!name.empty() && !lookupEntry(module, name))
    return failure();
  for (func::FuncOp entry : getEntries(module)) {
    if (name.empty() || entry.getName() == name)
      program.entries.push_back(
          {entry.getName().str(), entry.getFunctionType()});
    else
      entry.setPrivate();
  }
  if (program.entries.empty())
    return emitUnlocatedError(module)
           << "no entry; the program has no public function with a body";
  return success();
}

static void describeKernels(gpu::GPUModuleOp module, CompiledProgram &program) {
  for (auto kernel : module.getOps<LLVM::LLVMFuncOp>()) {
    if (kernel.isExternal())
      continue;
    auto get = [&](StringRef name) -> uint32_t {
      auto value = kernel->getAttrOfType<IntegerAttr>(name);
      return value ? value.getInt() : 0;
    };
    program.kernels.push_back({kernel.getName().str(), get(kThreadsAttrName),
                               get(kDynamicSharedAttrName)});
    program.staticSharedBytes.push_back(get(kStaticSharedAttrName));
  }
  if (auto messages = module->getAttrOfType<ArrayAttr>(kAssertionsAttrName))
    for (StringRef message : messages.getAsValueRange<StringAttr>())
      program.deviceAssertions.push_back(message.str());
}

static LogicalResult linkMathLibrary(gpu::GPUModuleOp module,
                                     CompiledProgram &program,
                                     llvm::TargetMachine &machine) {
  NameLoc user;
  module.walk([&](LLVM::CallOp call) {
    user = cast<NameLoc>(call.getLoc());
    return WalkResult::interrupt();
  });
  if (!user)
    return success();

  const Backend &backend = getBackend(*program.target);
  llvm::Expected<std::string> path = backend.findMathLibrary(program.toolkit);
  if (!path)
    return emitError(user.getChildLoc())
           << "'" << user.getName().getValue() << "' needs "
           << toString(path.takeError());
  if (llvm::Error error = linkLibrary(*program.device, machine, *path, [&] {
        backend.configureMathLibrary(*program.device, machine, *program.target);
      }))
    return emitError(user.getChildLoc())
           << "cannot link '" << *path << "' for '" << user.getName().getValue()
           << "': " << toString(std::move(error));
  return success();
}

static LogicalResult buildDeviceModule(CompiledProgram &program) {
  const Backend &backend = getBackend(*program.target);
  std::unique_ptr<llvm::TargetMachine> machine =
      backend.createTargetMachine(*program.target, program.host->getLoc());
  if (!machine)
    return failure();

  program.context = std::make_unique<llvm::LLVMContext>();
  auto module = program.host->lookupSymbol<gpu::GPUModuleOp>(kKernelModuleName);
  program.device =
      module
          ? translateModuleToLLVMIR(module, *program.context, kKernelModuleName)
          : std::make_unique<llvm::Module>(kKernelModuleName, *program.context);
  if (!program.device)
    return failure();
  program.device->setTargetTriple(machine->getTargetTriple());
  program.device->setDataLayout(machine->createDataLayout());
  if (module) {
    describeKernels(module, program);
    if (failed(linkMathLibrary(module, program, *machine)))
      return failure();
    optimizeKernels(*program.device, *machine);
  }
  backend.finishModule(*program.device, *machine);
  return success();
}

FailureOr<CompiledProgram> tile::compileProgram(ModuleOp source,
                                                const CompileOptions &options) {
  MLIRContext *context = source.getContext();
  CompiledProgram program;
  program.toolkit = options.toolkit;
  program.target = lookupTarget(options.chip, UnknownLoc::get(context));
  CommonPipelineOptions pipelineOptions;
  if (!program.target ||
      failed(parsePipelineOptions(source, options, pipelineOptions)))
    return failure();
  program.host = source.clone();
  if (failed(selectEntries(program, options.entry)))
    return failure();

  const Backend &backend = getBackend(*program.target);
  DialectRegistry translations;
  registerGPUDialectTranslation(translations);
  registerLLVMDialectTranslation(translations);
  backend.registerTranslations(translations);
  context->appendDialectRegistry(translations);

  PassManager pm(context);
  pm.addPass(createSymbolDCEPass());
  backend.buildPipeline(pm, pipelineOptions);
  if (failed(pm.run(*program.host)) || failed(buildDeviceModule(program)))
    return failure();
  return program;
}

CodeFormats tile::getCodeFormats(const TargetInfo &target) {
  return getBackend(target).getFormats();
}

FailureOr<std::string> tile::emitAssembly(const CompiledProgram &program) {
  Location loc = UnknownLoc::get(program.host.get().getContext());
  std::unique_ptr<llvm::TargetMachine> machine =
      getBackend(*program.target).createTargetMachine(*program.target, loc);
  if (!machine)
    return failure();
  llvm::Expected<std::string> assembly =
      generateAssembly(*program.device, *machine);
  if (!assembly)
    return emitError(loc) << "code generation failed: "
                          << toString(assembly.takeError());
  return std::move(*assembly);
}

bool tile::canEmitBinary(const CompiledProgram &program) {
  return getBackend(*program.target).hasAssembler(program.toolkit);
}

FailureOr<DeviceBinary> tile::emitBinary(const CompiledProgram &program,
                                         StringRef assembly) {
  return getBackend(*program.target).assemble(program, assembly);
}
