//===- VulkanEngine.cpp - Runs an entry on a Vulkan driver ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Runner/Engines.h"
#include "Runtime/Vulkan/Adapter.h"
#include "Target/Host/Executable.h"

#include "llvm/Support/WithColor.h"

using namespace mlir;
using namespace mlir::tile;
using runtime::Status;
using runtime::StatusCode;
using runtime::vulkan::Adapter;

namespace {
/// A program on a device. The order of the members is that of their creation.
struct Loaded {
  std::unique_ptr<runtime::vulkan::VulkanDevice> device;
  std::unique_ptr<Executable> executable;
  int64_t subgroupSize = 0;
};
} // namespace

Status tile::findVulkanAdapters(bool emulate, std::vector<Adapter> &adapters) {
  Status status = runtime::vulkan::findAdapters(adapters);
  if (!status.failed() && emulate) {
    std::erase_if(adapters, std::not_fn(&Adapter::isSoftware));
    if (adapters.empty())
      status = {StatusCode::Unavailable,
                "--emulate needs a Vulkan driver that runs on the CPU"};
  }
  if (status.failed())
    status.message += "; Mesa's lavapipe needs no GPU (on Debian, install "
                      "mesa-vulkan-drivers)";
  return status;
}

std::string tile::getPipelineOptions(const Adapter &adapter) {
  std::string options = adapter.isSoftware() ? "lavapipe=true " : "";
  uint32_t size = adapter.abilities.vulkan11.subgroupSize;
  if (llvm::is_contained(getSubgroupSizes("vulkan"), size))
    options += "subgroup-size=" + std::to_string(size) + " ";
  return options;
}

/// Compiles for `adapter` and loads the result. Gives failure after the
/// compiler's own error.
static FailureOr<Status> load(func::FuncOp entry, const RunOptions &options,
                              const Adapter &adapter, Loaded &loaded) {
  if (Status status = adapter.open(loaded.device); status.failed())
    return status;
  CompileOptions compileOptions = getCompileOptions(entry, options);
  compileOptions.pipelineOptions.insert(0, getPipelineOptions(adapter));
  FailureOr<CompiledProgram> program =
      compileProgram(entry->getParentOfType<ModuleOp>(), compileOptions);
  if (failed(program))
    return failure();
  FailureOr<std::string> spirv = emitAssembly(*program);
  if (failed(spirv))
    return failure();
  FailureOr<std::unique_ptr<Executable>> executable =
      Executable::create(*program);
  if (failed(executable))
    return failure();
  loaded.executable = std::move(*executable);
  loaded.subgroupSize = program->target->subgroupSize;
  return loaded.executable->load(*loaded.device, *spirv);
}

FailureOr<llvm::json::Value> tile::runOnVulkan(func::FuncOp entry,
                                               ArrayRef<Argument> arguments,
                                               const RunOptions &options) {
  auto fail = [&](const Status &status) -> LogicalResult {
    return emitError(UnknownLoc::get(entry.getContext())) << status.message;
  };
  std::vector<Adapter> adapters;
  if (Status status = findVulkanAdapters(options.emulate, adapters);
      status.failed())
    return fail(status);

  for (const Adapter &adapter : adapters) {
    Loaded loaded;
    FailureOr<Status> status = load(entry, options, adapter, loaded);
    if (failed(status))
      return failure();
    if (status->code == StatusCode::Unavailable &&
        &adapter != &adapters.back()) {
      llvm::WithColor::note()
          << "passing over a device: " << status->message << '\n';
      continue;
    }
    if (status->failed())
      return fail(*status);

    llvm::WithColor::note()
        << "running on " << (adapter.isSoftware() ? "the CPU: " : "a GPU: ")
        << loaded.device->getDescription() << ", subgroup size "
        << loaded.subgroupSize << '\n';
    if (Status run =
            execute(*loaded.executable, *loaded.device, entry, arguments);
        run.failed())
      return fail(run);
    return llvm::json::Value(
        llvm::json::Object{{"launches", loaded.device->getNumLaunches()}});
  }
  llvm_unreachable("the last device ends the loop");
}
