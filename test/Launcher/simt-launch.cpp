//===- simt-launch.cpp - Emulates any compiler's kernel -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Emulator/SIMT/Emulator.h"
#include "Target/TargetInfo.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/MemoryBuffer.h"

using namespace mlir::tile;
namespace cl = llvm::cl;

static const llvm::ExitOnError exitOnError("error: ");

static void check(const runtime::Status &status) {
  if (status.failed())
    exitOnError(llvm::createStringError(status.message));
}

static std::string readFile(const std::string &path) {
  auto file = llvm::errorOrToExpected(llvm::MemoryBuffer::getFile(path));
  return exitOnError(std::move(file))->getBuffer().str();
}

int main(int argc, char **argv) {
  cl::opt<std::string> image(cl::Positional, cl::Required, cl::desc("IR"));
  cl::list<std::string> arguments(cl::Positional, cl::desc("ARG..."));
  cl::opt<std::string> chip("target", cl::Required);
  cl::opt<std::string> kernel("kernel", cl::Required);
  cl::opt<uint32_t> blocks("blocks", cl::Required);
  cl::opt<uint32_t> threads("block-size", cl::Required);
  cl::opt<uint32_t> sharedBytes("shared-bytes");
  cl::ParseCommandLineOptions(
      argc, argv,
      "Launches one kernel. An ARG is the bits of a scalar, as an integer, or "
      "a file of raw bytes, which is updated.");
  const TargetInfo *target = lookupTarget(chip);
  if (!target)
    exitOnError(llvm::createStringError("unknown target '" + chip + "'"));

  std::unique_ptr<simt::Emulator> device = simt::createEmulator(*target);
  std::vector<uint64_t> words(arguments.size());
  std::vector<std::string> buffers(arguments.size());
  std::vector<void *> pointers;
  for (auto [argument, word, buffer] : llvm::zip(arguments, words, buffers)) {
    pointers.push_back(&word);
    if (llvm::to_integer(argument, word))
      continue;
    buffer = readFile(argument);
    check(device->allocate(buffer.size(), nullptr, word));
    check(device->copyToDevice(word, buffer.data(), buffer.size(), nullptr));
  }

  std::unique_ptr<runtime::LoadedModule> module;
  check(
      device->load(readFile(image), {{kernel, threads, sharedBytes}}, module));
  check(module->launch(0, {blocks, 1, 1}, pointers.data(), nullptr));

  for (auto [argument, word, buffer] : llvm::zip(arguments, words, buffers)) {
    if (buffer.empty())
      continue;
    check(device->copyToHost(buffer.data(), word, buffer.size(), nullptr));
    exitOnError(llvm::writeToOutput(argument, [&](llvm::raw_ostream &os) {
      os << buffer;
      return llvm::Error::success();
    }));
  }
}
