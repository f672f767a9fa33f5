//===- CudaLibraries.cpp - The CUDA mock's libraries ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Cuda.h"

#include "llvm/BinaryFormat/ELF.h"

using namespace mlir;
using namespace mlir::tile;
using namespace mlir::tile::mock;
namespace elf = llvm::ELF;

namespace {
struct Library {
  std::string image;
  bool isCubin = false;
  std::map<std::string, Kernel> kernels;
};
} // namespace

/// A cubin runs within its major version, and PTX on any later chip unless its
/// target ends in `a`.
static Result readImage(const char *code, Library &library) {
  int device = getCapability(getMachine().target->chip);
  library.isCubin = StringRef(code).starts_with(elf::ElfMagic);
  if (!library.isCubin) {
    library.image = code;
    StringRef chip =
        StringRef(code).split("\n.target ").second.split('\n').first;
    int needed = getCapability(chip);
    if (!needed)
      return InvalidImage;
    return (chip.ends_with("a") ? needed == device : needed <= device)
               ? Success
               : NoBinaryForGpu;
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

// NOLINTBEGIN(readability-identifier-naming)
extern "C" {

Result cuLibraryLoadData(Library **result, const void *code, int *, void **,
                         unsigned, int *, void **, unsigned) {
  TILE_MOCK_LOCK;
  TILE_MOCK_TRY(checkInitialized());
  TILE_MOCK_TRY(forbidCapture());
  if (isOutdated())
    return UnsupportedPtxVersion;
  auto library = std::make_unique<Library>();
  TILE_MOCK_TRY(readImage(static_cast<const char *>(code), *library));
  TILE_MOCK_TRY(reserve(Machine::kModuleBytes));
  trace(library->isCubin ? "load cubin" : "load PTX");
  *result = library.release();
  return Success;
}

Result cuLibraryUnload(Library *library) {
  TILE_MOCK_LOCK;
  delete library;
  getMachine().freeBytes += Machine::kModuleBytes;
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
  return findSource(kernel);
}

Result cuKernelGetFunction(Function **function, Kernel *kernel) {
  TILE_MOCK_LOCK;
  TILE_MOCK_TRY(checkContext());
  uint64_t id = getCurrentContext()->id;
  Function fresh{
      .kernel = kernel, .contextId = id, .maxDynamicSharedBytes = 48 * 1024};
  *function = &kernel->functions.try_emplace(id, fresh).first->second;
  return Success;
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

} // extern "C"
// NOLINTEND(readability-identifier-naming)
