//===- HostObject.cpp - Machine code for the host -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Target/Host/HostObject.h"

#include "Conversion/HostToLLVM/Passes.h"
#include "Support/LLVMTargets.h"

#include "mlir/Pass/PassManager.h"
#include "mlir/Target/LLVMIR/Dialect/Builtin/BuiltinToLLVMIRTranslation.h"
#include "mlir/Target/LLVMIR/Dialect/LLVMIR/LLVMToLLVMIRTranslation.h"
#include "mlir/Target/LLVMIR/Export.h"
#include "llvm/ExecutionEngine/Orc/CompileUtils.h"
#include "llvm/ExecutionEngine/Orc/JITTargetMachineBuilder.h"
#include "llvm/IR/DebugInfo.h"
#include "llvm/TargetParser/Host.h"

using namespace mlir;
using namespace mlir::tile;

// Host code is a few checks and a launch, so it is not worth optimising as IR.
static llvm::Expected<std::unique_ptr<llvm::MemoryBuffer>>
compile(llvm::Module &module) {
  initializeHostTarget();
  auto machine = llvm::orc::JITTargetMachineBuilder(
                     llvm::Triple(llvm::sys::getProcessTriple()))
                     .setRelocationModel(llvm::Reloc::PIC_)
                     .setCodeModel(llvm::CodeModel::Small)
                     .createTargetMachine();
  if (!machine)
    return machine.takeError();
  module.setTargetTriple((*machine)->getTargetTriple());
  module.setDataLayout((*machine)->createDataLayout());
  return llvm::orc::SimpleCompiler(**machine)(module);
}

std::unique_ptr<llvm::MemoryBuffer> tile::emitHostObject(llvm::Module &module,
                                                         MLIRContext *context) {
  auto object = compile(module);
  if (object)
    return std::move(*object);
  emitError(UnknownLoc::get(context))
      << "cannot compile the host code: " << toString(object.takeError());
  return nullptr;
}

std::unique_ptr<llvm::MemoryBuffer> tile::emitHostObject(ModuleOp host) {
  MLIRContext *context = host.getContext();
  registerBuiltinDialectTranslation(*context);
  registerLLVMDialectTranslation(*context);

  OwningOpRef<ModuleOp> lowered = host.clone();
  PassManager pm(context);
  pm.addPass(createConvertTileHostToLLVM());
  if (failed(pm.run(*lowered)))
    return nullptr;
  llvm::LLVMContext llvmContext;
  std::unique_ptr<llvm::Module> module =
      translateModuleToLLVMIR(*lowered, llvmContext, "tile__host");
  if (!module)
    return nullptr;
  llvm::StripDebugInfo(*module);
  return emitHostObject(*module, context);
}
