//===- NVVMBackend.cpp - The backend for NVIDIA ---------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Target/NVVM/NVVMBackend.h"

#include "Target/CodeGen.h"
#include "Target/LLVMBackend.h"
#include "Target/NVVM/Passes.h"
#include "Target/NVVM/Toolkit.h"

#include "mlir/Target/LLVMIR/Dialect/NVVM/NVVMToLLVMIRTranslation.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/MC/TargetRegistry.h"
#include "llvm/Support/TargetSelect.h"
#include "llvm/Target/TargetMachine.h"

using namespace mlir;
using namespace mlir::tile;

/// The oldest PTX that has the chip, so that the most drivers load the code.
static StringRef getPTXFeature(StringRef chip) {
  return llvm::StringSwitch<StringRef>(chip)
      .Case("sm_80", "+ptx70")
      .Cases({"sm_89", "sm_90"}, "+ptx78")
      .Case("sm_100", "+ptx86")
      .Case("sm_120", "+ptx87");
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
  createTargetMachine(const TargetInfo &target, Location loc) const override {
    llvm::Triple triple("nvptx64-nvidia-cuda");
    std::string error;
    const llvm::Target *nvptx =
        llvm::TargetRegistry::lookupTarget(triple, error);
    if (!nvptx) {
      emitError(loc) << error;
      return nullptr;
    }
    return std::unique_ptr<llvm::TargetMachine>(nvptx->createTargetMachine(
        triple, target.chip, getPTXFeature(target.chip), {}, std::nullopt));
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
    llvm::Expected<DeviceBinary> cubin =
        runPtxas(*ptxas, program.target->chip, assembly);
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
