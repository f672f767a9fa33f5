//===- SPIRVBackend.cpp - The back end for Vulkan -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Target/SPIRV/SPIRVBackend.h"

#include "Conversion/ExpandMath/ExpandMath.h"
#include "Dialect/Tile/Transforms/Utils.h"
#include "Target/KernelPipeline.h"
#include "Target/SPIRV/Lowering.h"
#include "Target/SPIRV/Passes.h"

using namespace mlir;
using namespace mlir::tile;

void tile::buildTileToSPIRVPipeline(OpPassManager &pm,
                                    const CommonPipelineOptions &options) {
  buildTileToGPUPipeline(pm, options);
  nestKernelModule(pm).addPass(
      createExpandMathPass({.nativeTanh = false, .keepFunctions = true}));
  if (options.lavapipe) {
    pm.addPass(createCheckLoopLimitPass());
    nestKernelModule(pm).addPass(createHideZerosPass());
  }
  nestKernelModule(pm).addPass(createConvertKernelsToSPIRVPass(
      {.chip = options.getTarget(), .emulateFMA = options.lavapipe}));
}

namespace {

struct SPIRVPipelineOptions : CommonPipelineOptions {
  SPIRVPipelineOptions() { chip.setInitialValue("vulkan"); }
};

class SPIRVBackend : public Backend {
public:
  ArrayRef<OutputFormat> getFormats() const override {
    static constexpr OutputFormat formats[] = {
        {"spirv", OutputKind::Assembly}, {"library", OutputKind::Library}};
    return formats;
  }

  void buildPipeline(OpPassManager &pm,
                     const CommonPipelineOptions &options) const override {
    buildTileToSPIRVPipeline(pm, options);
  }

  LogicalResult finishKernels(CompiledProgram &program) const override {
    if (gpu::GPUModuleOp module = program.getKernelModule())
      for (auto kernel : module.getOps<gpu::GPUFuncOp>())
        program.kernels.push_back(describeKernel(kernel, *program.target));
    return success();
  }

  FailureOr<std::string>
  emitAssembly(const CompiledProgram &program) const override {
    auto modules = serializeKernels(program.getKernelModule(),
                                    program.host.get().getLoc());
    if (failed(modules))
      return failure();
    const SmallVector<uint32_t, 0> &words = modules->front();
    return std::string(reinterpret_cast<const char *>(words.data()),
                       words.size_in_bytes());
  }

  StringRef whyNoAssembler(const ToolkitPaths &) const override {
    return "the driver allocates them";
  }

private:
  static runtime::KernelInfo describeKernel(gpu::GPUFuncOp kernel,
                                            const TargetInfo &target) {
    return {
        .name = kernel.getName().str(),
        .threads = static_cast<uint32_t>(kernel.getKnownBlockSize()->front()),
        .staticSharedBytes = static_cast<uint32_t>(countSharedBytes(kernel)),
        .numParameters = kernel.getFunctionType().getNumInputs(),
        .subgroupSize = static_cast<uint32_t>(target.subgroupSize)};
  }
};

} // namespace

void tile::registerTileToSPIRVPipeline() {
  registerSPIRVPasses();
  PassPipelineRegistration<SPIRVPipelineOptions>(
      "tile-to-spirv", "Lower tile IR to kernels for Vulkan",
      buildTileToSPIRVPipeline);
}

const Backend &tile::getSPIRVBackend() {
  static const SPIRVBackend backend;
  return backend;
}
