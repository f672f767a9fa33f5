//===- LibraryRunnable.cpp - Calls a prebuilt library ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Launch/DeviceRunnable.h"
#include "Launch/Serialization.h"
#include "Runtime/Library.h"
#include "Runtime/Vulkan/Adapter.h"

#include <dlfcn.h>

using namespace mlir::tile;
using namespace mlir::tile::launch;
using namespace mlir::tile::runtime;

static Status getStatus(const LibraryInterface &library, StatusCode code) {
  return code == StatusCode::Ok ? Status() : Status{code, library.getMessage()};
}

namespace {
class LibraryRunnable final : public DeviceRunnable {
public:
  LibraryRunnable(const LibraryInterface &library, const Interface &interface,
                  std::shared_ptr<Device> device, Stream attached)
      : DeviceRunnable(interface, std::move(device)), library(library),
        attached(attached) {
    paramWords.assign(library.paramWords.data,
                      library.paramWords.data + library.paramWords.size);
  }
  ~LibraryRunnable() override {
    if (attached)
      library.detach(attached);
  }

private:
  Status enqueue(size_t entry, const uint64_t *words, Stream stream) override {
    return getStatus(library, library.call(library.entries.data[entry], words,
                                           attached ? attached : stream));
  }
  Status checkStatus(Stream stream) override {
    return getStatus(library,
                     library.checkStatus(attached ? attached : stream));
  }

  const LibraryInterface &library;
  /// The stream of a library that has been handed a device.
  Stream attached;
};
} // namespace

/// Hands the library the best device that can run it. The device is not shared,
/// since the library submits to its queue behind our back.
static Status attach(const LibraryInterface &library,
                     std::shared_ptr<Device> &device, Stream &stream) {
  std::vector<vulkan::Adapter> adapters;
  Status status = vulkan::findAdapters(adapters);
  for (const vulkan::Adapter &adapter : adapters) {
    std::unique_ptr<vulkan::VulkanDevice> opened;
    status = adapter.open(opened);
    if (status.failed())
      continue;
    const vulkan::Queue &queue = opened->getQueue();
    status =
        getStatus(library, library.attach(adapter.handle, queue.device.get(),
                                          queue.family, queue.handle, &stream));
    if (!status.failed()) {
      device = std::move(opened);
      break;
    }
  }
  return status;
}

Status launch::openLibrary(const std::string &path,
                           std::unique_ptr<Runnable> &runnable) {
  auto refuse = [&](const std::string &cause) -> Status {
    return {StatusCode::InvalidArgument,
            "cannot load '" + path + "': " + cause};
  };
  // A bare name would be searched for.
  std::string file = path.find('/') == std::string::npos ? "./" + path : path;
  void *handle = dlopen(file.c_str(), RTLD_NOW | RTLD_LOCAL);
  if (!handle)
    return refuse(dlerror());
  const auto *library = static_cast<const LibraryInterface *>(
      dlsym(handle, kLibraryInterfaceSymbol));
  if (!library)
    return refuse("it does not describe its entries; make it with this "
                  "release's tile-compile --emit=library");
  std::optional<Interface> interface;
  if (library->version == kLibraryInterfaceVersion)
    interface = deserialize<Interface>(
        {library->description.data, library->description.size});
  if (!interface)
    return refuse("another release of the compiler made it");

  std::shared_ptr<Device> device;
  Stream attached = nullptr;
  if (library->attach)
    TILE_RETURN_IF_FAILED(attach(*library, device, attached));
  runnable = std::make_unique<LibraryRunnable>(*library, *interface,
                                               std::move(device), attached);
  return {};
}
