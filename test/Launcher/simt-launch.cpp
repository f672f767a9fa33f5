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

/// Reads the numbers after the file in an argument for a tensor map.
static runtime::TensorMapInfo describeTensor(uint64_t address,
                                             llvm::StringRef text) {
  std::vector<uint64_t> numbers;
  for (llvm::StringRef number : llvm::split(text, ','))
    llvm::to_integer(number, numbers.emplace_back());
  runtime::TensorMapInfo info = {address, numbers.at(0), numbers.size() / 2 - 1,
                                 numbers.at(1)};
  uint64_t stride = info.elementBytes;
  for (uint64_t axis = 0; axis < info.rank; stride *= info.sizes[axis++]) {
    info.sizes.at(axis) = numbers[1 + info.rank - axis];
    info.byteStrides[axis] = stride;
    info.box[axis] = numbers[numbers.size() - 1 - axis];
  }
  return info;
}

int main(int argc, char **argv) {
  cl::opt<std::string> image(cl::Positional, cl::Required, cl::desc("IR"));
  cl::list<std::string> arguments(cl::Positional, cl::desc("ARG..."));
  cl::opt<std::string> chip("target", cl::Required);
  cl::opt<std::string> kernel("kernel", cl::Required);
  cl::list<uint32_t> blocks("blocks", cl::OneOrMore, cl::CommaSeparated);
  cl::opt<uint32_t> threads("block-size", cl::Required);
  cl::opt<uint32_t> sharedBytes("shared-bytes");
  cl::ParseCommandLineOptions(
      argc, argv,
      "Launches one kernel. An ARG is the bits of a scalar, as an integer, or "
      "a file of raw bytes, which is updated. "
      "FILE,ELEMENT_BYTES,SWIZZLE_BYTES,SIZES...,BOX... is a tensor map of a "
      "row-major file.");
  const TargetInfo *target = lookupTarget(chip);
  if (!target)
    exitOnError(llvm::createStringError("unknown target '" + chip + "'"));

  std::unique_ptr<simt::Emulator> device = simt::createEmulator(*target);
  std::vector<uint64_t> words(arguments.size());
  std::vector<std::string> buffers(arguments.size());
  std::vector<runtime::TensorMap> maps(arguments.size());
  std::vector<void *> pointers;
  for (auto [argument, word, buffer, map] :
       llvm::zip(arguments, words, buffers, maps)) {
    pointers.push_back(&word);
    if (llvm::to_integer(argument, word))
      continue;
    auto [file, tensor] = llvm::StringRef(argument).split(',');
    buffer = readFile(file.str());
    check(device->allocate(buffer.size(), nullptr, word));
    check(device->copyToDevice(word, buffer.data(), buffer.size(), nullptr));
    if (tensor.empty())
      continue;
    check(device->encodeTensorMap(describeTensor(word, tensor), map));
    pointers.back() = &map;
  }

  std::unique_ptr<runtime::LoadedModule> module;
  check(
      device->load(readFile(image), {{kernel, threads, sharedBytes}}, module));
  std::array<uint32_t, 3> grid = {1, 1, 1};
  std::copy_n(blocks.begin(), std::min(blocks.size(), grid.size()),
              grid.begin());
  check(module->launch(0, grid, pointers.data(), nullptr));

  for (auto [argument, word, buffer] : llvm::zip(arguments, words, buffers)) {
    if (buffer.empty())
      continue;
    check(device->copyToHost(buffer.data(), word, buffer.size(), nullptr));
    exitOnError(llvm::writeToOutput(llvm::StringRef(argument).split(',').first,
                                    [&](llvm::raw_ostream &os) {
                                      os << buffer;
                                      return llvm::Error::success();
                                    }));
  }
}
