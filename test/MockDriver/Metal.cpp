//===- Metal.cpp - examples/metal/host.m, on the emulator -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Emulator/SIMT/Emulator.h"
#include "Target/TargetInfo.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/MemoryBuffer.h"

using namespace mlir::tile;

namespace {
struct Encoder {
  std::unique_ptr<simt::Emulator> device =
      simt::createEmulator(*lookupTarget("apple"));
  std::string description = device->getDescription();
  std::unique_ptr<llvm::MemoryBuffer> air;
  llvm::StringMap<std::unique_ptr<runtime::LoadedModule>> kernels;
  llvm::StringMap<int64_t> globals;
  runtime::LoadedModule *kernel = nullptr;
  /// Each holds an address or one scalar.
  std::array<std::string, 31> slots;
};
} // namespace

static void check(const runtime::Status &status) {
  if (status.failed())
    llvm::reportFatalUsageError(llvm::Twine(status.message));
}

#pragma GCC visibility push(default)
// NOLINTBEGIN(readability-identifier-naming)
extern "C" {

int64_t tile_allocate(Encoder *encoder, int64_t bytes) {
  uint64_t address = 0;
  check(encoder->device->allocate(bytes, nullptr, address));
  return address;
}

void tile_deallocate(Encoder *encoder, int64_t address) {
  check(encoder->device->deallocate(address, nullptr));
}

void tile_set_kernel(Encoder *encoder, const char *name, int threads) {
  std::unique_ptr<runtime::LoadedModule> &kernel = encoder->kernels[name];
  if (!kernel)
    check(encoder->device->load(encoder->air->getBuffer(),
                                {{name, static_cast<uint32_t>(threads)}},
                                kernel));
  encoder->kernel = kernel.get();
  encoder->slots.fill(std::string(sizeof(uint64_t), '\xFF'));
}

void tile_set_bytes(Encoder *encoder, int slot, const char *bytes, int count) {
  encoder->slots.at(slot).replace(0, count, bytes, count);
}

void tile_set_buffer(Encoder *encoder, int slot, int64_t address) {
  tile_set_bytes(encoder, slot, reinterpret_cast<char *>(&address),
                 sizeof(address));
}

void tile_dispatch(Encoder *encoder, int64_t x, int64_t y, int64_t z) {
  auto arguments = llvm::map_to_vector(
      encoder->slots, [](std::string &slot) -> void * { return slot.data(); });
  check(encoder->kernel->launch(0,
                                {static_cast<uint32_t>(x),
                                 static_cast<uint32_t>(y),
                                 static_cast<uint32_t>(z)},
                                arguments.data(), nullptr));
}

/// The library is AIR's text.
Encoder *host_open(const char *library) {
  llvm::ExitOnError exitOnError;
  return new Encoder{.air = exitOnError(llvm::errorOrToExpected(
                         llvm::MemoryBuffer::getFile(library)))};
}

const char *host_describe(Encoder *encoder) {
  return encoder->description.c_str();
}

int64_t host_upload(Encoder *encoder, const void *data, int64_t bytes) {
  int64_t address = tile_allocate(encoder, bytes);
  check(encoder->device->copyToDevice(address, data, bytes, nullptr));
  return address;
}

void host_download(Encoder *encoder, void *data, int64_t address,
                   int64_t bytes) {
  check(encoder->device->copyToHost(data, address, bytes, nullptr));
}

int64_t tile_get_global(Encoder *encoder, const char *name, int64_t bytes) {
  int64_t &address = encoder->globals[name];
  if (!address)
    address = host_upload(encoder, std::string(bytes, '\0').data(), bytes);
  return address;
}
}
// NOLINTEND(readability-identifier-naming)
#pragma GCC visibility pop
