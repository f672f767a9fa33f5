//===- NVVMBackend.cpp - The backend for NVIDIA ---------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Target/NVVM/NVVMBackend.h"

#include "Target/CodeGen.h"
#include "Target/LLVMBackend.h"
#include "Target/NVVM/PTXDialect.h"
#include "Target/NVVM/Passes.h"
#include "Target/NVVM/Toolkit.h"

#include "mlir/Target/LLVMIR/Dialect/NVVM/NVVMToLLVMIRTranslation.h"
#include "llvm/MC/TargetRegistry.h"
#include "llvm/Support/TargetSelect.h"
#include "llvm/Target/TargetMachine.h"

using namespace mlir;
using namespace mlir::tile;

/// ptxas quotes the kernel that a warning is about.
static Location locateWarning(const CompiledProgram &program, StringRef text) {
  if (gpu::GPUModuleOp module = program.getKernelModule())
    for (auto kernel : module.getOps<FunctionOpInterface>())
      if (text.contains(("'" + kernel.getName() + "'").str()))
        return kernel.getLoc();
  return UnknownLoc::get(program.host.get().getContext());
}

namespace {

class NVVMBackend : public LLVMBackend {
public:
  NVVMBackend() {
    LLVMInitializeNVPTXTargetInfo();
    LLVMInitializeNVPTXTarget();
    LLVMInitializeNVPTXTargetMC();
    LLVMInitializeNVPTXAsmPrinter();
  }

  ArrayRef<OutputFormat> getFormats() const override {
    static constexpr OutputFormat formats[] = {
        {"llvm", OutputKind::LLVM},
        {"ptx", OutputKind::Assembly},
        {"cubin", OutputKind::Binary},
        {"library", OutputKind::Library}};
    return formats;
  }

  void registerTranslations(DialectRegistry &registry) const override {
    registerNVVMDialectTranslation(registry);
  }

  void buildPipeline(OpPassManager &pm,
                     const CommonPipelineOptions &options) const override {
    buildTileToNVVMPipeline(pm, options);
  }

  std::unique_ptr<llvm::TargetMachine>
  createTargetMachine(const CompiledProgram &program,
                      Location loc) const override {
    llvm::Triple triple("nvptx64-nvidia-cuda");
    std::string error;
    const llvm::Target *nvptx =
        llvm::TargetRegistry::lookupTarget(triple, error);
    if (!nvptx) {
      emitError(loc) << error;
      return nullptr;
    }
    PTXDialect dialect =
        choosePTXDialect(program.target->chip, program.device.get());
    return std::unique_ptr<llvm::TargetMachine>(nvptx->createTargetMachine(
        triple, dialect.chip, "+ptx" + std::to_string(dialect.version), {},
        std::nullopt));
  }

  llvm::Expected<std::string>
  findMathLibrary(const ToolkitPaths &toolkit) const override {
    return findLibdevice(toolkit);
  }

  void configureMathLibrary(llvm::Module &module, llvm::TargetMachine &machine,
                            const TargetInfo &) const override {
    runPasses(module, &machine, "nvvm-reflect");
  }

  StringRef whyNoAssembler(const ToolkitPaths &toolkit) const override {
    bool isFound =
        !toolkit.ptxas.empty() || !errorToBool(findPtxas(toolkit).takeError());
    return isFound ? "" : "ptxas was not found";
  }

  FailureOr<DeviceBinary> assemble(const CompiledProgram &program,
                                   StringRef assembly) const override {
    Location loc = UnknownLoc::get(program.host.get().getContext());
    llvm::Expected<std::string> ptxas = findPtxas(program.toolkit);
    if (!ptxas)
      return emitError(loc) << toString(ptxas.takeError());
    llvm::Expected<DeviceBinary> cubin = runPtxas(
        *ptxas,
        choosePTXDialect(program.target->chip, program.device.get()).chip,
        assembly, [&](StringRef text) {
          emitWarning(locateWarning(program, text)) << "ptxas: " << text;
        });
    if (!cubin)
      return emitError(loc) << toString(cubin.takeError());
    return std::move(*cubin);
  }
};

} // namespace

const Backend &tile::getNVVMBackend() {
  static const NVVMBackend backend;
  return backend;
}
