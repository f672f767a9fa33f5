//===- KernelPipeline.cpp - Passes on our kernels alone -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Target/KernelPipeline.h"

#include "Conversion/GPUForm.h"

#include "mlir/Pass/Pass.h"

using namespace mlir;
using namespace mlir::tile;

namespace {

struct KernelPipelinePass
    : PassWrapper<KernelPipelinePass, OperationPass<ModuleOp>> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(KernelPipelinePass)

  KernelPipelinePass() = default;
  KernelPipelinePass(const KernelPipelinePass &other) : PassWrapper(other) {}

  StringRef getArgument() const override { return kKernelPipelineName; }
  StringRef getDescription() const override {
    return "Run a pipeline on the module of tile kernels only";
  }
  void getDependentDialects(DialectRegistry &registry) const override {
    for (const OpPassManager &pipeline : pipelines)
      pipeline.getDependentDialects(registry);
  }

  void runOnOperation() override {
    auto kernels =
        getOperation().lookupSymbol<gpu::GPUModuleOp>(kKernelModuleName);
    for (OpPassManager &pipeline : pipelines)
      if (kernels && failed(runPipeline(pipeline, kernels)))
        return signalPassFailure();
  }

  ListOption<OpPassManager> pipelines{*this, "pipelines",
                                      llvm::cl::desc("Passes on a gpu.module")};
};

} // namespace

OpPassManager &tile::nestKernelModule(OpPassManager &pm) {
  auto pass = std::make_unique<KernelPipelinePass>();
  pass->pipelines = OpPassManager(gpu::GPUModuleOp::getOperationName());
  OpPassManager &pipeline = pass->pipelines[0];
  pm.addPass(std::move(pass));
  return pipeline;
}

void tile::registerKernelPipelinePass() {
  PassRegistration<KernelPipelinePass>();
}

SmallVector<gpu::LaunchFuncOp> tile::getKernelLaunches(ModuleOp module) {
  SmallVector<gpu::LaunchFuncOp> launches;
  module.walk([&](gpu::LaunchFuncOp launch) {
    if (launch.getKernelModuleName() == kKernelModuleName &&
        launch->getParentOfType<ModuleOp>() == module)
      launches.push_back(launch);
  });
  return launches;
}
