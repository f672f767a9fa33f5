//===- ROCDLBackend.cpp - The backend for AMD -----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Target/ROCDL/ROCDLBackend.h"

#include "Support/Tool.h"
#include "Target/CodeGen.h"
#include "Target/LLVMBackend.h"
#include "Target/ROCDL/Ocml.h"
#include "Target/ROCDL/Passes.h"
#include "Target/ROCDL/Resources.h"

#include "mlir/Target/LLVM/ROCDL/Utils.h"
#include "mlir/Target/LLVMIR/Dialect/ROCDL/ROCDLToLLVMIRTranslation.h"
#include "llvm/MC/TargetRegistry.h"
#include "llvm/Support/TargetSelect.h"

using namespace mlir;
using namespace mlir::tile;

static constexpr StringLiteral kTriple = "amdgcn-amd-amdhsa";
/// With registers of 16 bits, LLVM moves the halves of a loaded vector at once,
/// and so waits for loads that should run ahead.
static constexpr StringLiteral kFeatures = "-real-true16";
/// Older than LLVM's default, so that more releases of ROCm load the code.
static constexpr uint32_t kCodeObjectVersion = 500;

namespace {

class ROCDLBackend : public LLVMBackend {
public:
  ROCDLBackend() {
    LLVMInitializeAMDGPUTargetInfo();
    LLVMInitializeAMDGPUTarget();
    LLVMInitializeAMDGPUTargetMC();
    LLVMInitializeAMDGPUAsmParser();
    LLVMInitializeAMDGPUAsmPrinter();
  }

  ArrayRef<OutputFormat> getFormats() const override {
    static constexpr OutputFormat formats[] = {
        {"llvm", OutputKind::LLVM},
        {"amdgcn", OutputKind::Assembly},
        {"hsaco", OutputKind::Binary},
        {"library", OutputKind::Library}};
    return formats;
  }

  void registerTranslations(DialectRegistry &registry) const override {
    registerROCDLDialectTranslation(registry);
  }

  void buildPipeline(OpPassManager &pm,
                     const CommonPipelineOptions &options) const override {
    buildTileToROCDLPipeline(pm, options);
  }

  std::unique_ptr<llvm::TargetMachine>
  createTargetMachine(const CompiledProgram &program,
                      Location loc) const override {
    const TargetInfo &target = *program.target;
    llvm::Triple triple(kTriple);
    std::string error;
    const llvm::Target *amdgcn =
        llvm::TargetRegistry::lookupTarget(triple, error);
    if (!amdgcn) {
      emitError(loc) << error;
      return nullptr;
    }
    llvm::TargetOptions options;
    // The comments hold each kernel's occupancy.
    options.MCOptions.AsmVerbose = true;
    return std::unique_ptr<llvm::TargetMachine>(amdgcn->createTargetMachine(
        triple, target.chip, kFeatures, options, std::nullopt));
  }

  llvm::Expected<std::string>
  findMathLibrary(const ToolkitPaths &toolkit) const override {
    return findOcml(toolkit);
  }

  void configureMathLibrary(llvm::Module &module, llvm::TargetMachine &machine,
                            const TargetInfo &target) const override {
    configureOcml(module, target);
    runPasses(module, &machine, "function(instsimplify,simplifycfg)");
  }

  void finishModule(llvm::Module &module,
                    llvm::TargetMachine &machine) const override {
    module.setModuleFlag(llvm::Module::Error, "amdhsa_code_object_version",
                         kCodeObjectVersion);
    // Otherwise each wave is handed every id and hidden argument there is.
    runPasses(module, &machine, "amdgpu-attributor");
  }

  StringRef whyNoAssembler(const ToolkitPaths &) const override { return ""; }

  FailureOr<DeviceBinary> assemble(const CompiledProgram &program,
                                   StringRef assembly) const override {
    Location loc = UnknownLoc::get(program.host.get().getContext());
    StringRef chip = program.target->chip;
    FailureOr<SmallVector<char, 0>> object =
        ROCDL::assembleIsa(assembly, kTriple, chip, /*features=*/"",
                           [&] { return emitError(loc); });
    if (failed(object))
      return failure();
    llvm::Expected<ToolResult> linked =
        runTool(TILE_LLD, {"-shared", "--no-undefined", "--threads=1"},
                {object->data(), object->size()}, "o", "hsaco");
    if (!linked)
      return emitError(loc) << toString(linked.takeError());
    return DeviceBinary{std::move(linked->output),
                        readAMDGCNResources(assembly, chip)};
  }
};

} // namespace

const Backend &tile::getROCDLBackend() {
  static const ROCDLBackend backend;
  return backend;
}
