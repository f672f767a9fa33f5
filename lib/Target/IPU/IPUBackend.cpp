//===- IPUBackend.cpp - The back end for the IPU --------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Target/IPU/IPUBackend.h"

#include "Dialect/IPU/IR/IPU.h"
#include "Dialect/Tile/Transforms/Utils.h"
#include "Target/IPU/Assembly.h"
#include "Target/IPU/Mapping/Mapping.h"
#include "Target/IPU/Passes.h"

using namespace mlir;
using namespace mlir::tile;

static SmallVector<gpu::GPUFuncOp> getCodelets(const CompiledProgram &program) {
  gpu::GPUModuleOp module = program.getKernelModule();
  if (!module)
    return {};
  return llvm::to_vector(module.getOps<gpu::GPUFuncOp>());
}

static uint32_t countRegisters(gpu::GPUFuncOp kernel) {
  DenseSet<std::pair<ipu::RegisterFile, unsigned>> written;
  auto add = [&](const ipu::Instruction &instruction) {
    for (ipu::Register reg : instruction.getWrites())
      for (unsigned word : llvm::seq<unsigned>(reg.words))
        written.insert({reg.file, reg.first + word});
  };
  for (ipu::IssueOp op : kernel.getOps<ipu::IssueOp>()) {
    add(op.getIssue().instruction);
    if (op.getIssue().aux)
      add(*op.getIssue().aux);
  }
  return written.size();
}

namespace {

class IPUBackend : public Backend {
  ArrayRef<OutputFormat> getFormats() const override {
    static constexpr OutputFormat kFormats[] = {
        {"ipu-asm", OutputKind::Assembly}, {"poplar", OutputKind::Poplar}};
    return kFormats;
  }

  void buildPipeline(OpPassManager &pm,
                     const CommonPipelineOptions &options) const override {
    buildTileToIPUPipeline(pm, options);
  }

  LogicalResult finishKernels(CompiledProgram &program) const override {
    for (gpu::GPUFuncOp kernel : getCodelets(program))
      program.kernels.push_back(
          {.name = kernel.getName().str(),
           .threads = ipu::kWorkers,
           .staticSharedBytes = static_cast<uint32_t>(countSharedBytes(kernel)),
           .numParameters = kernel.getNumArguments(),
           .subgroupSize = 1});
    gpu::GPUModuleOp module = program.getKernelModule();
    if (!module)
      return success();
    auto mapped = ipu::mapKernels(
        module, llvm::map_to_vector(getCodelets(program), ipu::describeVertex));
    if (failed(mapped))
      return failure();
    program.mappedKernels = std::move(*mapped);
    return success();
  }

  FailureOr<std::string>
  emitAssembly(const CompiledProgram &program) const override {
    gpu::GPUModuleOp module = program.getKernelModule();
    if (!module)
      return std::string();
    return ipu::emitCodelets(module);
  }

  StringRef whyNoAssembler(const ToolkitPaths &) const override { return ""; }

  /// The text is the final form, but registers and spills are known.
  FailureOr<DeviceBinary> assemble(const CompiledProgram &program,
                                   StringRef assembly) const override {
    DeviceBinary binary = {assembly.str()};
    for (gpu::GPUFuncOp kernel : getCodelets(program)) {
      KernelResources &used = binary.resources[kernel.getName()];
      used.registers = countRegisters(kernel);
      used.spillBytes = ipu::getByteCount(kernel, ipu::kSpillAttrName);
      used.stackBytes = (ipu::getByteCount(kernel, ipu::kScratchAttrName) -
                         countSharedBytes(kernel)) /
                        ipu::kWorkers;
    }
    return binary;
  }
};

} // namespace

const Backend &tile::getIPUBackend() {
  static const IPUBackend backend;
  return backend;
}
