//===- Kernels.cpp - The mock's libraries and launches --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "MockCuda.h"

#include "llvm/BinaryFormat/ELF.h"
#include "llvm/IR/Module.h"
#include "llvm/IRReader/IRReader.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/SourceMgr.h"

using namespace mlir;
using namespace mlir::tile;
using namespace mlir::tile::mock;
namespace elf = llvm::ELF;

namespace {

struct Kernel;

/// A kernel in one context.
struct Function {
  Kernel *kernel = nullptr;
  uint64_t contextId = 0;
  /// The driver may put off loading until it needs the code.
  bool isLoaded = false;
  int maxDynamicSharedBytes = 48 * 1024;
};

struct Kernel {
  std::string name;
  /// LLVM IR that defines it.
  std::string source;
  std::vector<size_t> parameterBytes;
  std::map<uint64_t, Function> functions;
  /// By threads and dynamic shared memory, which the emulator must know early.
  std::map<std::pair<unsigned, unsigned>,
           std::unique_ptr<runtime::LoadedModule>>
      emulated;
};

struct Library {
  std::string image;
  bool isCubin = false;
  std::map<std::string, Kernel> kernels;
};

} // namespace

/// A cubin runs within its major version, and PTX on any later chip.
static Result readImage(const char *code, Library &library) {
  int device = getCapability(getMachine().target->chip);
  library.isCubin = StringRef(code).starts_with(elf::ElfMagic);
  if (!library.isCubin) {
    library.image = code;
    int needed = getCapability(StringRef(code).split("\n.target ").second);
    if (!needed)
      return InvalidImage;
    return needed <= device ? Success : NoBinaryForGpu;
  }
  if (!isAddrAligned(llvm::Align::Of<elf::Elf64_Ehdr>(), code))
    return InvalidImage;
  const auto *header = reinterpret_cast<const elf::Elf64_Ehdr *>(code);
  // The names of the symbols precede the table of sections.
  library.image.assign(code, header->e_shoff);
  int needed =
      header->e_ident[elf::EI_ABIVERSION] == elf::ELFABIVERSION_CUDA_V1
          ? header->e_flags & elf::EF_CUDA_SM
          : (header->e_flags & elf::EF_CUDA_SM_MASK) >> elf::EF_CUDA_SM_OFFSET;
  return needed <= device && needed / 10 == device / 10 ? Success
                                                        : NoBinaryForGpu;
}

static Result findSource(Kernel &kernel) {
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
    for (llvm::Type *type : function->getFunctionType()->params())
      kernel.parameterBytes.push_back(
          module->getDataLayout().getTypeStoreSize(type));
    return Success;
  }
  llvm::errs() << "mock: no file in TILE_MOCK_KERNELS defines '" << kernel.name
               << "'\n";
  return NotFound;
}

static Result load(Function &function) {
  TILE_MOCK_TRY(checkContext());
  if (function.contextId != getCurrentContext()->id)
    return InvalidHandle;
  if (function.isLoaded)
    return Success;
  TILE_MOCK_TRY(forbidCapture());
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

Result cuLibraryLoadData(Library **result, const void *code, int *, void **,
                         unsigned, int *, void **, unsigned) {
  TILE_MOCK_LOCK;
  if (!getMachine().target)
    return NotInitialized;
  TILE_MOCK_TRY(forbidCapture());
  auto library = std::make_unique<Library>();
  TILE_MOCK_TRY(readImage(static_cast<const char *>(code), *library));
  trace(library->isCubin ? "load cubin" : "load PTX");
  *result = library.release();
  return Success;
}

Result cuLibraryUnload(Library *library) {
  TILE_MOCK_LOCK;
  delete library;
  return Success;
}

Result cuLibraryGetKernel(Kernel **result, Library *library, const char *name) {
  TILE_MOCK_LOCK;
  std::string symbol = library->isCubin ? '\0' + std::string(name) + '\0'
                                        : ".entry " + std::string(name) + "(";
  if (library->image.find(symbol) == std::string::npos)
    return NotFound;
  Kernel &kernel = library->kernels[name];
  kernel.name = name;
  *result = &kernel;
  return kernel.source.empty() ? findSource(kernel) : Success;
}

Result cuKernelGetFunction(Function **function, Kernel *kernel) {
  TILE_MOCK_LOCK;
  TILE_MOCK_TRY(checkContext());
  uint64_t id = getCurrentContext()->id;
  *function = &kernel->functions.try_emplace(id, kernel, id).first->second;
  return Success;
}

Result cuFuncGetAttribute(int *value, int attribute, Function *function) {
  enum { MaxThreadsPerBlock = 0 };
  TILE_MOCK_LOCK;
  TILE_MOCK_TRY(load(*function));
  *value = getMachine().target->maxThreads;
  return attribute == MaxThreadsPerBlock ? Success : InvalidValue;
}

Result cuFuncSetAttribute(Function *function, int attribute, int value) {
  enum { MaxDynamicSharedBytes = 8 };
  TILE_MOCK_LOCK;
  TILE_MOCK_TRY(load(*function));
  if (attribute != MaxDynamicSharedBytes || value < 0 ||
      value > getMachine().target->maxSharedBytes)
    return InvalidValue;
  function->maxDynamicSharedBytes = value;
  return Success;
}

Result cuLaunchKernel(Function *function, unsigned gridX, unsigned gridY,
                      unsigned gridZ, unsigned threads, unsigned blockY,
                      unsigned blockZ, unsigned sharedBytes, Stream *stream,
                      void **arguments, void **extra) {
  TILE_MOCK_LOCK;
  TILE_MOCK_TRY(load(*function));
  const TargetInfo &target = *getMachine().target;
  std::array grid{gridX, gridY, gridZ};
  for (auto [extent, limit] : llvm::zip(grid, target.maxGrid))
    if (extent == 0 || extent > limit)
      return InvalidValue;
  if (threads == 0 || threads > target.maxThreads || blockY != 1 ||
      blockZ != 1 || int64_t{sharedBytes} > function->maxDynamicSharedBytes ||
      extra)
    return InvalidValue;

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
