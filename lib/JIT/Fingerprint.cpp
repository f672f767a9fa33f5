//===- Fingerprint.cpp - Identifies the compiler and toolkit --------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "JIT/Bundle.h"
#include "Target/NVVM/Toolkit.h"
#include "Target/ROCDL/Ocml.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Object/BuildID.h"
#include "llvm/Object/ObjectFile.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/xxhash.h"

#include <link.h>
#include <mutex>

using namespace mlir;
using namespace mlir::tile;
using llvm::MemoryBuffer;

/// The linker's hash of the file if it has one, which saves reading it all.
static std::string identifyFile(StringRef path) {
  auto file = MemoryBuffer::getFile(path, /*IsText=*/false,
                                    /*RequiresNullTerminator=*/false);
  if (!file)
    return "unreadable";
  if (auto object = llvm::expectedToOptional(
          llvm::object::ObjectFile::createObjectFile(**file)))
    if (auto id = llvm::object::getBuildID(object->get()); !id.empty())
      return llvm::toHex(id);
  return llvm::utohexstr(llvm::xxh3_64bits((*file)->getBuffer()));
}

/// A toolkit may be replaced while the process runs.
static std::string identifyTool(llvm::Expected<std::string> path) {
  llvm::sys::fs::file_status status;
  if (llvm::errorToBool(path.takeError()) ||
      llvm::sys::fs::status(*path, status))
    return "none";
  static llvm::StringMap<std::string> known;
  static std::mutex mutex;
  std::scoped_lock lock(mutex);
  int64_t time = status.getLastModificationTime().time_since_epoch().count();
  std::string &id =
      known[(*path + " " + Twine(status.getSize()) + " " + Twine(time)).str()];
  if (id.empty())
    id = identifyFile(*path);
  return id;
}

namespace {
/// The program or shared library that holds some code.
struct LoadedFile {
  uintptr_t address;
  std::string id;
};
} // namespace

/// Reads the notes in memory, which hold the linker's hash: the file may have
/// been replaced since it was loaded.
static int identifyIfHolder(dl_phdr_info *info, size_t, void *data) {
  auto &file = *static_cast<LoadedFile *>(data);
  ArrayRef<ElfW(Phdr)> segments(info->dlpi_phdr, info->dlpi_phnum);
  if (llvm::none_of(segments, [&](const ElfW(Phdr) & segment) {
        return file.address - info->dlpi_addr - segment.p_vaddr <
               segment.p_memsz;
      }))
    return 0;
  std::string notes;
  for (const ElfW(Phdr) &segment : segments)
    if (segment.p_type == PT_NOTE)
      notes.append(
          reinterpret_cast<const char *>(info->dlpi_addr + segment.p_vaddr),
          segment.p_memsz);
  ElfW(Word) type = NT_GNU_BUILD_ID;
  std::string mark(reinterpret_cast<const char *>(&type), sizeof(type));
  if (StringRef(notes).contains(mark + ELF_NOTE_GNU))
    file.id = llvm::toHex(notes);
  else
    file.id =
        identifyFile(*info->dlpi_name ? info->dlpi_name : "/proc/self/exe");
  return 1;
}

static std::string identifyHolder(auto *function) {
  LoadedFile file{reinterpret_cast<uintptr_t>(function)};
  dl_iterate_phdr(identifyIfHolder, &file);
  return file.id;
}

std::string jit::getFingerprint(const DeviceChoice &device,
                                const CompilationOptions &options) {
  static const std::string build = identifyHolder(&getFingerprint) + " " +
                                   identifyHolder(&mlir::isMemoryEffectFree) +
                                   " " + identifyHolder(&llvm::errs);
  SmallVector<std::string> parts{
      build, device.target, std::to_string(static_cast<int>(device.engine)),
      device.pipelineOptions};
  const TargetInfo *target = lookupTarget(device.target);
  ToolkitPaths paths{.ptxas = options.ptxas,
                     .libdevice = options.libdevice,
                     .ocml = options.ocml};
  if (target && target->architecture == Architecture::NVPTX) {
    if (device.engine == DeviceChoice::Engine::Driver)
      parts.push_back(identifyTool(findPtxas(paths)));
    parts.push_back(identifyTool(findLibdevice(paths)));
  }
  if (target && target->architecture == Architecture::AMDGCN)
    parts.push_back(identifyTool(findOcml(paths)));
  return llvm::join(parts, "\n");
}
