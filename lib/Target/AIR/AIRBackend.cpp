//===- AIRBackend.cpp - Apple's back end ----------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Target/AIR/AIRBackend.h"

#include "Target/AIR/Launch/LaunchCode.h"
#include "Target/AIR/Lowering.h"
#include "Target/AIR/Module/AIR.h"
#include "Target/AIR/Passes.h"
#include "Target/LLVMBackend.h"

#include "mlir/Target/LLVMIR/TypeToLLVM.h"

using namespace mlir;
using namespace mlir::tile;

static void describeKernels(gpu::GPUModuleOp module, llvm::Module &device) {
  LLVM::TypeToLLVMIRTranslator types(device.getContext());
  for (auto kernel : module.getOps<LLVM::LLVMFuncOp>()) {
    if (kernel.isExternal())
      continue;
    SmallVector<llvm::Type *> pointees;
    for (unsigned i = 0; i < kernel.getNumArguments(); ++i)
      if (auto type = kernel.getArgAttrOfType<TypeAttr>(i, kPointeeAttrName))
        pointees.push_back(types.translateType(type.getValue()));
    air::describeKernel(*device.getFunction(kernel.getName()), pointees);
  }
}

namespace {

class AIRBackend : public Backend {
public:
  ArrayRef<OutputFormat> getFormats() const override {
    static constexpr OutputFormat formats[] = {{"air", OutputKind::Assembly},
                                               {"msl", OutputKind::MSL}};
    return formats;
  }

  void buildPipeline(OpPassManager &pm,
                     const CommonPipelineOptions &options) const override {
    buildTileToAIRPipeline(pm, options);
  }

  LogicalResult finishKernels(CompiledProgram &program) const override {
    DialectRegistry translations;
    if (failed(translateKernels(program, translations)))
      return failure();
    air::describeModule(*program.device);
    if (gpu::GPUModuleOp module = program.getKernelModule())
      describeKernels(module, *program.device);
    air::legalize(*program.device);
    if (llvm::Error error = air::verify(*program.device))
      return emitError(UnknownLoc::get(program.host->getContext()))
             << "the compiler made invalid AIR: " << toString(std::move(error));
    return success();
  }

  FailureOr<std::string>
  emitAssembly(const CompiledProgram &program) const override {
    return emitFinalIR(program);
  }

  std::string emitFinalIR(const CompiledProgram &program) const override {
    std::string text;
    llvm::raw_string_ostream os(text);
    printLaunchCode(program, getAIRSlots, "; ", os);
    os << '\n';
    air::print(*program.device, os);
    return text;
  }
};

} // namespace

const Backend &tile::getAIRBackend() {
  static const AIRBackend backend;
  return backend;
}
