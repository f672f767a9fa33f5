//===- Kernels.cpp - The mock's kernels and launches ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "MockDriver.h"

#include "llvm/IR/Module.h"
#include "llvm/IRReader/IRReader.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/SourceMgr.h"

using namespace mlir;
using namespace mlir::tile;
using namespace mlir::tile::mock;

Result mock::findSource(Kernel &kernel) {
  if (!kernel.source.empty())
    return Success;
  std::string paths =
      llvm::sys::Process::GetEnv("TILE_MOCK_KERNELS").value_or("");
  for (StringRef path : llvm::split(paths, ':')) {
    auto file = llvm::MemoryBuffer::getFile(path);
    if (!file)
      continue;
    llvm::LLVMContext context;
    llvm::SMDiagnostic error;
    auto module = llvm::parseIR(**file, error, context);
    llvm::Function *function =
        module ? module->getFunction(kernel.name) : nullptr;
    if (!function)
      continue;
    kernel.source = (*file)->getBuffer();
    for (const llvm::Argument &parameter : function->args())
      kernel.parameterBytes.push_back(module->getDataLayout().getTypeStoreSize(
          parameter.hasByValAttr() ? parameter.getParamByValType()
                                   : parameter.getType()));
    return Success;
  }
  llvm::errs() << "mock: no file in TILE_MOCK_KERNELS defines '" << kernel.name
               << "'\n";
  return NotFound;
}

Result mock::load(Function &function) {
  TILE_MOCK_TRY(checkContext());
  if (function.contextId != getCurrentContext()->id)
    return InvalidHandle;
  if (function.isLoaded)
    return Success;
  TILE_MOCK_TRY(forbidCapture());
  TILE_MOCK_TRY(reserve(0));
  trace("load kernel " + function.kernel->name);
  function.isLoaded = true;
  return Success;
}

static runtime::Status emulate(Kernel &kernel, std::array<uint32_t, 3> grid,
                               unsigned threads, unsigned sharedBytes,
                               std::vector<std::string> values) {
  std::unique_ptr<runtime::LoadedModule> &module =
      kernel.emulated[{threads, sharedBytes}];
  if (!module)
    TILE_RETURN_IF_FAILED(getMachine().emulator->load(
        kernel.source, {{kernel.name, threads, sharedBytes}}, module));
  std::vector<void *> arguments;
  arguments.reserve(values.size());
  for (std::string &value : values)
    arguments.push_back(value.data());
  return module->launch(0, grid, arguments.data(), nullptr);
}

// NOLINTBEGIN(readability-identifier-naming)
extern "C" {

Result TILE_MOCK_SYMBOL(cuFuncGetAttribute,
                        hipFuncGetAttribute)(int *value, int attribute,
                                             Function *function) {
  enum { MaxThreadsPerBlock = 0 };
  TILE_MOCK_LOCK;
  TILE_MOCK_TRY(load(*function));
  *value = getMachine().target->maxThreads;
  return attribute == MaxThreadsPerBlock ? Success : InvalidValue;
}

Result TILE_MOCK_SYMBOL(cuLaunchKernel, hipModuleLaunchKernel)(
    Function *function, unsigned gridX, unsigned gridY, unsigned gridZ,
    unsigned threads, unsigned blockY, unsigned blockZ, unsigned sharedBytes,
    Stream *stream, void **arguments, void **extra) {
  TILE_MOCK_LOCK;
  TILE_MOCK_TRY(load(*function));
  const TargetInfo &target = *getMachine().target;
  std::array grid{gridX, gridY, gridZ};
  if (threads == 0 || threads > target.maxThreads || blockY != 1 ||
      blockZ != 1 || int64_t{sharedBytes} > function->maxDynamicSharedBytes ||
      extra)
    return InvalidValue;
  for (auto [axis, extent] : llvm::enumerate(grid))
    if (extent == 0 || extent > target.getMaxGrid(axis, threads))
      return InvalidValue;

  TILE_MOCK_TRY(reserve(0));
  Kernel *kernel = function->kernel;
  trace("launch " + kernel->name + " on " + Twine(gridX) + "x" + Twine(gridY) +
        "x" + Twine(gridZ));
  std::vector<std::string> values;
  for (auto [index, bytes] : llvm::enumerate(kernel->parameterBytes))
    values.emplace_back(static_cast<const char *>(arguments[index]), bytes);
  return enqueue(stream, [=] {
    return emulate(*kernel, grid, threads, sharedBytes, values);
  });
}

} // extern "C"
// NOLINTEND(readability-identifier-naming)
