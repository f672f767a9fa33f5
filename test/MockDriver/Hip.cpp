//===- Hip.cpp - The HIP mock's devices and modules -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "MockDriver.h"
#include "Runtime/HipDriver.h"

#include "llvm/Object/ELFObjectFile.h"

using namespace mlir;
using namespace mlir::tile;
using namespace mlir::tile::mock;
namespace elf = llvm::ELF;

namespace {
/// A module belongs to the device that was current when it was loaded.
struct Module {
  uint64_t contextId = 0;
  std::map<std::string, Kernel> kernels;
};
} // namespace

static thread_local int currentDevice;

Context *mock::getCurrentContext() {
  static auto *devices = new Context[Machine::kNumDevices];
  devices[currentDevice].id = currentDevice;
  return &devices[currentDevice];
}

/// A code object runs on one chip, and has a descriptor for each kernel.
static Result readCodeObject(const char *code, Module &module) {
  if (!StringRef(code).starts_with(elf::ElfMagic) ||
      !isAddrAligned(llvm::Align::Of<elf::Elf64_Ehdr>(), code))
    return InvalidImage;
  const auto *header = reinterpret_cast<const elf::Elf64_Ehdr *>(code);
  if (header->e_machine != elf::EM_AMDGPU || header->e_type != elf::ET_DYN)
    return InvalidImage;
  StringRef image(code, header->e_shoff +
                            size_t{header->e_shnum} * header->e_shentsize);
  auto object = llvm::expectedToOptional(
      llvm::object::ELF64LEObjectFile::create({image, "module"}));
  if (!object)
    return InvalidImage;
  if (object->tryGetCPUName() != getMachine().target->chip)
    return NoBinaryForGpu;
  for (const llvm::object::ELFSymbolRef &symbol :
       object->getDynamicSymbolIterators())
    if (StringRef name = cantFail(symbol.getName()); name.consume_back(".kd"))
      module.kernels[name.str()].name = name;
  return Success;
}

// NOLINTBEGIN(readability-identifier-naming)
extern "C" {

Result hipInit(unsigned flags) {
  TILE_MOCK_LOCK;
  return flags ? InvalidValue : startMachine("gfx942");
}

const char *hipGetErrorName(Result result) {
  static constexpr std::pair<Result, const char *> kNames[] = {
      {Success, "hipSuccess"},
      {InvalidValue, "hipErrorInvalidValue"},
      {OutOfMemory, "hipErrorOutOfMemory"},
      {NotInitialized, "hipErrorNotInitialized"},
      {NoDevice, "hipErrorNoDevice"},
      {InvalidDevice, "hipErrorInvalidDevice"},
      {InvalidImage, "hipErrorInvalidImage"},
      {NoBinaryForGpu, "hipErrorNoBinaryForGpu"},
      {InvalidKernelFile, "hipErrorInvalidKernelFile"},
      {InvalidHandle, "hipErrorInvalidHandle"},
      {IllegalState, "hipErrorIllegalState"},
      {NotFound, "hipErrorNotFound"},
      {LaunchFailed, "hipErrorLaunchFailure"},
      {CaptureUnsupported, "hipErrorStreamCaptureUnsupported"},
      {CaptureInvalidated, "hipErrorStreamCaptureInvalidated"},
      {CaptureImplicit, "hipErrorStreamCaptureImplicit"},
  };
  for (auto [known, name] : kNames)
    if (known == result)
      return name;
  return "hipErrorUnknown";
}

const char *hipGetErrorString(Result) { return "the mock driver refused"; }

Result hipGetLastError() { return std::exchange(getLastError(), Success); }

Result hipGetDevice(int *device) {
  TILE_MOCK_LOCK;
  *device = currentDevice;
  return checkInitialized();
}

Result hipSetDevice(int device) {
  TILE_MOCK_LOCK;
  TILE_MOCK_TRY(checkDevice(device));
  currentDevice = device;
  return Success;
}

Result hipGetDevicePropertiesR0600(runtime::hip::Properties *properties,
                                   int device) {
  TILE_MOCK_LOCK;
  TILE_MOCK_TRY(checkDevice(device));
  const TargetInfo &target = *getMachine().target;
  *properties = {.name = "Mock HIP device"};
  properties->maxSharedBytes = target.maxSharedBytes;
  snprintf(properties->architecture, sizeof(properties->architecture),
           "%s:sramecc+:xnack-", target.chip.str().c_str());
  return Success;
}

Result hipModuleLoadData(Module **result, const void *code) {
  TILE_MOCK_LOCK;
  TILE_MOCK_TRY(checkContext());
  TILE_MOCK_TRY(forbidCapture());
  if (isOutdated())
    return InvalidKernelFile;
  auto module = std::make_unique<Module>(getCurrentContext()->id);
  TILE_MOCK_TRY(readCodeObject(static_cast<const char *>(code), *module));
  TILE_MOCK_TRY(reserve(Machine::kModuleBytes));
  trace("load code object");
  *result = module.release();
  return Success;
}

Result hipModuleUnload(Module *module) {
  TILE_MOCK_LOCK;
  delete module;
  getMachine().freeBytes += Machine::kModuleBytes;
  return Success;
}

Result hipModuleGetFunction(Function **result, Module *module,
                            const char *name) {
  TILE_MOCK_LOCK;
  auto found = module->kernels.find(name);
  if (found == module->kernels.end())
    return NotFound;
  Kernel &kernel = found->second;
  TILE_MOCK_TRY(findSource(kernel));
  Function fresh{.kernel = &kernel, .contextId = module->contextId};
  fresh.maxDynamicSharedBytes = getMachine().target->maxSharedBytes;
  *result =
      &kernel.functions.try_emplace(module->contextId, fresh).first->second;
  return Success;
}

} // extern "C"
// NOLINTEND(readability-identifier-naming)
