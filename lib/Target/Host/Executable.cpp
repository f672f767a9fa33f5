//===- Executable.cpp - Host code, compiled in process --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Target/Host/Executable.h"

#include "Target/Host/HostCode.h"
#include "Target/Host/HostObject.h"

using namespace mlir;
using namespace mlir::tile;
using namespace mlir::tile::runtime;

struct Executable::State {
  Interface interface;
  HostCode code;
  std::vector<KernelInfo> kernels;
  std::vector<std::string> deviceAssertions, printFormats;
  std::unique_ptr<Program> program;
};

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
  state->interface = program.interface;
  state->kernels = program.kernels;
  state->deviceAssertions = program.deviceAssertions;
  state->printFormats = program.printFormats;
  if (llvm::Error error = HostCode::link(std::move(object), program.interface)
                              .moveInto(state->code))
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
  ArrayRef<EntrySignature> entries = state->interface.entries;
  const auto *found = llvm::find_if(entries, [&](const EntrySignature &known) {
    return known.name == entry;
  });
  if (found == entries.end())
    return {StatusCode::InvalidArgument, ("no entry @" + entry).str()};
  HostFunction function = state->code.entries[found - entries.begin()];
  size_t numParameters = found->parameters.size();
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
