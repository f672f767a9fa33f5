//===- Image.cpp - Loaded IR and its machine code -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Emulator/SIMT/Image.h"

#include "Emulator/SIMT/Translation/Translate.h"
#include "Support/LLVMTargets.h"
#include "llvm/AsmParser/LLParser.h"
#include "llvm/BinaryFormat/Magic.h"
#include "llvm/Bitcode/BitcodeReader.h"
#include "llvm/ExecutionEngine/Orc/LLJIT.h"
#include "llvm/IR/Verifier.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/SourceMgr.h"
#include "llvm/TargetParser/Host.h"

using namespace llvm;
using namespace mlir::tile;
using namespace mlir::tile::simt;

/// Unlike `parseAssembly`, leaves debug information as it is: upgrading it ends
/// the process if the module is invalid.
static Expected<std::unique_ptr<Module>> readText(StringRef text,
                                                  LLVMContext &context) {
  SourceMgr sources;
  unsigned id =
      sources.AddNewSourceBuffer(MemoryBuffer::getMemBufferCopy(text), SMLoc());
  auto module = std::make_unique<Module>("image", context);
  SMDiagnostic error;
  if (LLParser(sources.getMemoryBuffer(id)->getBuffer(), sources, error,
               module.get(), /*Index=*/nullptr, context)
          .Run(/*UpgradeDebugInfo=*/false))
    return createStringError(formatv("line {0}, column {1}: {2}",
                                     error.getLineNo(), error.getColumnNo() + 1,
                                     error.getMessage()));
  return module;
}

Expected<std::unique_ptr<Image>> Image::parse(StringRef contents) {
  auto context = std::make_unique<LLVMContext>();
  bool isText = identify_magic(contents) != file_magic::bitcode;
  Expected<std::unique_ptr<Module>> module =
      isText ? readText(contents, *context)
             : parseBitcodeFile({contents, "image"}, *context);
  std::string problem;
  raw_string_ostream stream(problem);
  if (!module)
    stream << toString(module.takeError());
  else if (!verifyModule(**module, &stream))
    return std::make_unique<Image>(orc::ThreadSafeContext(std::move(context)),
                                   std::move(*module));
  return createStringError("the image is not valid LLVM IR: " +
                           StringRef(problem).split('\n').first);
}

Image::Image(orc::ThreadSafeContext context, std::unique_ptr<Module> module)
    : context(std::move(context)), module(std::move(module)) {}

Image::~Image() = default;

Function *Image::findKernel(StringRef name) {
  Function *function = module->getFunction(name);
  return function && !function->isDeclaration() ? function : nullptr;
}

/// The code refers to no symbol and spends its time in the engine, so the
/// quickest JIT for the plainest CPU serves best.
static Expected<std::unique_ptr<orc::LLJIT>> createJIT() {
  initializeHostTarget();
  orc::JITTargetMachineBuilder machine{Triple(sys::getProcessTriple())};
  machine.setCodeGenOptLevel(CodeGenOptLevel::None);
  return orc::LLJITBuilder()
      .setJITTargetMachineBuilder(std::move(machine))
      .setPlatformSetUp(orc::setUpInactivePlatform)
      .setLinkProcessSymbolsByDefault(false)
      .create();
}

Expected<std::unique_ptr<Program>>
Image::compile(const runtime::KernelInfo &kernel, const TargetModel &model) {
  if (!jit)
    if (Error error = createJIT().moveInto(jit))
      return error;

  auto program = std::make_unique<Program>();
  program->name = kernel.name;
  program->threads = kernel.threads;
  program->programThreads =
      kernel.programThreads ? kernel.programThreads : kernel.threads;
  program->dynamicSharedBytes = kernel.dynamicSharedBytes;
  std::string symbol = formatv("kernel{0}", compiledKernels++);
  auto host = std::make_unique<Module>(symbol, module->getContext());
  host->setDataLayout(jit->getDataLayout());
  if (Error error =
          translate(*findKernel(kernel.name), model, *program, *host, symbol))
    return error;

  if (Error error = jit->addIRModule({std::move(host), context}))
    return error;
  Expected<orc::ExecutorAddr> entry = jit->lookup(symbol);
  if (!entry)
    return entry.takeError();
  program->entry = entry->toPtr<decltype(program->entry)>();
  return program;
}
