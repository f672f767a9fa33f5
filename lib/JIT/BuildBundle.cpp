//===- BuildBundle.cpp - Compiles a module for a device -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Dialect/Tile/Transforms/Entries.h"
#include "Dialect/Tile/Transforms/Params.h"
#include "JIT/Bundle.h"
#include "Runner/Engines.h"
#include "Runtime/Driver.h"
#include "Support/Source.h"
#include "Target/Host/HostObject.h"
#include "Target/InputLanguages.h"
#include "Target/Signatures.h"

#include "mlir/Bytecode/BytecodeWriter.h"

using namespace mlir;
using namespace mlir::tile;
using jit::Bundle;
using Engine = jit::DeviceChoice::Engine;

static FailureOr<Bundle>
buildForInterpreter(ModuleOp source, const CompilationOptions &options) {
  OwningOpRef<ModuleOp> module = source.clone();
  if ((!options.tuningFile.empty() &&
       failed(applyTuningFile(*module, options.tuningFile))) ||
      failed(raiseToTile(*module, {})) ||
      failed(isolateEntries(*module, options.entry)) ||
      failed(declareParams(*module)))
    return failure();
  func::FuncOp chosen;
  if (!options.entry.empty()) {
    chosen = lookupEntry(*module, options.entry);
    if (!chosen)
      return failure();
  }

  Bundle bundle{.interface = {.target = options.target,
                              .params = describeParams(*module)}};
  for (func::FuncOp entry : getEntries(*module)) {
    if (chosen && entry != chosen)
      continue;
    if (failed(checkForInterpreter(entry)))
      return failure();
    bundle.interface.entries.push_back(getSignature(entry));
  }
  llvm::raw_string_ostream os(bundle.hostCode);
  if (failed(writeBytecodeToFile(*module, os)))
    return failure();
  return bundle;
}

static FailureOr<std::vector<std::string>>
emitImages(const CompiledProgram &program, Engine engine) {
  if (engine == Engine::Emulator)
    return std::vector{emitFinalIR(program)};
  FailureOr<std::string> assembly = emitAssembly(program);
  if (failed(assembly))
    return failure();
  std::vector<std::string> images;
  // With machine code in the bundle, not even the driver compiles on loading.
  bool loadsAssembly = engine != Engine::Driver ||
                       runtime::findDriver(program.target->chip)->loadsAssembly;
  if (engine == Engine::Driver && (!loadsAssembly || canEmitBinary(program))) {
    FailureOr<DeviceBinary> binary = emitBinary(program, *assembly);
    if (failed(binary))
      return failure();
    images.push_back(std::move(binary->image));
  }
  if (loadsAssembly)
    images.push_back(std::move(*assembly));
  return images;
}

FailureOr<Bundle> jit::buildBundle(ModuleOp module, const DeviceChoice &device,
                                   CompilationOptions options) {
  options.target = device.target;
  options.kind.clear();
  options.pipelineOptions.insert(0, device.pipelineOptions);
  if (device.engine == Engine::Interpreter)
    return buildForInterpreter(module, options);

  FailureOr<Compilation> compilation = compile(module, options);
  if (failed(compilation))
    return failure();
  const CompiledProgram &program = compilation->getProgram();
  FailureOr<std::vector<std::string>> images =
      emitImages(program, device.engine);
  if (failed(images))
    return failure();
  std::unique_ptr<llvm::MemoryBuffer> object = emitHostObject(*program.host);
  if (!object)
    return failure();
  return Bundle{.interface = program.interface,
                .hostCode = object->getBuffer().str(),
                .images = std::move(*images),
                .kernels = program.kernels,
                .mappedKernels = program.mappedKernels,
                .assertions = program.deviceAssertions,
                .printFormats = program.printFormats};
}
