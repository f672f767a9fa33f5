//===- fuzz-reader.cpp - Runs the harness of one reader -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

// usage: fuzz-reader --reader=NAME [libFuzzer's arguments]
// Without TILE_SANITIZE it only replays the files that it is given.

#include "Readers.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/FuzzMutate/FuzzerCLI.h"

using namespace llvm;
using namespace mlir::tile::fuzz;

namespace {
struct Reader {
  StringRef name;
  bool (*read)(StringRef);
  bool takesText;
};
} // namespace

static constexpr Reader kReaders[] = {
    {"bundle", readBundle, false},
    {"inline-ptx", readInlinePTX, true},
    {"ipu-assembly", readIPUAssembly, true},
    {"ipu-instruction", readIPUInstruction, true},
    {"literal", readLiteral, false},
    {"npy", readNpy, false},
    {"print-log", readPrintLog, false},
    {"tile-ir", readTileIR, true},
    {"triton-ir", readTritonIR, true},
    {"tuning", readTuningFile, true},
};

static const Reader *reader;

/// Broken text is kept out of the corpus: its mutants would be broken too.
static int testInput(const uint8_t *data, size_t size) {
  bool isWellFormed = reader->read(toStringRef(ArrayRef(data, size)));
  return isWellFormed || !reader->takesText ? 0 : -1;
}

#ifdef TILE_HAS_LIBFUZZER
extern "C" int LLVMFuzzerRunDriver(int *argc, char ***argv, FuzzerTestFun test);
extern "C" size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t maxSize);

extern "C" size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size,
                                          size_t maxSize, unsigned seed) {
  if (!reader->takesText || seed % 4 == 0)
    return LLVMFuzzerMutate(data, size, maxSize);
  std::string text = mutateTokens(toStringRef(ArrayRef(data, size)), seed);
  return text.copy(reinterpret_cast<char *>(data), maxSize);
}
#endif

int main(int argc, char **argv) {
  // libFuzzer passes over arguments that start with two dashes.
  StringRef name = argc > 1 ? argv[1] : "";
  name.consume_front("--reader=");
  reader = find_if(kReaders, [&](const Reader &r) { return r.name == name; });
  if (reader == std::end(kReaders)) {
    errs() << "error: unknown reader '" << name << "'\n";
    return 1;
  }
#ifdef TILE_HAS_LIBFUZZER
  return LLVMFuzzerRunDriver(&argc, &argv, testInput);
#else
  return runFuzzerOnInputs(argc, argv, testInput);
#endif
}
