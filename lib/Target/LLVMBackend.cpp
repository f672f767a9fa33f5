//===- LLVMBackend.cpp - Targets of LLVM's code generators ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Target/LLVMBackend.h"

#include "Conversion/GPUForm.h"
#include "Conversion/KernelsToLLVM/KernelsToLLVM.h"
#include "Target/CodeGen.h"

#include "mlir/Target/LLVMIR/Dialect/GPU/GPUToLLVMIRTranslation.h"
#include "mlir/Target/LLVMIR/Dialect/LLVMIR/LLVMToLLVMIRTranslation.h"
#include "mlir/Target/LLVMIR/Export.h"

using namespace mlir;
using namespace mlir::tile;

static runtime::KernelInfo describeKernel(LLVM::LLVMFuncOp kernel,
                                          const TargetInfo &target) {
  auto get = [&](StringRef name) -> uint32_t {
    auto value = kernel->getAttrOfType<IntegerAttr>(name);
    return value ? value.getInt() : 0;
  };
  return {.name = kernel.getName().str(),
          .threads = get(kThreadsAttrName),
          .dynamicSharedBytes = get(kDynamicSharedAttrName),
          .staticSharedBytes = get(kStaticSharedAttrName),
          .numParameters = kernel.getNumArguments(),
          .subgroupSize = static_cast<uint32_t>(target.subgroupSize),
          .programThreads = get(kProgramThreadsAttrName)};
}

LogicalResult tile::translateKernels(CompiledProgram &program,
                                     DialectRegistry &translations) {
  program.context = std::make_unique<llvm::LLVMContext>();
  gpu::GPUModuleOp module = program.getKernelModule();
  if (!module) {
    program.device =
        std::make_unique<llvm::Module>(kKernelModuleName, *program.context);
    return success();
  }
  for (auto kernel : module.getOps<LLVM::LLVMFuncOp>())
    if (!kernel.isExternal())
      program.kernels.push_back(describeKernel(kernel, *program.target));

  registerGPUDialectTranslation(translations);
  registerLLVMDialectTranslation(translations);
  module.getContext()->appendDialectRegistry(translations);
  program.device =
      translateModuleToLLVMIR(module, *program.context, kKernelModuleName);
  return success(program.device != nullptr);
}

LogicalResult LLVMBackend::linkMathLibrary(CompiledProgram &program,
                                           llvm::TargetMachine &machine) const {
  NameLoc user;
  program.getKernelModule().walk([&](LLVM::CallOp call) {
    user = cast<NameLoc>(call.getLoc());
    return WalkResult::interrupt();
  });
  if (!user)
    return success();

  llvm::Expected<std::string> path = findMathLibrary(program.toolkit);
  if (!path)
    return emitError(user.getChildLoc())
           << "'" << user.getName().getValue() << "' needs "
           << toString(path.takeError());
  if (llvm::Error error = linkLibrary(*program.device, machine, *path, [&] {
        configureMathLibrary(*program.device, machine, *program.target);
      }))
    return emitError(user.getChildLoc())
           << "cannot link '" << *path << "' for '" << user.getName().getValue()
           << "': " << toString(std::move(error));
  return success();
}

LogicalResult LLVMBackend::finishKernels(CompiledProgram &program) const {
  std::unique_ptr<llvm::TargetMachine> machine =
      createTargetMachine(program, program.host->getLoc());
  DialectRegistry translations;
  registerTranslations(translations);
  if (!machine || failed(translateKernels(program, translations)))
    return failure();

  program.device->setTargetTriple(machine->getTargetTriple());
  program.device->setDataLayout(machine->createDataLayout());
  if (program.getKernelModule()) {
    if (failed(linkMathLibrary(program, *machine)))
      return failure();
    optimizeKernels(*program.device, *machine);
  }
  finishModule(*program.device, *machine);
  return success();
}

FailureOr<std::string>
LLVMBackend::emitAssembly(const CompiledProgram &program) const {
  Location loc = UnknownLoc::get(program.host.get().getContext());
  std::unique_ptr<llvm::TargetMachine> machine =
      createTargetMachine(program, loc);
  if (!machine)
    return failure();
  llvm::Expected<std::string> assembly =
      generateAssembly(*program.device, *machine);
  if (!assembly)
    return emitError(loc) << "code generation failed: "
                          << toString(assembly.takeError());
  return std::move(*assembly);
}
