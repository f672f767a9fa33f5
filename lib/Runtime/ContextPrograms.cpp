//===- ContextPrograms.cpp - A program in each context --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Runtime/ContextPrograms.h"

using namespace mlir::tile::runtime;

struct ContextPrograms::Instance {
  uint64_t contextId = 0;
  std::unique_ptr<Device> device;
  std::unique_ptr<Program> program;
  const Instance *next = nullptr;
};

const Program *ContextPrograms::find(uint64_t contextId) const {
  for (const Instance *instance = instances.load(std::memory_order_acquire);
       instance; instance = instance->next)
    if (instance->contextId == contextId)
      return instance->program.get();
  return nullptr;
}

Status ContextPrograms::get(std::string_view chip, Stream stream,
                            std::string_view loading, const Loader &load,
                            const Program *&program) {
  const Driver *driver = nullptr;
  uint64_t contextId = 0;
  TILE_RETURN_IF_FAILED(findDriver(chip)->get(driver));
  TILE_RETURN_IF_FAILED(driver->getContextId(contextId));
  program = find(contextId);
  if (program)
    return {};

  TILE_RETURN_IF_FAILED(driver->refuseCapture(stream, loading));
  std::scoped_lock lock(mutex);
  program = find(contextId);
  if (program)
    return {};
  auto instance = std::make_unique<Instance>();
  instance->contextId = contextId;
  instance->next = instances.load(std::memory_order_relaxed);
  TILE_RETURN_IF_FAILED(openDevice(chip, instance->device));
  TILE_RETURN_IF_FAILED(load(*instance->device, stream, instance->program));
  program = instance->program.get();
  instances.store(instance.release(), std::memory_order_release);
  return {};
}
