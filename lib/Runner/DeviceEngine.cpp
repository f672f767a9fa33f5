//===- DeviceEngine.cpp - Compiles an entry and runs it on a device -------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Conversion/HostToLLVM/EntryABI.h"
#include "Emulator/SIMT/Emulator.h"
#include "Launch/Staging.h"
#include "Runner/Engines.h"
#include "Runtime/Call.h"
#include "Runtime/Driver.h"
#include "Target/Compiler.h"
#include "Target/Host/Executable.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/Support/WithColor.h"

using namespace mlir;
using namespace mlir::tile;
using runtime::DeviceAddress;
using runtime::Status;

namespace {
/// The hardware or the emulator, and the program's kernels as it takes them.
struct Engine {
  std::unique_ptr<runtime::Device> device;
  /// The device again, if it is the emulator.
  simt::Emulator *emulator = nullptr;
  std::string image;
};

/// The device's copies of the arguments' buffers.
class DeviceBuffers {
public:
  explicit DeviceBuffers(runtime::Device &device)
      : device(device), copies(device, /*stream=*/nullptr) {}

  /// Copies `buffer` to the device, unless it is there.
  Status upload(Buffer &buffer);
  Status downloadAll();
  DeviceAddress getAddress(const ArrayArgument &array) const {
    return addresses.lookup(array.buffer.get()) + array.start -
           array.buffer->leadingBytes;
  }

private:
  runtime::Device &device;
  launch::DeviceCopies copies;
  /// Of the first byte after the leading ones.
  llvm::MapVector<Buffer *, DeviceAddress> addresses;
};
} // namespace

Status DeviceBuffers::upload(Buffer &buffer) {
  if (addresses.contains(&buffer))
    return {};
  uint64_t skipped = buffer.leadingBytes;
  return copies.upload(buffer.memory.get() + skipped, buffer.bytes - skipped,
                       skipped, addresses[&buffer]);
}

Status DeviceBuffers::downloadAll() {
  for (auto [buffer, address] : addresses) {
    uint64_t skipped = buffer->leadingBytes;
    Status status =
        device.copyToHost(buffer->memory.get() + skipped, address,
                          buffer->bytes - skipped, /*stream=*/nullptr);
    if (status.failed())
      return status;
  }
  return {};
}

static Engine createEmulator(const CompiledProgram &program, StringRef reason) {
  llvm::WithColor::note() << "emulating " << program.target->chip << ": "
                          << reason << '\n';
  std::unique_ptr<simt::Emulator> emulator =
      simt::createEmulator(*program.target);
  Engine engine{.emulator = emulator.get()};
  engine.device = std::move(emulator);
  engine.image = emitFinalIR(program);
  return engine;
}

/// Assembly text if the driver takes it, since that needs no vendor's tool.
static FailureOr<std::string> emitDriverImage(const CompiledProgram &program) {
  FailureOr<std::string> assembly = emitAssembly(program);
  if (failed(assembly) ||
      runtime::findDriver(program.target->chip)->loadsAssembly)
    return assembly;
  FailureOr<DeviceBinary> binary = emitBinary(program, *assembly);
  if (failed(binary))
    return failure();
  return std::move(binary->image);
}

static FailureOr<Engine> chooseEngine(const CompiledProgram &program,
                                      const RunOptions &options) {
  if (options.emulate)
    return createEmulator(program, "--emulate asks for it");
  if (!options.statisticsFile.empty())
    return createEmulator(program, "--stats needs it");
  Engine engine;
  Status status = runtime::openDevice(program.target->chip, engine.device);
  if (status.failed())
    return createEmulator(program, status.message);
  FailureOr<std::string> image = emitDriverImage(program);
  if (failed(image))
    return failure();
  engine.image = std::move(*image);
  return engine;
}

/// Turns to the emulator if the hardware cannot take the code after all.
static Status load(Executable &executable, const CompiledProgram &program,
                   Engine &engine) {
  Status status = executable.load(*engine.device, engine.image);
  if (engine.emulator || status.code != runtime::StatusCode::Unavailable)
    return status;
  engine = createEmulator(program, status.message);
  return executable.load(*engine.device, engine.image);
}

static uint64_t getWord(const EntryParameter &parameter,
                        const Argument &argument,
                        const DeviceBuffers &buffers) {
  const auto *array = std::get_if<ArrayArgument>(&argument);
  switch (parameter.kind) {
  case EntryParameter::Kind::Scalar:
    return std::get<uint64_t>(argument);
  case EntryParameter::Kind::Pointer:
    return buffers.getAddress(*array);
  case EntryParameter::Kind::Size:
    return array->shape[parameter.dimension];
  case EntryParameter::Kind::Stride:
    return array->strides[parameter.dimension];
  }
  llvm_unreachable("unknown kind of parameter");
}

Status tile::execute(Executable &executable, runtime::Device &device,
                     func::FuncOp entry, ArrayRef<Argument> arguments) {
  DeviceBuffers buffers(device);
  for (const Argument &argument : arguments)
    if (const auto *array = std::get_if<ArrayArgument>(&argument))
      if (Status status = buffers.upload(*array->buffer); status.failed())
        return status;

  SmallVector<uint64_t> words;
  for (EntryParameter parameter : getEntryParameters(entry.getFunctionType()))
    words.push_back(getWord(parameter, arguments[parameter.argument], buffers));
  Status host = executable.call(entry.getName(), words);
  TILE_RETURN_IF_FAILED(
      runtime::getFirstFailure(std::move(host), executable.checkStatus()));
  return buffers.downloadAll();
}

CompileOptions tile::getCompileOptions(func::FuncOp entry,
                                       const RunOptions &options) {
  return {.chip = options.target,
          .entry = entry.getName().str(),
          .pipelineOptions = options.pipelineOptions};
}

FailureOr<llvm::json::Value> tile::runOnDevice(func::FuncOp entry,
                                               ArrayRef<Argument> arguments,
                                               const RunOptions &options) {
  FailureOr<CompiledProgram> program = compileProgram(
      entry->getParentOfType<ModuleOp>(), getCompileOptions(entry, options));
  if (failed(program))
    return failure();
  FailureOr<Engine> engine = chooseEngine(*program, options);
  if (failed(engine))
    return failure();
  FailureOr<std::unique_ptr<Executable>> executable =
      Executable::create(*program);
  if (failed(executable))
    return failure();
  Status status = load(**executable, *program, *engine);
  if (!status.failed())
    status = execute(**executable, *engine->device, entry, arguments);
  if (status.failed())
    return emitError(UnknownLoc::get(entry.getContext())) << status.message;
  if (!engine->emulator)
    return llvm::json::Value(nullptr);
  return toJSON(engine->emulator->getStatistics());
}
