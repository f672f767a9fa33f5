//===- LoadBundle.cpp - Makes a bundle runnable ---------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Emulator/IPU/Simulator.h"
#include "Emulator/SIMT/Emulator.h"
#include "JIT/Bundle.h"
#include "Launch/DeviceRunnable.h"
#include "Runtime/ContextPrograms.h"
#include "Target/Host/HostCode.h"
#include "Target/TargetInfo.h"

#include "llvm/Support/DynamicLibrary.h"
#include "llvm/Support/FormatVariadic.h"

using namespace mlir;
using namespace mlir::tile;
using namespace mlir::tile::runtime;
using jit::Bundle;
using Engine = jit::DeviceChoice::Engine;

namespace {
/// What runs the kernels. A driver's device depends on the context, so is null.
struct Machine {
  std::shared_ptr<Device> device;
  std::function<llvm::json::Value()> getStatistics = [] { return nullptr; };
};

class CompiledRunnable final : public launch::DeviceRunnable {
public:
  CompiledRunnable(Bundle bundle, HostCode code, Machine machine)
      : DeviceRunnable(bundle.interface, std::move(machine.device)),
        bundle(std::move(bundle)), code(std::move(code)),
        statistics(std::move(machine.getStatistics)) {
    paramWords = this->code.paramWords;
  }

  /// A driver loads the kernels only in the contexts that calls use.
  Status loadEarly() {
    return device ? load(*device, /*stream=*/nullptr, onlyProgram) : Status();
  }

  std::string getStatistics() const override {
    return llvm::formatv("{0}", statistics());
  }

private:
  Status load(Device &on, Stream stream,
              std::unique_ptr<Program> &program) const {
    Status status;
    for (const std::string &image : bundle.images) {
      status = Program::load(on, image, bundle.kernels, bundle.assertions,
                             bundle.printFormats, stream, program);
      if (!callsForOtherImage(status))
        break;
    }
    return status;
  }

  Status getProgram(Stream stream, const Program *&program) {
    program = onlyProgram.get();
    if (program)
      return {};
    return programs.get(
        interface.target, stream,
        "load kernels, as their first call on a device does,",
        [this](auto &&...all) { return load(all...); }, program);
  }

  Status enqueue(size_t entry, const uint64_t *words, Stream stream) override {
    const Program *program = nullptr;
    if (Status status = getProgram(stream, program); status.failed())
      return callUnloadedEntry(code.entries[entry], words, std::move(status));
    return callEntry(code.entries[entry], words, *program, stream);
  }

  Status checkStatus(Stream stream) override {
    const Program *program = nullptr;
    TILE_RETURN_IF_FAILED(getProgram(stream, program));
    return program->checkStatus(stream);
  }

  const Bundle bundle;
  const HostCode code;
  const std::function<llvm::json::Value()> statistics;
  std::unique_ptr<Program> onlyProgram;
  ContextPrograms programs;
};
} // namespace

static Machine createMachine(const Bundle &bundle,
                             const jit::DeviceChoice &choice) {
  if (choice.engine == Engine::Emulator) {
    std::shared_ptr emulator =
        simt::createEmulator(*lookupTarget(choice.target));
    return {emulator, [=] { return toJSON(emulator->getStatistics()); }};
  }
  if (choice.engine == Engine::Simulator) {
    std::shared_ptr simulator =
        ipu::sim::createSimulator(bundle.mappedKernels, ipu::kTiles);
    return {simulator, [=] { return simulator->getStatistics(); }};
  }
  return {choice.device};
}

/// Host code and emulated kernels find these libraries' functions among the
/// process's global symbols, which lack them if we were loaded by `dlopen`.
static void exposeSupportLibraries() {
  static std::once_flag once;
  std::call_once(once, [] {
    for (const char *file : {"libgcc_s.so.1", "libm.so.6"})
      llvm::sys::DynamicLibrary::LoadLibraryPermanently(file);
  });
}

Status jit::loadBundle(Bundle bundle, const DeviceChoice &device,
                       std::unique_ptr<launch::Runnable> &runnable) {
  if (bundle.interface.target != device.target)
    return {StatusCode::InvalidArgument, "the bundle is for " +
                                             bundle.interface.target +
                                             ", not for " + device.target};
  if (device.engine == Engine::Interpreter)
    return loadForInterpreter(bundle, runnable);

  exposeSupportLibraries();
  llvm::Expected<HostCode> code = HostCode::link(
      llvm::MemoryBuffer::getMemBufferCopy(bundle.hostCode), bundle.interface);
  if (!code)
    return {StatusCode::InvalidArgument,
            "cannot link the host code: " + toString(code.takeError())};
  Machine machine = createMachine(bundle, device);
  auto loaded = std::make_unique<CompiledRunnable>(
      std::move(bundle), std::move(*code), std::move(machine));
  TILE_RETURN_IF_FAILED(loaded->loadEarly());
  runnable = std::move(loaded);
  return {};
}
