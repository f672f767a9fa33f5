//===- Executable.cpp - Host code, compiled in process --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Target/Host/Executable.h"

#include "Conversion/HostToLLVM/EntryABI.h"
#include "Runtime/BFloat16.h"
#include "Runtime/Call.h"
#include "Target/Host/HostObject.h"

#include "llvm/ExecutionEngine/Orc/AbsoluteSymbols.h"
#include "llvm/ExecutionEngine/Orc/LLJIT.h"

using namespace mlir;
using namespace mlir::tile;
using namespace mlir::tile::runtime;
namespace orc = llvm::orc;

struct Executable::State {
  struct Entry {
    HostFunction function;
    size_t numParameters;
  };

  llvm::Error link(std::unique_ptr<llvm::MemoryBuffer> object,
                   ArrayRef<EntryInfo> infos);

  std::unique_ptr<orc::LLJIT> jit;
  llvm::StringMap<Entry> entries;
  std::vector<KernelInfo> kernels;
  std::vector<std::string> deviceAssertions, printFormats;
  std::unique_ptr<Program> program;
};

/// What host code needs besides libm and libgcc, which the process has loaded.
static orc::SymbolMap getRuntimeSymbols(orc::LLJIT &jit) {
  orc::SymbolMap symbols;
  auto add = [&](StringRef name, auto *function) {
    symbols[jit.mangleAndIntern(name)] = orc::ExecutorSymbolDef::fromPtr(
        function, llvm::JITSymbolFlags::Exported);
  };
  add("tile__launch", &tile__launch);
  add("tile__allocate", &tile__allocate);
  add("tile__deallocate", &tile__deallocate);
  add("tile__encode_tensor_map", &tile__encode_tensor_map);
  add("tile__get_status_record", &tile__get_status_record);
  add("tile__get_print_log", &tile__get_print_log);
  add("tile__fail_assertion", &tile__fail_assertion);
  add("tile__refuse_argument", &tile__refuse_argument);
  add("__truncdfbf2", &roundToBFloat16);
  add("__truncsfbf2", +[](float value) { return roundToBFloat16(value); });
  return symbols;
}

llvm::Error Executable::State::link(std::unique_ptr<llvm::MemoryBuffer> object,
                                    ArrayRef<EntryInfo> infos) {
  if (llvm::Error error = orc::LLJITBuilder()
                              .setPlatformSetUp(orc::setUpInactivePlatform)
                              .create()
                              .moveInto(jit))
    return error;
  if (llvm::Error error = jit->getMainJITDylib().define(
          orc::absoluteSymbols(getRuntimeSymbols(*jit))))
    return error;
  if (llvm::Error error = jit->addObjectFile(std::move(object)))
    return error;
  for (const EntryInfo &info : infos) {
    auto address = jit->lookup(getHostFunctionName(info.name));
    if (!address)
      return address.takeError();
    entries[info.name] = {address->toPtr<HostFunction>(),
                          getEntryParameters(info.type).size()};
  }
  return llvm::Error::success();
}

Executable::Executable(std::unique_ptr<State> state)
    : state(std::move(state)) {}

Executable::~Executable() = default;

FailureOr<std::unique_ptr<Executable>>
Executable::create(const CompiledProgram &program) {
  ModuleOp host = *program.host;
  std::unique_ptr<llvm::MemoryBuffer> object = emitHostObject(host);
  if (!object)
    return failure();
  auto state = std::make_unique<State>();
  state->kernels = program.kernels;
  state->deviceAssertions = program.deviceAssertions;
  state->printFormats = program.printFormats;
  if (llvm::Error error = state->link(std::move(object), program.entries))
    return emitError(UnknownLoc::get(host.getContext()))
           << "cannot link the host code: " << toString(std::move(error));
  return std::unique_ptr<Executable>(new Executable(std::move(state)));
}

Status Executable::load(Device &device, std::string_view image) {
  return Program::load(device, image, state->kernels, state->deviceAssertions,
                       state->printFormats,
                       /*stream=*/nullptr, state->program);
}

static Status getNotLoaded() {
  return {StatusCode::Unavailable, "the kernels have not been loaded"};
}

Status Executable::call(StringRef entry, ArrayRef<uint64_t> parameters,
                        Stream stream) {
  auto found = state->entries.find(entry);
  if (found == state->entries.end())
    return {StatusCode::InvalidArgument, ("no entry @" + entry).str()};
  auto [function, numParameters] = found->second;
  if (parameters.size() != numParameters)
    return {StatusCode::InvalidArgument,
            ("@" + entry + " takes " + Twine(numParameters) +
             " parameters, but got " + Twine(parameters.size()))
                .str()};
  if (!state->program)
    return callUnloadedEntry(function, parameters.data(), getNotLoaded());
  return callEntry(function, parameters.data(), *state->program, stream);
}

Status Executable::checkStatus(Stream stream) {
  return state->program ? state->program->checkStatus(stream) : getNotLoaded();
}
